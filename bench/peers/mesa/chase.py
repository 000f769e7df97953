"""The dots never meet, and thousands share a cell, whose list of agents would be searched at every step.

So they keep their own coordinates.
"""

from enum import Enum, auto
from functools import partial
from math import cos, dist, sin
from statistics import fmean
from typing import Any

from mesa import Agent, Model

from protocol import Run, Statistics

WIDTH, HEIGHT = 40, 22
SIDES = {
    (x, y): [
        (to_x, to_y)
        for to_x, to_y in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
        if 0 <= to_x < WIDTH and 0 <= to_y < HEIGHT
    ]
    for x in range(WIDTH)
    for y in range(HEIGHT)
}


class Mood(Enum):
    CHASE = auto()
    SCATTER = auto()
    FLEE = auto()


# Each with how many ticks it lasts.
NEXT = {Mood.CHASE: (Mood.SCATTER, 80), Mood.SCATTER: (Mood.FLEE, 120), Mood.FLEE: (Mood.CHASE, 120)}


class Dot(Agent["Board"]):
    def __init__(self, model: "Board") -> None:
        super().__init__(model)
        self.place = WIDTH // 2, HEIGHT // 2
        self.mood, self.ticks_left = Mood.CHASE, 90

    def step(self) -> None:
        self.ticks_left -= 1
        if self.ticks_left == 0:
            self.mood, self.ticks_left = NEXT[self.mood]
        if self.mood is Mood.CHASE:
            self.place = min(SIDES[self.place], key=self.model.distance)
        elif self.mood is Mood.FLEE:
            self.place = max(SIDES[self.place], key=self.model.distance)
        else:
            self.place = self.random.choice(SIDES[self.place])


def swing(wave: float, span: int) -> int:
    return int((wave * 0.5 + 0.5) * (span - 1))


class Board(Model[Dot, Any]):
    def __init__(self, seed: int, dots: int) -> None:
        super().__init__(rng=seed)
        self.phase = 0.0
        Dot.create_agents(self, dots)

    def step(self) -> None:
        self.phase += 0.03
        self.distance = partial(dist, (swing(sin(self.phase), WIDTH), swing(cos(self.phase * 0.7), HEIGHT)))
        self.agents.do("step")


def run(run: Run) -> Statistics:
    board = Board(run.seed, run.params["dots"])

    def tick(_: int) -> int:
        board.step()
        return len(board.agents)

    run.time(tick)
    return {name: fmean(dot.place[axis] for dot in board.agents) for axis, name in enumerate("xy")}
