"""Which samples to ask a language model about, when it is not to see all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.model.live_model import LiveModel
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.queries.coverage import Coverage
from jgcviz.queries.queue import Strategy

_ANSWERED: Final = 0.1  # of the limit: samples that people have labeled show how far to trust it
_TYPICAL: Final = 0.5  # hard cases alone would teach the model little of the usual ones
_FEWEST_A_TURN, _TURNS = 20, 10


@dataclass(frozen=True)
class Wanted:
    """The run keeps both arrays up to date."""

    is_open: Array  # may still be asked
    is_asked: Array  # has its reply
    limit: int

    @property
    def left(self) -> int:
        return max(0, min(self.limit - int(self.is_asked.sum()), int(self.is_open.sum())))


def turns(model: LiveModel, wanted: Wanted, report: Callable[[], None]) -> Iterator[Array]:
    """The rows of each turn. The model learns from one before the next is chosen."""
    rng = np.random.default_rng(0)
    while left := wanted.left:
        among, asked = np.flatnonzero(wanted.is_open), int(wanted.is_asked.sum())
        rows = among[:0]
        if left < len(among) and (snapshot := model.learned_so_far(lambda *_: report())):
            if (lacking := int(_TYPICAL * wanted.limit) - asked) > 0:
                rows = _typical(snapshot, wanted, lacking, rng)
            else:
                count = min(left, max(_FEWEST_A_TURN, wanted.limit // _TURNS))
                request = QueueRequest(Strategy.INFLUENCE, None, None)
                ranked, queue = model.solver.rank(request, count, rows, among)
                rows = ranked.rows[[one.node for one in queue]] if ranked else rows
        yield rows if len(rows) else rng.permutation(among)[:left]


def _typical(snapshot: Snapshot, wanted: Wanted, count: int, rng: np.random.Generator) -> Array:
    """A few that people have labeled, and then those that best stand for the rest."""
    is_open, is_asked = np.zeros((2, len(snapshot.rows)), bool)
    is_open[snapshot.nodes_of(np.flatnonzero(wanted.is_open))] = True
    is_asked[snapshot.nodes_of(np.flatnonzero(wanted.is_asked))] = True
    few = max(0, int(_ANSWERED * wanted.limit) - int((is_asked & snapshot.human).sum()))
    nodes = rng.permutation(np.flatnonzero(is_open & snapshot.human))[: min(few, count)].tolist()
    is_open &= ~snapshot.human
    known = np.flatnonzero(is_asked | snapshot.human)
    picks = Coverage(snapshot.geometry.points).picks(known, is_open)
    while len(nodes) < count and (node := next(picks, None)) is not None:
        nodes.append(node)
        is_open[node] = False
    nodes += rng.permutation(np.flatnonzero(is_open))[: count - len(nodes)].tolist()
    return np.asarray(snapshot.rows[nodes])
