"""Run jobs in processes of one BLAS thread each."""

import json
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

RESULTS = Path(__file__).with_name("results")  # the raw results that the docs quote
_THREAD_SETTINGS = ("OMP", "OPENBLAS", "MKL")


@dataclass(frozen=True)
class Job:
    function: object
    arguments: tuple


@dataclass(frozen=True)
class Unfinished:
    reason: str


def run_jobs(jobs, processes, kept=None):
    """For each key of ``jobs``, its job's result or an `Unfinished`.

    ``kept`` is a file of JSON lines. Jobs that it holds are not run again, and others are added.
    """
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in _THREAD_SETTINGS})
    results = kept_results(kept) if kept and kept.exists() else {}
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        running = {pool.submit(_run, job): key for key, job in jobs.items() if key not in results}
        for future in as_completed(running):
            key, (result, seconds) = running[future], future.result()
            results[key] = result
            print(*key, f"{result} ({seconds:.0f} s)", sep=", ", file=sys.stderr, flush=True)
            if kept:
                with kept.open("a") as file:
                    print(json.dumps([key, result]), file=file)
    return {
        key: Unfinished(results[key]) if isinstance(results[key], str) else results[key]
        for key in jobs
    }


def kept_results(path):
    return {tuple(key): result for key, result in map(json.loads, path.read_text().splitlines())}


def committed_results(pattern="*"):
    results = {}
    for path in sorted(RESULTS.glob(f"{pattern}.jsonl")):
        results |= kept_results(path)
    return results


def report_failures(results):
    failed = [key for key, result in results.items() if isinstance(result, Unfinished)]
    for key in failed:
        print(f"- {', '.join(key[1:])}: {results[key].reason}")
    return failed


def _run(job):
    start = time.perf_counter()
    try:
        result = job.function(*job.arguments)
    except Exception as error:  # noqa: BLE001 - reported, and the other results are kept
        result = f"{type(error).__name__}: {error}"
    return result, time.perf_counter() - start
