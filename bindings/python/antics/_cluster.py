"""A sweep as Dask's futures, each a batch of runs. A run depends only on its index, so any can be made again."""

from __future__ import annotations

import pickle
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING
from uuid import uuid4

from ._arrays import Column
from ._data import AnticsError
from ._native import Plan, __version__
from ._request import Request

if TYPE_CHECKING:
    from distributed import Client

# Enough for threads to finish together, and for a cluster that grows meanwhile.
BATCHES_A_THREAD = 8
FEWEST_BATCHES = 64
# The work that one lost batch costs.
MOST_RUNS_A_BATCH = 2000

_compiling = Lock()


@lru_cache(maxsize=8)
def _plan(pickled: bytes) -> Plan:
    return Plan(*pickle.loads(pickled))


def _run_batch(runs: range, pickled: bytes, fingerprint: int, threads: int) -> list[Column]:
    with _compiling:
        plan = _plan(pickled)
    if plan.fingerprint() != fingerprint:
        raise AnticsError(f"a worker has Antics {__version__}, which is not the client's version", "foreign")
    return plan.run(runs.start, runs.stop, threads)


def run_on(client: Client, request: Request, plan: Plan, threads: int) -> list[list[Column]]:
    if not hasattr(client, "nthreads"):
        raise TypeError("`client` must be a `dask.distributed.Client`")
    count = max(FEWEST_BATCHES, BATCHES_A_THREAD * sum(client.nthreads().values()))
    runs, name = plan.runs(), uuid4().hex
    size = min(-(-runs // count), MOST_RUNS_A_BATCH)
    batches = [range(start, min(start + size, runs)) for start in range(0, runs, size)]

    # Scattered data is lost with the worker that holds it, but a task's result is made again.
    pickled = client.submit(bytes, pickle.dumps(request), key=f"antics-model-{name}")
    futures = client.map(
        _run_batch,
        batches,
        key=[f"antics-sweep-{name}-{index}" for index in range(len(batches))],
        pickled=pickled,
        fingerprint=plan.fingerprint(),
        threads=threads,
    )
    try:
        # An interrupted `gather` would log an error for each future.
        return [future.result() for future in futures]
    except BaseException:
        # A notebook keeps the traceback, and with it the futures, so the cluster would go on.
        client.cancel([*futures, pickled])
        raise
