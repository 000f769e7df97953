"""Each agent is a Mesa agent. Those that use a map or meet each other live on a grid of cells."""

import chase
import colony
import guard
import schelling
import wolves
from protocol import contend

if __name__ == "__main__":
    contend({model.__name__: model.run for model in (colony, chase, guard, wolves, schelling)})
