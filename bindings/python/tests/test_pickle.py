import copy
import pickle
import shutil
from pathlib import Path

import pytest

import antics


def test_a_model_pickles_with_its_files_and_params(burrow: Path) -> None:
    model = antics.load(burrow).with_param("moles", 5).with_param("pause", "2s")
    shutil.rmtree(burrow.parent)
    again = pickle.loads(pickle.dumps(model))
    assert (again.files(), again.warnings(), len(again.files())) == (model.files(), [], 4)
    sims = [model.start(4), again.start(4)]
    assert sims[0].run(100).equals(sims[1].run(100))
    assert (sims[0].state_hash(), sims[0].picture()) == (sims[1].state_hash(), sims[1].picture())
    assert (len(sims[1].agents("Mole")), sims[1].metrics()["paused"]) == (5, 120)


def test_a_model_stays_strict() -> None:
    sim = antics.compile("machine Cat { state Nap }").start()
    sim.spawn("Cat")
    with pytest.raises(antics.AnticsError) as raised:
        sim.reload(pickle.loads(pickle.dumps(antics.compile("machine Cat { state Roam }").with_strict(True))))
    assert raised.value.kind == "strict"


def test_a_param_of_each_type_survives() -> None:
    model = antics.compile("""
        enum Job { dig, haul }
        param share = 0.0; param word = ""; param job = Job.dig; param spot = cell(0, 0); param way = vec2(0, 0)
        param is_on = false; world {}""")
    params = {
        "share": 0.1 + 0.2,
        "word": ' "a, b" ',
        "job": "haul",
        "spot": (1, -2),
        "way": (1e-30, 2),
        "is_on": True,
    }
    for name, value in params.items():
        model = model.with_param(name, value)
    sim = pickle.loads(pickle.dumps(model)).start()
    assert {name: sim.get("world", name) for name in params} == params


def test_a_sim_pickles_and_goes_on_alike(colony: antics.Model) -> None:
    sim = colony.start(seed=5, poisons=2)
    sim.tick(200)
    sims = [sim, pickle.loads(pickle.dumps(sim)), copy.deepcopy(sim)]
    for each in sims:
        each.tick(300)
    assert {(each.now(), each.state_hash()) for each in sims} == {(500, sim.state_hash())}


def test_a_sim_keeps_the_params_of_a_snapshot_that_it_restored(colony: antics.Model) -> None:
    sim = colony.start(poisons=2)
    sim.restore(colony.start(poisons=9).snapshot())
    assert pickle.loads(pickle.dumps(sim)).state_hash() == sim.state_hash()
