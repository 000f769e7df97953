import contextlib
import inspect
import itertools
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import antics


def test_a_mistake_is_raised_with_its_full_message() -> None:
    with pytest.raises(antics.AnticsError) as raised:
        antics.compile("machine Dog {\n    now -> Barc\n    state Bark {}\n}", name="dog.antics")
    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        (message,) = error.messages
        assert (error.kind, message.file, message.line, message.column) == ("model", "dog.antics", 2, 12)
        assert str(error) == str(message)
        assert all(part in str(error) for part in (message.text, "dog.antics:2:12", "now -> Barc", "`Bark`"))


def test_a_wrong_call_says_why_and_changes_nothing(guard: antics.Model, colony: antics.Model) -> None:
    sim = guard.start()
    agent = sim.spawn("Guard")
    before = sim.state_hash()
    endless: list[Any] = []
    endless.append(endless)
    calls: list[tuple[str, str, Callable[[], object]]] = [
        ("file", "missing.antics", lambda: antics.load("missing.antics")),
        ("model", "not among `files`", lambda: antics.compile('use "other.antics"')),
        ("unknown", "`poisons`", lambda: colony.start(poison=3)),
        ("invalid", "0..1_000_000", lambda: colony.start(poisons=-1)),
        ("invalid", "-1 is out of range", lambda: colony.start(seed=-1)),
        ("invalid", "out of range", lambda: sim.tick(2**200)),
        ("invalid", "1 tick apart", lambda: sim.run(5, every=0)),
        ("unknown", "`Guard`", lambda: sim.spawn("Gaurd")),
        ("unknown", "`hp`", lambda: sim.column("Guard", "hq")),
        ("unknown", "field", lambda: sim.field("scent")),
        ("invalid", "no grid", lambda: sim.positions("Guard")),
        ("invalid", "bool", lambda: sim.set(agent, "sees_player", 3)),
        ("invalid", "holds itself", lambda: sim.set(agent, "route", endless)),
        ("invalid", "two whole numbers", lambda: sim.spawn("Guard", at=(1, 2, 3))),
        ("invalid", "hit", lambda: sim.send(agent, "hit")),
        ("inactive", "Hunt", lambda: sim.get(agent, "last_seen")),
        ("gone", "Guard#7", lambda: sim.states("Guard#7")),
        ("foreign", "model", lambda: sim.restore(colony.start().snapshot())),
        ("unreadable", "save", lambda: guard.resume(sim.save()[:-3])),
    ]
    for kind, words, call in calls:
        with pytest.raises(antics.AnticsError) as raised:
            call()
        assert (raised.value.kind, words in str(raised.value)) == (kind, True), str(raised.value)
    with pytest.raises(TypeError, match="`object`"):
        sim.set(agent, "sees_player", object())
    assert sim.state_hash() == before


def test_no_argument_makes_a_call_panic(colony: antics.Model) -> None:
    odd: list[object] = [None, -1, 0, 2**64 - 1, 10**400, float("nan")]
    odd += ["", "\ud800", "Ant", "Ant#0", "world", "home"]
    odd += [b"", (2**31 - 1, -(2**31)), [((1, 1), "wall")], {1: 2}, np.zeros((2, 2)), object()]
    for owner in colony, colony.start():
        for name, call in inspect.getmembers(owner, callable):
            if name.startswith("_"):
                continue
            for args in itertools.chain(*(itertools.product(odd, repeat=count) for count in range(4))):
                # A panic is no `Exception`.
                with contextlib.suppress(antics.AnticsError, TypeError, ValueError, OverflowError):
                    call(*args)
