from enum import Enum, auto
from typing import Any

from mesa import Model
from mesa.discrete_space import Cell, CellAgent, OrthogonalMooreGrid

from protocol import Run, Statistics

WAYS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]


class Tile(Enum):
    GROUND = auto()
    WALL = auto()
    NEST = auto()
    FOOD = auto()
    WATER = auto()
    POISON = auto()


class Job(Enum):
    FORAGE = auto()
    GO_HOME = auto()
    THIRSTY = auto()


class Patch(Cell):
    """One cell at a time, an attribute is quicker to read than a property layer."""

    tile = Tile.GROUND


class Ant(CellAgent):
    model: "Colony"
    cell: Patch

    def __init__(self, model: "Colony", home: Patch) -> None:
        super().__init__(model)
        self.cell = self.home = home
        self.job = Job.FORAGE

    def step(self) -> None:
        cell = self.cell
        if cell.tile is not Tile.GROUND and not self.survives(cell):
            return
        if self.job is Job.GO_HOME:
            (x, y), (home_x, home_y) = cell.coordinate, self.home.coordinate
            way = (home_x > x) - (home_x < x), (home_y > y) - (home_y < y)
        else:
            way = self.random.choice(WAYS)
        onward: Any = cell.connections.get(way, cell)
        if onward.tile is not Tile.WALL:
            self.cell = onward

    def survives(self, cell: Patch) -> bool:
        match self.job, cell.tile:
            case _, Tile.POISON:
                self.model.consume(cell)
                self.remove()
                return False
            case Job.FORAGE, Tile.FOOD:
                self.model.consume(cell)
                self.job = Job.GO_HOME
            case Job.GO_HOME, Tile.NEST:
                self.model.deliver(self.home)
                self.job = Job.THIRSTY
            case Job.THIRSTY, Tile.WATER:
                self.model.consume(cell)
                self.job = Job.FORAGE
        return True


class Colony(Model[Ant, Any]):
    def __init__(self, seed: int, params: dict[str, int]) -> None:
        super().__init__(rng=seed)
        width, height = params["width"], params["height"]
        self.max_ants, self.deliveries = params["max_ants"], 0
        self.grid = OrthogonalMooreGrid((width, height), random=self.random, cell_klass=Patch)
        for cell in self.grid:
            x, y = cell.coordinate
            if x in (0, width - 1) or y in (0, height - 1):
                cell.tile = Tile.WALL
        for _ in range(params["nests"]):
            Ant.create_agents(self, params["first_ants"], self.place(Tile.NEST))
        for tile, param in (Tile.FOOD, "foods"), (Tile.WATER, "waters"), (Tile.POISON, "poisons"):
            for _ in range(params[param]):
                self.place(tile)

    def place(self, tile: Tile) -> Patch:
        while True:
            cell: Patch = self.grid.all_cells.select_random_cell()
            if cell.tile is Tile.GROUND:
                cell.tile = tile
                return cell

    def consume(self, cell: Patch) -> None:
        used, cell.tile = cell.tile, Tile.GROUND
        self.place(used)

    def deliver(self, home: Patch) -> None:
        self.deliveries += 1
        if len(self.agents) < self.max_ants:
            Ant(self, home)

    def step(self) -> None:
        self.agents.do("step")


def run(run: Run) -> Statistics:
    colony = Colony(run.seed, run.params)

    def tick(_: int) -> int:
        colony.step()
        return len(colony.agents)

    run.time(tick)
    return {"ants": len(colony.agents), "deliveries": colony.deliveries}
