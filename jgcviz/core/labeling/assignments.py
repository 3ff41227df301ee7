"""Gives each open page its own part of one ranking, so that no two people get the same sample."""

import time
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.disguise import plausible_check
from jgcviz.core.quality.hunt_progress import Phase
from jgcviz.core.quality.hunting import advance_hunt
from jgcviz.core.search.finder import Finder
from jgcviz.core.search.query import NEXT, Query
from jgcviz.core.visibility import Visibility, Visible
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.progress import Progress
from jgcviz.queries.queue import Reason, Suggestion
from jgcviz.store.log import Origin

_MOST_HELD, _FEWEST_HELD = 40, 12  # by a page: for a burst of keys that outruns the next refill
_LEASE_SECONDS = 30
_PAUSE = 0.04  # seconds per open page before ranking again, so that frames are sent first
_CHECK = "check"  # the reason of an imported label, or an annotator's
_UNSURE = "unsure"  # that of a close call on a tag
_OF_A_TEST = _UNDRAWN, _OWED, _DRAWN = "undrawn", "owed", "drawn"  # the reasons of a hunt's test
_WHY = {
    Reason.UNREACHED: "in a cluster that no label reaches",
    Reason.UNFAMILIAR: "new, and unlike the rest",
    Reason.RANDOM: "picked at random",
    Reason.FAR: "far from every label",
}

Asked = tuple[QueueRequest, Query]


@dataclass(frozen=True)
class Offer:
    row: int
    why: str
    second: bool = False  # another person has labeled it, which must not show
    reason: str = ""  # the kind of `why`, and its classes, from which a page keeps it up to date
    classes: tuple[int, ...] = ()


