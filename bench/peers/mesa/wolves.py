from typing import Any, ClassVar

from mesa import Model
from mesa.discrete_space import Cell, CellAgent, OrthogonalMooreGrid

from protocol import Run, Statistics

REGROWTH = 15


class Patch(Cell):
    """It has grass from the tick `grown_at` on, which is far cheaper than an agent for each tuft."""

    grown_at = 0


class Animal(CellAgent):
    MEAL: ClassVar[int]
    BIRTHS: ClassVar[float]
    cell: Patch

    def __init__(self, model: "Meadow", cell: Patch, energy: float) -> None:
        super().__init__(model)
        self.cell, self.energy = cell, energy

    def eat(self) -> bool:
        raise NotImplementedError

    def take_turn(self) -> None:
        if self.eat():
            self.energy += self.MEAL
        if self.energy < 0:
            self.remove()
        elif self.random.random() < self.BIRTHS:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy)

    def wander(self) -> None:
        onward: Any = self.cell.neighborhood.select_random_cell()
        self.cell = onward
        self.energy -= 1


class Sheep(Animal):
    MEAL, BIRTHS = 6, 0.1

    def eat(self) -> bool:
        cell, now = self.cell, self.model.steps
        if cell.grown_at > now:
            return False
        cell.grown_at = now + REGROWTH
        return True


class Wolf(Animal):
    MEAL, BIRTHS = 15, 0.08

    def eat(self) -> bool:
        flock = [animal for animal in self.cell.agents if isinstance(animal, Sheep)]
        if flock:
            self.random.choice(flock).remove()
        return bool(flock)


class Meadow(Model[Animal, Any]):
    def __init__(self, seed: int, params: dict[str, int]) -> None:
        super().__init__(rng=seed)
        side = params["side"]
        self.grid = OrthogonalMooreGrid((side, side), torus=True, random=self.random, cell_klass=Patch)
        for cell in self.grid:
            if self.random.random() < 0.5:
                cell.grown_at = self.random.randint(1, REGROWTH)
        for kind, param in (Sheep, "first_sheep"), (Wolf, "first_wolves"):
            for _ in range(params[param]):
                kind(self, self.grid.all_cells.select_random_cell(), self.random.randint(1, 2 * kind.MEAL))

    def step(self) -> None:
        self.agents.shuffle_do("take_turn")
        self.agents.do("wander")


def run(run: Run) -> Statistics:
    meadow, totals = Meadow(run.seed, run.params), {Sheep: 0, Wolf: 0}

    def tick(_: int) -> int:
        meadow.step()
        for kind, animals in meadow.agents_by_type.items():
            totals[kind] += len(animals)
        return len(meadow.agents)

    run.time(tick)
    return {"sheep": totals[Sheep] / run.ticks, "wolves": totals[Wolf] / run.ticks}
