"""Who did what, and taking any of it back."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral

from jgcviz.core.labeling.action_words import in_words
from jgcviz.core.quality import spot_checks
from jgcviz.core.workspace import Workspace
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
_TRUSTED = {"trusts_imported": "the imported labels", "trusts_annotators": "the annotators' labels"}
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
    restores: bool  # whether to take it back is to restore others
    fixed: str | None  # why it cannot be taken back


def history(
    workspace: Workspace,
    *,
    hidden: Collection[int] = (),
    author: str | None = None,
    before: int | None = None,
    count: int | None = None,
) -> list[Deed]:
    """The newest first. It does not tell the labels of the ``hidden`` rows."""
    with (book := workspace.book).lock:
        ledger, words = book.ledger, _Words(book.ledger, workspace.dataset.ids, hidden)
        entries = (
            one
            for one in _deeds(ledger)
            if author in (None, one.origin.author) and (before is None or one.id < before)
        )
        return [_deed(ledger, one, words.of(one)) for one in islice(entries, count)]


def authors(book: LabelBook) -> list[str]:
    with book.lock:
        return sorted({one.origin.author for one in _deeds(book.ledger)})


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
    return (one for one in reversed(ledger.entries.values()) if _is_deed(ledger, one))


def _is_deed(ledger: Ledger, entry: Entry) -> bool:
    match entry.kind:
        case Kind.START | Kind.FILL:
            return False
        case Kind.MODEL:
            return entry.id > 2  # the project began with that one
        case Kind.WITHDRAW:
            return "rows" in entry.details
        case Kind.SETTING:
            return not entry.details.keys().isdisjoint({*_SETTINGS, *_TRUSTED, "hunt"})
    subjects = [ledger.entries[one] for one in subjects_of(entry)]
    return not subjects or any(_is_deed(ledger, one) for one in subjects)


def _deed(ledger: Ledger, entry: Entry, words: str) -> Deed:
    taker = ledger.turns.taken_back_by(entry.id)
    return Deed(
        id=entry.id,
        time=entry.time,
        author=entry.origin.author,
        action=words,
        stands=entry.id not in ledger.undone or entry.kind is Kind.WITHDRAW,
        taken_back_by=taker.id if taker else None,
        restorable=taker is not None and len(subjects_of(taker)) == 1,
        restores=_has_removed(ledger, entry),
        fixed=_fixed(ledger, entry),
    )


def _has_removed(ledger: Ledger, entry: Entry) -> bool:
    """Whether it reversed some work. The undo of such an entry has brought that back."""
    if not (subjects := subjects_of(entry)):
        return False
    return _has_removed(ledger, ledger.entries[subjects[0]]) == (entry.kind is Kind.REDO)


def _fixed(ledger: Ledger, entry: Entry) -> str | None:
    if entry.kind in _FOR_GOOD and "audit" not in entry.details:
        return _FOR_GOOD[entry.kind][1]
    added = entry.details.get("new", ()) if entry.kind is Kind.ADD_CLASS else ()
    if "split" not in entry.details and any(ledger.is_used(new[0]) for new in added):
        return f"Labels use that {ledger.labels.noun}. Delete it instead."
    is_turn = entry.target is not None and entry.id not in ledger.undone
    if is_turn and ledger.turns.last_turn(entry.target or 0) is not entry:
        return "Its author has changed their mind since."
    return None


class _Words:
    def __init__(self, ledger: Ledger, ids: list[str], hidden: Collection[int]) -> None:
        self._entries, self._ids = ledger.entries, ids
        self._hidden, self._noun = {*hidden}, ledger.labels.noun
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
            turned = self.of(self._entries[subjects[0]])
            if verb != "redoing" and turned.startswith(("taking back", "undoing:")):
                return "restoring" + turned.removeprefix("taking back").removeprefix("undoing")
            return f"{verb}: {turned}"
        if entry.kind is Kind.LABEL and self._tells_hidden(entry):
            return "labeling what you are yet to judge blindly"
        if entry.kind in UNDOABLE or "audit" in details:
            return in_words(entry, self._names, self._ids, self._noun)
        if entry.kind is Kind.MODEL:
            return f"choosing the model {details.get('name', 'default')}"
        return _FOR_GOOD[entry.kind][0] if entry.kind in _FOR_GOOD else self._of_setting(entry)

    def _tells_hidden(self, entry: Entry) -> bool:
        return any(not self._hidden.isdisjoint(rows) for _, rows in entry.details["labels"])

    def _of_setting(self, entry: Entry) -> str:
        name = next(iter(entry.details), "")
        value = entry.details.get(name, {})
        if name == "hunt":
            verb = "ending the hunt" if value.get("ended") else "hunting"
            return f"{verb} for “{self._names.get(value['class'])}”"
        if name in _TRUSTED:
            return f"{'' if value else 'no longer '}trusting {_TRUSTED[name]}"
        return _SETTINGS.get(name, "an action that was lost").format(value)
