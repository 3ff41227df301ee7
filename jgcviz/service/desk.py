"""Hands each open page a queue of its own, so that two people are not asked the same thing."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.queries.queue import Reason, Strategy, Suggestion
from jgcviz.service.auditing import open_audit
from jgcviz.service.live_model import LiveModel
from jgcviz.service.snapshot import Snapshot
from jgcviz.store.label_book import LabelBook

_HELD = 40  # enough for a burst of keys that outruns the next refill
_LEASE_SECONDS = 30


@dataclass(frozen=True)
class Offer:
    row: int
    why: str


@dataclass
class _Lease:
    seen: float = 0.0
    latest: set[int] = field(default_factory=set)
    earlier: set[int] = field(default_factory=set)  # the page may not have the latest yet


class Desk:
    def __init__(self, model: LiveModel, book: LabelBook) -> None:
        self._model, self._book = model, book
        self._leases: dict[str, _Lease] = {}
        self._lock = threading.Lock()

    def renew(self, client: str) -> None:
        if lease := self._leases.get(client):
            lease.seen = time.monotonic()

    def offer(
        self,
        client: str,
        holding: Sequence[int],
        skipped: Sequence[int],
        strategy: Strategy = Strategy.INFLUENCE,
        pair: tuple[int, int] | None = None,
    ) -> list[Offer] | None:
        """The client's queue, without what it holds or skipped. None while the model starts."""
        with self._lock:
            now = time.monotonic()
            self._leases = {
                other: lease
                for other, lease in self._leases.items()
                if now - lease.seen < _LEASE_SECONDS
            }
            own = self._leases.setdefault(client, _Lease(now))
            audit = open_audit(self._book)  # whose samples must not be seen with a prediction
            barred = {*holding, *skipped, *(audit.waiting if audit else ())}
            for lease in self._leases.values():
                if lease is not own:
                    barred |= lease.latest | lease.earlier
            offers = self._offers(np.fromiter(barred, int), strategy, pair)
            own.earlier = own.latest
            own.latest = {*holding, *(offer.row for offer in offers or ())}
            return offers

    def _offers(
        self, barred: Array, strategy: Strategy, pair: tuple[int, int] | None
    ) -> list[Offer] | None:
        unlabeled = self._book.labels.of_row == UNLABELED
        people = len(self._leases)
        count = (
            _HELD if people == 1 else int(np.clip(unlabeled.sum() // (4 * people), 1, _HELD // 2))
        )
        snapshot, queue = self._model.queue(count, barred, strategy, pair)
        if snapshot:
            rows = snapshot.ground.rows
            return [Offer(int(rows[one.node]), _why(one, snapshot)) for one in queue]
        if not self._model.worker.status.failure:
            return None
        unlabeled[barred] = False  # with no model, labeling goes on in the data's own order
        return [Offer(int(row), "next in order") for row in np.flatnonzero(unlabeled)[:count]]


def _why(suggestion: Suggestion, snapshot: Snapshot) -> str:
    if suggestion.reason is Reason.UNREACHED:
        return "in a cluster that no label reaches"
    if suggestion.reason is Reason.RANDOM:
        return "picked at random"
    if suggestion.reason is Reason.FAR:
        return "far from every label" if snapshot.human.any() else "typical of many samples"
    living = snapshot.labels.classes.living
    first, second = snapshot.rivals(np.array([suggestion.node]))[0]
    return f"between {living[first].name} and {living[second].name}"
