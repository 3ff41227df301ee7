"""What an annotator's answer may change: never the owner's label, or anybody else's work."""

from collections.abc import Mapping
from typing import Any

from jgcviz.core.labeling.action import Outcome
from jgcviz.core.quality import spot_checks
from jgcviz.core.quality.second_opinions import due_to
from jgcviz.errors import Code, InputError
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Origin
from jgcviz.store.tag_sheet import ONE_CLASS, Decisions, contested
from jgcviz.tags import DENIED, GIVEN, Tags
from jgcviz.words import counted


def annotators_marks(
    book: LabelBook, rows_by_name: Mapping[str | None, list[int]], origin: Origin
) -> tuple[dict[str, Any], str | None]:
    """The details of their entry, and what to tell them. Hold the book's lock."""
    ledger, checks = book.ledger, spot_checks.SpotChecks.of(book, origin.author)
    disguised, yielding, checked, dissents = {*checks.rows}, list[int](), list[int](), 0
    for name, rows in rows_by_name.items():
        said = _decisions(name, book.labels)
        for row in rows:
            owners = ledger.owners_decisions(row)
            if row in disguised:
                checked.append(row)
                yielding.append(row)
            elif name is None and ledger.authors_of(row) - {origin.author}:
                raise forbidden("You can clear only a label that nobody else has given.")
            elif name is None and owners:  # a program may have used their name
                yielding.append(row)
            elif owners and (contested(owners, said) or said.keys() <= owners.keys()):
                yielding.append(row)
                dissents += bool(contested(owners, said))
    marks = {"yields": yielding, spot_checks.SETTING: checked}
    details: dict[str, Any] = {mark: rows for mark, rows in marks.items() if rows}
    # The server says what was blind, as the page's word could make up a second opinion.
    if {row for rows in rows_by_name.values() for row in rows} <= {*due_to(book, origin.author)}:
        return details | {"second": True}, None
    keep = counted(dissents, "sample keeps", "samples keep")
    news = f"{keep} the owner's label. Your answer is saved for the owner to review."
    return details, news if dissents else None


def keep_as_flag(
    book: LabelBook, rows_by_name: Mapping[str | None, list[int]], deleted: str, origin: Origin
) -> Outcome:
    """An owner's label would bring a deleted class back. An annotator's must not, nor be lost."""
    rows = [row for rows in rows_by_name.values() for row in rows]
    if len(rows) != 1 or rows[0] in book.labels.remarks.flags:
        subject = counted(len(rows), "sample was", "samples were")
        raise forbidden(f"The owner has deleted “{deleted}” meanwhile, so {subject} not labeled.")
    book.flag(rows[0], f"Labeled “{deleted}”, which had been deleted meanwhile.", origin)
    return {"news": f"The owner has deleted “{deleted}” meanwhile. Your answer is kept as a flag."}


def require_own_flag(book: LabelBook, row: int, origin: Origin) -> None:
    flag = book.labels.remarks.flags.get(row)
    if origin.is_invited and flag and flag.author != origin.author:
        raise forbidden("Somebody else has flagged that sample, so only they can change the note.")


def forbidden(reason: str) -> InputError:
    return InputError(reason, code=Code.FORBIDDEN)


def _decisions(name: str | None, labels: Labels) -> Decisions:
    if name is None:
        return {}
    ids, tags = labels.classes.by_name, Tags.parse(name) if labels.tags else None
    for one in tags.names if tags else [name]:
        if one not in ids:
            raise forbidden(f"There is no {labels.noun} “{one}”, and only the owner can add one.")
    if tags is None:
        return {ONE_CLASS: ids[name]}
    denied = ids if tags.denied is None else tags.denied
    return {ids[one]: DENIED for one in denied} | {ids[one]: GIVEN for one in tags.given}
