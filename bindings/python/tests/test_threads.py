import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from types import FrameType
from typing import Any

import pytest

import antics

# Minutes of work, so that it never ends by itself, and yet a test that fails does end.
AGES = 300_000_000
LONG_WORK: dict[str, Callable[[antics.Sim], object]] = {
    "tick": lambda sim: sim.tick(AGES),
    "run": lambda sim: sim.run(AGES, every=1000),
    "many runs": lambda sim: antics.sweep(sim.model(), seeds=AGES // 1000),
    "one long run": lambda sim: antics.sweep(sim.model(), seeds=1, ticks=AGES),
}


@contextmanager
def ctrl_c_after(seconds: float) -> Iterator[list[float]]:
    """The signal comes from a Python thread, so none would come if the work kept the GIL."""
    sent: list[float] = []

    def send() -> None:
        sent.append(time.monotonic())
        signal.raise_signal(signal.SIGINT)

    timer = threading.Timer(seconds, send)
    timer.start()
    try:
        yield sent
    finally:
        timer.cancel()
        timer.join()


@pytest.mark.parametrize("work", LONG_WORK)
def test_ctrl_c_stops_the_work_and_leaves_the_sim_whole(work: str, colony: antics.Model) -> None:
    sim, unbroken = colony.start(poisons=0), colony.start(poisons=0)
    with ctrl_c_after(0.2) as sent, pytest.raises(KeyboardInterrupt):
        LONG_WORK[work](sim)
    assert time.monotonic() - sent[0] < 1
    sim.tick(10)
    unbroken.tick(sim.now())
    assert sim.state_hash() == unbroken.state_hash()


def test_python_runs_in_the_middle_of_one_long_tick() -> None:
    sim = antics.compile("machine M { var x = 0.5; tick { repeat 20_000 { x = sin(x) + 1 } } }").start()
    for _ in range(1000):
        sim.spawn("M")
    with ThreadPoolExecutor(1) as pool:
        moments = [time.monotonic()]
        ticking = pool.submit(sim.tick)
        while not ticking.done():
            time.sleep(0.001)
            moments.append(time.monotonic())
    assert sim.drain() == []
    assert len(moments) > 10


def test_two_threads_share_one_sim(colony: antics.Model) -> None:
    sim, alone, seen = colony.start(poisons=0), colony.start(poisons=0), set()
    with ThreadPoolExecutor(2) as pool:
        ticking: list[Future[Any]] = [pool.submit(sim.tick, 150_000), pool.submit(sim.run, 150_000, 1000)]
        while not all(each.done() for each in ticking):
            seen.add(sim.now())
            assert sim.positions("Ant").shape[1] == 2
    for each in ticking:
        each.result()
    alone.tick(300_000)
    assert sim.state_hash() == alone.state_hash()
    assert len(seen) > 1


def test_a_signals_handler_may_use_the_sim_that_is_ticking(colony: antics.Model) -> None:
    sim, saves = colony.start(poisons=0), []

    def save_and_stop(_signal: int, _frame: FrameType | None) -> None:
        saves.append(sim.save())
        raise TimeoutError

    with ctrl_c_after(0.2), pytest.raises(TimeoutError):
        signal.signal(signal.SIGINT, save_and_stop)
        sim.tick(AGES)
    assert colony.resume(saves[0]).now() == sim.now() > 0
