from typing import Any

from mesa import Model
from mesa.discrete_space import Cell, CellAgent, OrthogonalMooreGrid

from protocol import Run, Statistics

DENSITY, WISH = 0.8, 0.4


class Person(CellAgent):
    model: "Town"
    cell: Cell

    def __init__(self, model: "Town", cell: Cell, group: int) -> None:
        super().__init__(model)
        self.cell, self.group, self.is_leaving = cell, group, False

    def likeness(self) -> float:
        """The share of the eight neighbours who are of this group; 0 with no neighbours."""
        neighbours: Any = self.cell.neighborhood.agents
        groups = [neighbour.group for neighbour in neighbours]
        return groups.count(self.group) / len(groups) if groups else 0.0

    def judge(self, movers: list["Person"]) -> None:
        if self.is_leaving:
            movers.append(self)
        elif self.likeness() < WISH:
            self.is_leaving = True
            self.model.moves += 1

    def move(self) -> None:
        self.is_leaving = False
        if self.model.has_room:
            self.cell = self.model.grid.select_random_empty_cell()


class Town(Model[Person, Any]):
    def __init__(self, seed: int, side: int) -> None:
        super().__init__(rng=seed)
        self.grid: OrthogonalMooreGrid[Cell] = OrthogonalMooreGrid((side, side), random=self.random)
        for cell in self.grid:
            if self.random.random() < DENSITY:
                Person(self, cell, self.random.randrange(2))
        self.moves, self.has_room = 0, len(self.agents) < side * side

    def step(self) -> None:
        movers: list[Person] = []
        self.agents.do(Person.judge, movers)
        self.random.shuffle(movers)
        for mover in movers:
            mover.move()


def run(run: Run) -> Statistics:
    town = Town(run.seed, run.params["side"])

    def tick(_: int) -> int:
        town.step()
        return len(town.agents)

    run.time(tick)
    total = sum(person.likeness() for person in town.agents)
    return {"moves": town.moves, "likeness": total / max(len(town.agents), 1)}
