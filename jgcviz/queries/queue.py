"""Build the queue: unreached clusters first, then borders, with some exploring in between."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

import numpy as np

from jgcviz.arrays import Array
from jgcviz.errors import InputError
from jgcviz.graph.copies import Copies, in_groups_of
from jgcviz.queries.coverage import Coverage
from jgcviz.queries.influence import Covariance, by_priority, influential

_DEFERRED = 3  # this many of a pick's nearest neighbours are put off until the other picks run out
_EXPLORE_EVERY, _EXPLORE_EARLY_EVERY = 20, 5
_UNCERTAINTY_POWER = 4  # the power of uncertainty by which candidates are drawn
_EARLY = 30  # labels; until then most classes may still be unnamed


class Reason(StrEnum):
    UNREACHED = "unreached"
    FAR = "far"
    UNFAMILIAR = "unfamiliar"
    BORDER = "border"
    RANDOM = "random"


class Strategy(StrEnum):
    INFLUENCE = "influence"
    MARGIN = "margin"
    ENTROPY = "entropy"
    RANDOM = "random"

    @classmethod
    def parse(cls, name: object) -> "Strategy":
        if name not in list(cls):
            raise InputError(f"There is no strategy {name!r}. Choose from {', '.join(cls)}.")
        return cls(str(name))


@dataclass(frozen=True)
class Suggestion:
    node: int
    reason: Reason


@dataclass(frozen=True)
class QueueState:
    """What the queue may know. All arrays have one entry a node; the truth is not among them."""

    labeled: Array
    askable: Array  # not labeled, skipped or offered to somebody else
    has_borders: bool
    reached: Array
    component: Array
    held: Array  # the nodes that were skipped, or offered already
    original: Array  # the same for identical samples
    near_copies: Copies
    neighbours: Array
    margin: Array
    uncertainty: Array
    entropy: Callable[[], Array]
    coverage: Coverage
    pool: Array  # candidates whose columns of A^-1 are already solved
    covariance: Covariance
    explores: bool = True  # False while the user keeps to one pair of classes
    unfamiliar: Sequence[int] = ()  # added samples that are asked before all others


def candidate_pool(uncertainty: Array, askable: Array, count: int) -> Array:
    """The nodes whose influence is worth working out, most wanted first."""
    return by_priority((uncertainty * askable).astype(np.float64) ** _UNCERTAINTY_POWER, count)


def build_queue(
    state: QueueState, count: int, strategy: Strategy = Strategy.INFLUENCE
) -> list[Suggestion]:
    """Up to ``count`` varied suggestions, best first. Near-copies are offered once.

    Those of a labeled sample come up when nothing else is left, and exact copies never.
    """
    labeled, copies_of = np.flatnonzero(state.labeled), state.near_copies.of
    remaining = state.askable & ~in_groups_of(labeled, state.original)
    novel = remaining & ~copies_of(np.concatenate([labeled, state.held]))
    remaining = novel if novel.any() else remaining
    eligible = remaining.copy()
    queue: list[Suggestion] = []
    varied = _suggestions(state, eligible, strategy)
    for suggestion in chain(varied, _in_order(state, state.margin, remaining)):
        if len(queue) >= count:
            break
        queue.append(suggestion)
        picked = np.array([suggestion.node])
        copies = copies_of(picked) | in_groups_of(picked, state.original)
        remaining[copies] = eligible[copies] = False
        eligible[state.neighbours[suggestion.node, :_DEFERRED]] = False
    return queue


def _suggestions(state: QueueState, eligible: Array, strategy: Strategy) -> Iterator[Suggestion]:
    if strategy is Strategy.RANDOM:
        order = np.random.default_rng(0).permutation(len(eligible))
        yield from (Suggestion(int(node), Reason.RANDOM) for node in order if eligible[node])
        return
    yield from (Suggestion(at, Reason.UNFAMILIAR) for at in state.unfamiliar if eligible[at])
    given = int(state.labeled.sum())
    far = (
        Suggestion(node, Reason.FAR)
        for node in state.coverage.picks(np.flatnonzero(state.labeled), eligible)
    )
    if given:
        yield from _unreached(state, eligible)
    if not state.has_borders:
        yield from far
        return
    if strategy is not Strategy.INFLUENCE:
        keys = state.margin if strategy is Strategy.MARGIN else -state.entropy()
        yield from _in_order(state, keys, eligible)
        return
    borders = influential(state.pool, state.uncertainty, state.covariance, eligible)
    for turn in range(given + 1, given + len(eligible) + 1):
        every = _EXPLORE_EARLY_EVERY if turn <= _EARLY else _EXPLORE_EVERY
        if state.explores and turn % every == 0 and (suggestion := next(far, None)):
            yield suggestion
        elif (node := next(borders, None)) is not None:
            yield Suggestion(node, Reason.BORDER)
        else:
            break
    yield from _in_order(state, state.margin, eligible)


def _unreached(state: QueueState, eligible: Array) -> Iterator[Suggestion]:
    """The most central sample of each component that holds no label, the largest first."""
    sizes = np.bincount(state.component[~state.reached])
    for component in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        members = np.flatnonzero((state.component == component) & eligible)
        if len(members):
            yield Suggestion(state.coverage.most_central(members), Reason.UNREACHED)


def _in_order(state: QueueState, keys: Array, eligible: Array) -> Iterator[Suggestion]:
    free = np.flatnonzero(eligible)
    for node in free[np.argsort(keys[free], kind="stable")]:
        if eligible[node]:
            known = state.reached[node] and state.has_borders
            yield Suggestion(int(node), Reason.BORDER if known else Reason.FAR)
