from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import antics


def test_a_crowd_is_its_agents_one_by_one(colony: antics.Model) -> None:
    sim = colony.start(first_ants=1500, max_ants=3000)
    sim.tick(40)
    ants, states = sim.agents("Ant"), colony.states("Ant")
    assert len(ants) > 1024
    assert list(map(tuple, sim.positions("Ant"))) == [sim.pos(ant) for ant in ants]
    assert [[states[index].name] for index in sim.state_indices("Ant")] == [sim.states(ant) for ant in ants]
    assert list(map(tuple, sim.column("Ant", "home"))) == [sim.get(ant, "home") for ant in ants]


def test_each_type_has_its_array() -> None:
    sim = antics.compile("""
        enum Job { dig, haul }
        machine M(n: int) {
          var odd = n % 2 == 1; var half = n * 0.5; var pause = 1s; var way = vec3(n, 0, 1); var job = Job.haul
          var items = [n, n]; input thing: handle?; input friend: M?
          state A { when n == 1 -> B }
          state B { var spot = cell(n, 7) }
        }""").start()
    assert (sim.column("M", "way").shape, sim.column("M", "job").shape) == ((0, 3), (0,))
    first, second = sim.spawn("M", 0), sim.spawn("M", 1)
    sim.set(second, "thing", 2**64 - 1)
    sim.set(first, "friend", second)
    sim.tick()
    for name, dtype, is_masked, values in [
        ("n", "int32", False, [0, 1]),
        ("odd", "bool", False, [False, True]),
        ("half", "float64", False, [0, 0.5]),
        ("pause", "int32", False, [60, 60]),
        ("way", "float64", False, [[0, 0, 1], [1, 0, 1]]),
        ("job", "object", False, ["haul", "haul"]),
        ("items", "object", False, [[0, 0], [1, 1]]),
        ("thing", "uint64", True, [None, 2**64 - 1]),
        ("friend", "object", True, [second, None]),
        ("B.spot", "int32", True, [[None, None], [1, 7]]),
    ]:
        column = sim.column("M", name)
        assert (column.dtype.name, column.tolist()) == (dtype, values), name
        assert (np.ma.isMaskedArray(column), column.flags.writeable) == (is_masked, True), name
    assert (sim.size(), sim.tiles().shape) == ((0, 0), (0, 0))


def test_tiles_and_fields_go_by_y_and_then_x() -> None:
    model = antics.compile("""
        world {
          size 3, 2; tile grass "."; tile mud "~"; field scent; field crumbs: int; field seen: bool
          start { scent[cell(2, 0)] = 0.5; crumbs[cell(0, 1)] = -3; seen[cell(1, 1)] = true }
        }
        machine Dog {}""")
    sim = model.start_on(1, [((2, 0), "mud")])
    sim.set_tile((0, 1), "mud")
    assert sim.pos(sim.spawn("Dog", at=(2, 1))) == (2, 1)
    assert (sim.size(), sim.tiles().tolist()) == ((3, 2), [[0, 0, 1], [1, 0, 0]])
    assert sim.field("scent").tolist() == [[0, 0, 0.5], [0, 0, 0]]
    assert (sim.field("crumbs").dtype.name, sim.field("crumbs")[1, 0]) == ("int32", -3)
    assert (sim.field("seen").dtype.name, sim.field("seen")[1, 1]) == ("bool", True)


def test_run_gives_the_metrics_of_the_command_line(colony: antics.Model, cli: Callable[..., str]) -> None:
    cli("run", "colony", "--seed", "3", "--ticks", "250", "--metrics", "metrics.csv")
    # That file has no row for tick 0.
    pd.testing.assert_frame_equal(
        colony.start(3).run(250)[1:].reset_index(drop=True), pd.read_csv("metrics.csv")
    )
    sim = colony.start(3)
    assert list(sim.run(250, every=100).tick) == [0, 100, 200, 250]
    assert list(sim.run(150, every=100).tick) == [250, 300, 400]
    assert list(sim.run(0).tick) == [400]


def test_run_warns_of_a_fault_and_leaves_it_to_be_drained() -> None:
    sim = antics.compile("world { var n = 2; tick { n -= 1 } }\nmetric part = 6 / world.n").start()
    with pytest.warns(RuntimeWarning, match="the metric `part` has no value on tick 2"):
        assert sim.run(3).part.isna().tolist() == [False, False, True, False]
    sim = antics.compile('world { var n = 2; tick { n -= 1 } }\nalways "some left": world.n > 0').start()
    with pytest.warns(RuntimeWarning, match="some left"):
        sim.run(3)
    assert [type(out) for out in sim.drain()] == [antics.Broken]


@pytest.mark.parametrize("name", ["colony", "wolves"])
def test_a_notebook_shows_what_the_command_line_draws(name: str, cli: Callable[..., str]) -> None:
    sim = antics.load(name).start()
    sim.tick(50)
    cli("run", name, "--seed", "1", "--ticks", "50", "--png", "end.png")
    assert sim._repr_png_() == sim.picture() == Path("end.png").read_bytes()
    assert sim.model()._repr_svg_() == sim.model().diagram() == cli("diagram", name)
