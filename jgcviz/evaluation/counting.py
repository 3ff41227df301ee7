"""Exact bounds on how many of a finite population are marked, from a draw without replacement."""

from bisect import bisect_left
from functools import lru_cache

from jgcviz.late_imports import late


@lru_cache(maxsize=4096)
def at_most(found: int, drawn: int, population: int, risk: float) -> int:
    """The upper confidence bound on the marked count, at the one-sided level ``1 - risk``."""
    if drawn == 0:
        return population
    hypergeom = late("scipy.stats").hypergeom

    def is_too_many(marked: int) -> bool:
        return bool(hypergeom.cdf(found, population, marked, drawn) <= risk)

    possible = range(population - (drawn - found) + 1)
    return bisect_left(possible, True, found, key=is_too_many) - 1


def at_least(found: int, drawn: int, population: int, risk: float) -> int:
    return population - at_most(drawn - found, drawn, population, risk)