@dataclass
class _Lease:
    asked: Asked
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
    """Rankings are made in the background, after each snapshot. A page's queue only filters one.

    The label lock guards the leases, so that an offer never crosses a label.
    """

    def __init__(self, workspace: Workspace, visibility: Visibility, finder: Finder) -> None:
        self.ranking = workspace.workers.queue.job("Ranking", self._rank)
        self.rounds = 0  # grows with each new ranking
        self._workspace = workspace
        self._model, self._book = workspace.model, workspace.book
        self._visibility, self._finder = visibility, finder
        self._leases: dict[str, _Lease] = {}
        self._rankings: dict[Asked, _Ranking] = {}
        self._model.solver.listen(lambda _: self._rank_soon())

    def renew(self, client: str) -> None:
        if lease := self._leases.get(client):
            lease.seen = time.monotonic()

    def queue(
        self, client: str, person: Origin, asked: Asked, holding: list[int], skipped: list[int]
    ) -> list[Offer] | None:
        """None while there is nothing to offer, but may be soon."""
        hidden = (visible := self._visibility.to(person)).hidden
        audited = hidden.audit.waiting if hidden.audit else []
        with self._book.lock:
            now = time.monotonic()
            leases = {c: one for c, one in self._leases.items() if now - one.seen < _LEASE_SECONDS}
            own, self._leases = leases.setdefault(client, _Lease(asked)), leases
            own.asked, own.seen, own.skipped = asked, now, set(skipped)
            own.latest.update(holding)
            others = (one.latest | one.earlier for one in leases.values() if one is not own)
            taken = {*holding, *skipped, *audited}.union(*others)
            ranking, (count, barred) = self._rankings.get(asked), self._demand(asked, audited)
            is_current = ranking and ranking.count >= count and ranking.basis == self._basis(barred)
            if not is_current:
                self._rank_soon()
            offers = self._free(ranking, taken) if ranking else []
            if ranking and is_current and not offers:
                # A page that was left open must not hold up a hunt's test.
                held = self._free(ranking, {*holding, *skipped, *audited})
                offers = [one for one in reversed(held) if one.reason in _OF_A_TEST]
            request, query = asked
            if query == Query() and request.pair is None:
                offers = _with_spot_check(offers, visible, holding, skipped, request.seeking)
            if query == Query() and request.pair is None and request.seeking is None:
                due = [row for row in hidden.second_opinions if row not in taken][:_FEWEST_HELD]
                offers[:0] = [Offer(row, "for a second opinion", True) for row in due]
            own.earlier, own.latest = own.latest, {*holding, *(offer.row for offer in offers)}
            return offers if offers or is_current else None

    def _free(self, ranking: _Ranking, taken: set[int]) -> list[Offer]:
        labels, people = self._book.labels, len(self._leases)
        unlabeled, is_checkable = ~labels.evidence.is_answered, labels.is_second_hand
        offers = [
            one
            for one in ranking.offers
            if one.row not in taken
            and (is_checkable if one.reason == _CHECK else unlabeled)[one.row]
        ]
        unlabeled = unlabeled | is_checkable & any(one.reason == _CHECK for one in offers)
        if snapshot := ranking.snapshot:
            nodes = snapshot.nodes_of([row for row in taken if row < len(snapshot.dataset)])
            copies = snapshot.geometry.near_copies.of(nodes)
            offers = [one for one in offers if not copies[snapshot.node_of[one.row]]] or offers
        fair = _MOST_HELD if people == 1 else max(1, int(unlabeled.sum()) // (4 * people))
        return offers[: min(fair, max(_FEWEST_HELD, _MOST_HELD // people))]

    def _demand(self, asked: Asked, audited: list[int]) -> tuple[int, set[int]]:
        """How long a ranking must be for all to find their share, and the rows that none wants."""
        leases = self._leases.values()
        skips = [lease.skipped for lease in leases if lease.asked == asked]
        barred = set.intersection(*skips)
        held = sum(len(one.latest | one.earlier) for one in leases) if len(leases) > 1 else 0
        return _MOST_HELD + held + max(map(len, skips)) - len(barred), barred.union(audited)

    def _basis(self, barred: set[int]) -> object:
        snapshot = self._model.snapshot
        return self._book.labels.revision, snapshot and snapshot.fit.number, barred

    def _rank_soon(self) -> None:
        self.ranking.request(_PAUSE * min(len(self._leases), 8) if self._rankings else 0)

    def _among(self, query: Query, visible: Visible) -> Array | None:
        try:
            return None if query == Query() else self._finder.rows(visible, query)
        except InputError:  # which the list shows; it must not stop other people's queues
            return np.zeros(0, int)

    def _rank(self, _: Progress) -> None:
        # Only unlabeled samples are ranked, alike for everybody.
        visible = self._visibility.to(Origin())
        with self._book.lock:
            every = {one.asked for one in self._leases.values()}
            demands = {asked: self._demand(asked, visible.hidden.rows) for asked in every}
        rankings = {}
        for (request, query), (count, barred) in demands.items():
            count, basis = count + _FEWEST_HELD, self._basis(barred)
            among = self._among(query, visible)
            if (hunted := self._hunted(request.seeking, count, barred, among)) is not None:
                rankings[request, query] = _Ranking(hunted, None, count, basis)
                continue
            snapshot, queue = self._model.solver.rank(
                request, count, np.fromiter(barred, int), among
            )
            if snapshot:
                offers = [_offer(one, snapshot) for one in queue]
                if among is not None and any(one.field == NEXT for one in query.where):
                    offers = _with_second_hand(
                        offers, visible, np.setdiff1d(among, [*barred]), count
                    )
                if among is not None and not offers:  # copies, and rows outside the graph
                    offers = self._in_order(among, barred, count, "fits the filter")
                elif request.seeking is not None and not offers:
                    described = np.flatnonzero(visible.dataset.described())
                    offers = self._in_order(described, barred, count, "next in order")
            elif self._model.status.failure:  # labeling goes on, in the data's own order
                every_row = np.arange(len(visible.dataset))
                offers = self._in_order(every_row, barred, count, "next in order")
            else:
                return
            rankings[request, query] = _Ranking(offers, snapshot, count, basis)
        self._rankings, self.rounds = rankings, self.rounds + 1

    def _hunted(
        self, sought: int | None, count: int, barred: set[int], among: Array | None
    ) -> list[Offer] | None:
        """None if the ordinary queue must look for the class. Empty once the hunt may stop."""
        if sought is None or (name := self._book.labels.classes.names.get(sought)) is None:
            return None
        hunt = advance_hunt(self._workspace, sought, np.random.default_rng())
        if hunt and hunt.phase is Phase.REACHED:
            return []

        def offers(rows: Array, why: str, reason: str) -> list[Offer]:
            rows = rows[~np.isin(rows, [*barred]) & (among is None or np.isin(rows, among))]
            return [Offer(row, why, False, reason, (sought,)) for row in rows[:count].tolist()]

        if hunt and (hunt.phase is Phase.RANDOM or hunt.has_duties):
            owed = np.setdiff1d(hunt.owed, hunt.outside, assume_unique=True)
            return [
                *offers(hunt.outside, "not in the random draw, so it must be read", _UNDRAWN),
                *offers(owed, "ranked above one that a random draw found", _OWED),
                *offers(hunt.due, "drawn at random, to test whether any are missed", _DRAWN),
            ][:count]
        rows = self._model.likeliest(sought, count, np.fromiter(barred, int), among)
        return None if rows is None else offers(rows, f"may be {name}", "sought")

    def _in_order(self, rows: Array, barred: set[int], count: int, why: str) -> list[Offer]:
        rows = rows[~self._book.labels.evidence.is_answered[rows] & ~np.isin(rows, [*barred])]
        return [Offer(row, why) for row in rows[:count].tolist()]


def _with_second_hand(
    offers: list[Offer], visible: Visible, among: Array, count: int
) -> list[Offer]:
    """The labels that a target needs checked take turns with the queue's samples."""
    due = visible.next_to_check
    due = due[np.isin(due, among) & visible.labels.is_second_hand[due]][:count]
    whose = np.where(visible.labels.is_annotated[due], "an annotator's", "imported")
    checks = [
        Offer(row, f"{one}, and in doubt", reason=_CHECK)
        for row, one in zip(due.tolist(), whose, strict=True)
    ]
    return [one for pair in zip_longest(checks, offers) for one in pair if one]


def _with_spot_check(
    offers: list[Offer],
    visible: Visible,
    holding: list[int],
    skipped: list[int],
    sought: int | None,
) -> list[Offer]:
    """It is worded as the suggestion whose place it takes."""
    checks, snapshot = visible.spot_checks, visible.snapshot
    place = checks.next_place(holding, skipped) if checks else None
    if not (checks and snapshot) or place is None or place >= len(offers):
        return offers
    if (row := plausible_check(checks, snapshot, skipped, sought)) is None:
        return offers
    check = replace(offers[place], row=row)
    if check.classes and check.reason in (Reason.BORDER, _UNSURE):
        check = Offer(row, _WHY[Reason.FAR], reason=Reason.FAR)
        if snapshot.scores.runner_up[node := int(snapshot.node_of[row])] >= 0:
            check = _offer(Suggestion(node, Reason.BORDER), snapshot)
    return [*offers[:place], check, *offers[place:]]


def _offer(suggestion: Suggestion, snapshot: Snapshot) -> Offer:
    row, names = int(snapshot.rows[suggestion.node]), snapshot.labels.classes.names
    if suggestion.reason is Reason.BORDER and snapshot.tags:
        closest = int(snapshot.tags.runner_up[suggestion.node])
        return Offer(row, f"unsure of {names[closest]}", reason=_UNSURE, classes=(closest,))
    if suggestion.reason is Reason.BORDER:
        one, other = snapshot.rivals(np.array([suggestion.node]))[0].tolist()
        why = f"between {names[one]} and {names[other]}"
        return Offer(row, why, reason=Reason.BORDER, classes=(one, other))
    if suggestion.reason is Reason.FAR and not snapshot.human.any():
        return Offer(row, "typical of many samples", reason="typical")
    return Offer(row, _WHY[suggestion.reason], reason=suggestion.reason)
