"""Deals each open page its own part of one ranking, so that no two people get the same sample."""

import threading
import time
from dataclasses import dataclass, field

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.labeling.team import due_to
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.audits import hidden_rows
from jgcviz.core.search.finder import Finder
from jgcviz.core.search.query import Query
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.progress import Progress
from jgcviz.queries.queue import Reason, Suggestion
from jgcviz.worker import Worker

_MOST_HELD, _FEWEST_HELD = 40, 12  # by a page: for a burst of keys that outruns the next refill
_LEASE_SECONDS = 30
_PAUSE = 0.04  # seconds for each page before ranking again, so that the colours go first

Asked = tuple[QueueRequest, Query]


@dataclass(frozen=True)
class Offer:
    row: int
    why: str
    second: bool = False  # another person has labeled it, which must not show


@dataclass
class _Lease:
    wish: Asked
    seen: float = 0.0
    skipped: set[int] = field(default_factory=set)
    latest: set[int] = field(default_factory=set)
    earlier: set[int] = field(default_factory=set)  # the page may not have the latest yet


@dataclass(frozen=True)
class _Ranking:
    offers: list[Offer]
    snapshot: Snapshot | None
    count: int  # that was asked for
    basis: object


class Assignments:
    """Rankings are made in the background, after each snapshot. Dealing only filters one."""

    def __init__(self, workspace: Workspace, finder: Finder) -> None:
        self.worker = Worker("Ranking", self._rank)
        self.rounds = 0  # grows with each new ranking
        self._model, self._book, self._finder = workspace.model, workspace.book, finder
        self._leases: dict[str, _Lease] = {}
        self._rankings: dict[Asked, _Ranking] = {}
        self._lock = threading.Lock()
        self._model.solver.listeners.append(lambda _: self._rank_soon())

    def renew(self, client: str) -> None:
        if lease := self._leases.get(client):
            lease.seen = time.monotonic()

    def deal(
        self, client: str, wish: Asked, holding: list[int], skipped: list[int], author: str = ""
    ) -> list[Offer] | None:
        """The client's queue. None while there is nothing to offer, but may be soon."""
        with self._lock:
            now = time.monotonic()
            leases = {c: one for c, one in self._leases.items() if now - one.seen < _LEASE_SECONDS}
            own, self._leases = leases.setdefault(client, _Lease(wish)), leases
            own.wish, own.seen, own.skipped = wish, now, set(skipped)
            own.latest.update(holding)
            others = (one.latest | one.earlier for one in leases.values() if one is not own)
            taken = {*holding, *skipped, *hidden_rows(self._book)}.union(*others)
            ranking, (count, barred) = self._rankings.get(wish), self._demand(wish)
            is_current = ranking and ranking.count >= count and ranking.basis == self._basis(barred)
            if not is_current:
                self._rank_soon()
            offers = self._free(ranking, taken) if ranking else []
            is_plain = wish[1] == Query() and wish[0].pair is None and wish[0].seeking is None
            due = (
                [row for row in due_to(self._book, author) if row not in taken] if is_plain else []
            )
            offers[:0] = [Offer(row, "for a second opinion", True) for row in due[:_FEWEST_HELD]]
            own.earlier, own.latest = own.latest, {*holding, *(offer.row for offer in offers)}
            return offers if offers or is_current else None

    def _free(self, ranking: _Ranking, taken: set[int]) -> list[Offer]:
        unlabeled, people = self._book.labels.of_row == UNLABELED, len(self._leases)
        offers = [one for one in ranking.offers if unlabeled[one.row] and one.row not in taken]
        if snapshot := ranking.snapshot:
            copies = snapshot.geometry.near_copies.of(snapshot.nodes_of(list(taken)))
            offers = [one for one in offers if not copies[snapshot.node_of[one.row]]] or offers
        fair = _MOST_HELD if people == 1 else max(1, int(unlabeled.sum()) // (4 * people))
        return offers[: min(fair, max(_FEWEST_HELD, _MOST_HELD // people))]

    def _demand(self, wish: Asked) -> tuple[int, set[int]]:
        """How long a ranking must be for all to find their share, and the rows that none wants."""
        leases = self._leases.values()
        skips = [lease.skipped for lease in leases if lease.wish == wish]
        barred = set.intersection(*skips)
        held = sum(len(one.latest | one.earlier) for one in leases) if len(leases) > 1 else 0
        return _MOST_HELD + held + max(map(len, skips)) - len(barred), barred.union(
            hidden_rows(self._book)
        )

    def _basis(self, barred: set[int]) -> object:
        snapshot = self._model.snapshot
        return self._book.labels.revision, snapshot and snapshot.fit.number, barred

    def _rank_soon(self) -> None:
        self.worker.request(_PAUSE * min(len(self._leases), 8) if self._rankings else 0)

    def _among(self, query: Query) -> Array | None:
        try:
            return None if query == Query() else self._finder.rows(query, self._model.snapshot)
        except InputError:  # which the list shows; it must not stop other people's queues
            return np.zeros(0, int)

    def _rank(self, _: Progress) -> None:
        with self._lock:
            demands = {
                wish: self._demand(wish) for wish in {one.wish for one in self._leases.values()}
            }
        rankings = {}
        for wish, (count, barred) in demands.items():
            count, basis = count + _FEWEST_HELD, self._basis(barred)
            among = self._among(wish[1])
            snapshot, queue = self._model.solver.rank(
                wish[0], count, np.fromiter(barred, int), among
            )
            if snapshot:
                offers = [
                    Offer(int(snapshot.rows[one.node]), _why(one, snapshot, wish[0]))
                    for one in queue
                ]
                if among is not None and not offers:  # copies, and rows outside the graph
                    rows = among[self._book.labels.of_row[among] == UNLABELED]
                    rows = rows[~np.isin(rows, [*barred])][:count]
                    offers = [Offer(row, "fits the filter") for row in rows.tolist()]
            elif self._model.status.failure:  # labeling goes on, in the data's own order
                rows = np.setdiff1d(
                    np.flatnonzero(self._book.labels.of_row == UNLABELED), [*barred]
                )
                offers = [Offer(row, "next in order") for row in rows[:count].tolist()]
            else:
                return
            rankings[wish] = _Ranking(offers, snapshot, count, basis)
        self._rankings, self.rounds = rankings, self.rounds + 1


def _why(suggestion: Suggestion, snapshot: Snapshot, wish: QueueRequest) -> str:
    if wish.seeking in snapshot.scores.classes:
        return f"may be {snapshot.labels.classes.living[wish.seeking or 0].name}"
    if suggestion.reason is Reason.UNREACHED:
        return "in a cluster that no label reaches"
    if suggestion.reason is Reason.UNFAMILIAR:
        return "new, and unlike the rest"
    if suggestion.reason is Reason.RANDOM:
        return "picked at random"
    if suggestion.reason is Reason.FAR:
        return "far from every label" if snapshot.human.any() else "typical of many samples"
    living, scores, node = snapshot.labels.classes.living, snapshot.scores, suggestion.node
    return (
        f"between {living[scores.predicted[node]].name} and {living[scores.runner_up[node]].name}"
    )
