"""Who did what, and taking any of it back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral

from jgcviz.core.labeling.action_words import in_words
from jgcviz.core.quality import spot_checks
from jgcviz.core.visibility import Visible
from jgcviz.errors import InputError
from jgcviz.evidence import Source
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import UNDOABLE, Ledger, source_of
from jgcviz.store.log import Entry, Kind, Origin
from jgcviz.store.turns import subjects_of

_SETTINGS = {
    "target": "setting the target to {:.1%}",
    "twice": "giving {}% of the samples to two people",
    spot_checks.SETTING: "making {}% of annotators' samples spot checks",
}
_FOR_GOOD = {  # each with its words, and the way back
    Kind.ADD: ("adding samples", "An addition is undone on the Data page."),
    Kind.WITHDRAW: ("undoing an addition", "Add the samples again."),
    Kind.VIEWS: ("changing the pretrained models", "Change them again under Model."),
    Kind.ANSWERS: ("asking a language model", "Remove its weak labels under Model."),
    Kind.AUDIT: ("starting an audit", "A draw stays, or a bad one could be drawn again."),
}


@dataclass(frozen=True)
class Deed:
    id: int
    time: str
    author: str
    action: str  # in words
    stands: bool
    taken_back_by: int | None  # the id of the deed that did
    restorable: bool  # whether that deed took back no other
    fixed: str | None  # why it cannot be taken back


def history(
    book: LabelBook,
    visible: Visible,
    *,
    author: str | None = None,
    before: int | None = None,
    count: int | None = None,
) -> list[Deed]:
    """The newest first."""
    with book.lock:
        ledger, words = book.ledger, _Words(book.ledger, visible)
        entries = (
            one
            for one in _deeds(ledger)
            if author in (None, one.origin.author) and (before is None or one.id < before)
        )
        return [_deed(ledger, one, words.of(one)) for one in islice(entries, count)]


def take_back(book: LabelBook, ids: Iterable[int], origin: Origin) -> Entry:
    with book.lock:
        known, entries = {one.id: one for one in _deeds(book.ledger)}, list[Entry]()
        for number in dict.fromkeys(ids):
            if not isinstance(number, Integral) or (entry := known.get(int(number))) is None:
                raise InputError(f"The history has no action {number!r}.")
            if entry.id in book.ledger.undone:
                raise InputError("That has been undone or taken back already.")
            if fixed := _fixed(book.ledger, entry):
                raise InputError(f"That cannot be taken back. {fixed}")
            entries.append(entry)
        if not entries:
            raise InputError("There is no action to take back.")
        return book.take_back(entries, origin)


def take_back_labels(book: LabelBook, author: str, origin: Origin) -> Entry:
    with book.lock:
        entries = [
            one
            for one in book.ledger.entries.values()
            if one.origin.author == author
            and one.id not in book.ledger.undone
            and source_of(one) is Source.PERSON
            and "split" not in one.details
        ]
        if not entries:
            raise InputError(f"There is no label by {author!r} to take back.")
        return book.take_back(entries, origin, labels_of=author)


def _deeds(ledger: Ledger) -> Iterator[Entry]:
    """Without what jgcviz did by itself, and what went with an addition."""
    for entry in reversed(ledger.entries.values()):
        details = entry.details
        is_own = (
            entry.kind in (Kind.START, Kind.FILL)
            or (entry.kind is Kind.MODEL and entry.id == 2)  # the one that it began with
            or (entry.kind is Kind.WITHDRAW and "rows" not in details)
            or (
                entry.kind is Kind.SETTING
                and not details.keys() & {*_SETTINGS, "hunt", "trusts_imported"}
            )
        )
        if not is_own:
            yield entry


def _deed(ledger: Ledger, entry: Entry, words: str) -> Deed:
    taker, stands = ledger.turns.taken_back_by(entry.id), entry.id not in ledger.undone
    fixed = _fixed(ledger, entry)
    stands = stands or entry.kind is Kind.WITHDRAW
    return Deed(
        entry.id,
        entry.time,
        entry.origin.author,
        words,
        stands,
        taker.id if taker else None,
        taker is not None and len(subjects_of(taker)) == 1,
        fixed,
    )


def _fixed(ledger: Ledger, entry: Entry) -> str | None:
    if entry.kind in _FOR_GOOD and "audit" not in entry.details:
        return _FOR_GOOD[entry.kind][1]
    is_turn = entry.target is not None and entry.id not in ledger.undone
    if is_turn and ledger.turns.last_turn(entry.target or 0) is not entry:
        return "Its author has changed their mind since."
    return None


class _Words:
    def __init__(self, ledger: Ledger, visible: Visible) -> None:
        self._entries, self._visible = ledger.entries, visible
        self._hidden, self._noun = {*visible.hidden.rows}, ledger.labels.noun
        self._names: dict[int, str] = {}  # also of the classes that are gone
        for details in (one.details for one in ledger.entries.values()):
            self._names |= {new[0]: new[1] for new in details.get("new", ())}
            if {"class", "name"} <= details.keys():
                self._names[details["class"]] = details["name"]
        self._names |= ledger.labels.classes.names

    def of(self, entry: Entry) -> str:
        details, subjects = entry.details, subjects_of(entry)
        if len(subjects) == 1 and "labels_of" not in details:
            verb = {Kind.UNDO: "undoing", Kind.REDO: "redoing"}.get(entry.kind, "taking back")
            return f"{verb}: {self.of(self._entries[subjects[0]])}"
        if entry.kind is Kind.LABEL and self._tells_hidden(entry):
            return "labeling what you are yet to judge blindly"
        if entry.kind in UNDOABLE or "audit" in details:
            return in_words(entry, self._names, self._visible.dataset.ids, self._noun)
        if entry.kind is Kind.MODEL:
            return f"choosing the model {details.get('name', 'default')}"
        return _FOR_GOOD[entry.kind][0] if entry.kind in _FOR_GOOD else self._of_setting(entry)

    def _tells_hidden(self, entry: Entry) -> bool:
        rows = [row for _, rows in entry.details["labels"] for row in rows]
        return not self._hidden.isdisjoint(rows) or max(rows) >= len(self._visible.dataset)

    def _of_setting(self, entry: Entry) -> str:
        name = next(iter(entry.details), "")
        value = entry.details.get(name, {})
        if name == "hunt":
            verb = "ending the hunt" if value.get("ended") else "hunting"
            return f"{verb} for “{self._names.get(value['class'])}”"
        if name == "trusts_imported":
            return f"{'' if value else 'no longer '}trusting the imported labels"
        return _SETTINGS.get(name, "an action that was lost").format(value)
