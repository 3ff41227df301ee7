"""Run jobs in processes of one BLAS thread each, and end those that pass their time limit."""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from queue import SimpleQueue

_THREAD_SETTINGS = ("OMP", "OPENBLAS", "MKL")


@dataclass(frozen=True)
class Job:
    function: object
    arguments: tuple
    limit: float | None = None  # seconds


@dataclass(frozen=True)
class Unfinished:
    reason: str


def run_jobs(jobs, processes):
    """For each key of ``jobs``, its job's result or an `Unfinished`."""
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in _THREAD_SETTINGS})
    context = multiprocessing.get_context("spawn")
    idle = SimpleQueue()  # pools of one process, as only a whole pool can be ended
    for _ in range(processes):
        idle.put(context.Pool(1))

    def run(key):
        job, pool = jobs[key], idle.get()
        pool.apply(os.getpid)  # starting up is not the job's time
        start = time.perf_counter()
        try:
            result = pool.apply_async(job.function, job.arguments).get(job.limit)
        except multiprocessing.TimeoutError:
            pool.terminate()
            pool, result = context.Pool(1), Unfinished(f"passed the limit of {job.limit:g} s")
        except Exception as error:  # noqa: BLE001 - reported, and the other results are kept
            result = Unfinished(f"failed: {error!r}")
        idle.put(pool)
        shown = result.reason if isinstance(result, Unfinished) else f"{result:.2f}"
        print(*key, f"{shown} ({time.perf_counter() - start:.0f} s)", sep=", ", file=sys.stderr)
        return result

    with ThreadPoolExecutor(processes) as threads:
        results = dict(zip(jobs, threads.map(run, jobs), strict=True))
    while not idle.empty():
        idle.get().terminate()
    return results
