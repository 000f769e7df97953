"""A contender's arguments and report, as in bench/rules/src/lib.rs."""

import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter_ns

type Statistics = dict[str, float]


@dataclass
class Run:
    ticks: int
    params: dict[str, int]
    seed: int = 0
    nanoseconds: int = 0
    work: int = 0

    def time(self, tick: Callable[[int], int]) -> None:
        """Each tick is given its number, from 1, and gives how many agents there are after it."""
        # The earlier runs are garbage that this one should not pay for.
        gc.collect()
        began = perf_counter_ns()
        for now in range(1, self.ticks + 1):
            self.work += tick(now)
        self.nanoseconds += perf_counter_ns() - began


def contend(models: Mapping[str, Callable[[Run], Statistics]]) -> None:
    if len(sys.argv) < 4:
        sys.exit("usage: MODEL TICKS RUNS [PARAM=VALUE]...")
    model, ticks, runs, *params = sys.argv[1:]
    run = Run(int(ticks), {name: int(value) for name, value in (param.split("=") for param in params)})
    means: Statistics = defaultdict(float)
    # This spares each collection a walk over the imported modules.
    gc.freeze()
    for seed in range(1, int(runs) + 1):
        run.seed = seed
        for name, value in models[model](run).items():
            means[name] += value / int(runs)
    print(f"{run.nanoseconds / run.work:.3f}", *(f"{name}={means[name]:.6f}" for name in sorted(means)))
