"""Times the default colony by `antics.sweep` and by Mesa's `batch_run`, each on two cores."""

import os
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

import antics
from mesa import DataCollector
from mesa.batchrunner import batch_run
from pandas import DataFrame

from colony import Colony

TICKS, CORES, ROUNDS = 1000, 2, 3
# Mesa's are enough that starting its processes is a small part of its time.
ANTICS_RUNS, MESA_RUNS = 5000, 600


class Measured(Colony):
    """It collects its figures once, at the end, as a sweep does."""

    def __init__(self, seed: int, **params: int) -> None:
        super().__init__(seed, params)
        self.datacollector = DataCollector({"ants": lambda it: len(it.agents), "deliveries": "deliveries"})

    def step(self) -> None:
        super().step()
        if self.steps == TICKS:
            self.datacollector.collect(self)


def by_antics() -> Any:
    return antics.sweep("colony", seeds=ANTICS_RUNS, ticks=TICKS, threads=CORES)


def by_mesa() -> Any:
    colony = antics.load("colony")
    sim = colony.start()
    params = {param.name: sim.get("world", param.name) for param in colony.params()}
    seeds = range(1, MESA_RUNS + 1)
    return DataFrame(batch_run(Measured, params, CORES, max_steps=TICKS, display_progress=False, rng=seeds))


def cpu_seconds() -> float:
    """With that of the processes that have ended. Other work on the machine changes it less than the clock."""
    return sum(os.times()[:4])


def main() -> None:
    contenders: dict[str, Callable[[], Any]] = {"antics.sweep": by_antics, "Mesa batch_run": by_mesa}
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    costs: dict[str, list[float]] = {name: [] for name in contenders}
    tables = {}
    # In turns, so that a busy spell falls on both.
    for _ in range(ROUNDS):
        for name, sweep in contenders.items():
            began, used = perf_counter(), cpu_seconds()
            tables[name] = sweep()
            rates[name].append(len(tables[name]) / (perf_counter() - began))
            costs[name].append(1000 * (cpu_seconds() - used) / len(tables[name]))

    print("| | Runs | Runs a second: median (least to most) | CPU ms a run | Ants | Deliveries |")
    print("|---" * 6 + "|")
    for name, rows in tables.items():
        rate = f"{median(rates[name]):,.1f} ({min(rates[name]):,.1f} to {max(rates[name]):,.1f})"
        means = [f"{rows[it].mean():.1f} ± {1.96 * rows[it].sem():.1f}" for it in ("ants", "deliveries")]
        print("|", " | ".join([name, f"{len(rows):,}", rate, f"{median(costs[name]):.2f}", *means]), "|")
    ours, theirs = map(median, rates.values())
    print(f"\nAntics makes {ours / theirs:.0f} times as many runs a second.")


if __name__ == "__main__":
    main()
