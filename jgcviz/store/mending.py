"""Close the gaps that lost entries leave, so that the others can be replayed."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from jgcviz.store import weak
from jgcviz.store.damage import check
from jgcviz.store.dataset_files import read_description
from jgcviz.store.layout import BATCHES, WITHDRAWN, batch_folder
from jgcviz.store.ledger import last_row_named
from jgcviz.store.log import BATCH_KINDS, Entry, Kind, Origin
from jgcviz.store.rescue import sample_count
from jgcviz.store.stacking import kind_of
from jgcviz.store.tag_sheet import classes_in


def mended(found: dict[int, Entry], last: int, project: Path) -> tuple[list[Entry], list[int]]:
    """An entry for each id up to ``last``, and the ids of those that only stand in.

    What follows from a lost entry is lost with it, but labels of a lost class get a new one.
    """
    entries, lost, classes = list[Entry](), list[int](), set[int]()
    claimed = {one.details.get("batch") for one in found.values() if one.kind in BATCH_KINDS}
    rows, batch, kept = _size(project), 0, set[int]()
    withdrawals = _withdrawals(project)
    for number in range(1, last + 1):
        entry = found.get(number)
        if entry is None or not _can_follow(entry, kept, rows):
            lost.append(number)
            entry = Entry(Kind.START if number == 1 else Kind.SETTING, Origin(), id=number)
            name = str(batch + 2)
            if number == 1 and _is_of_tags(project, found):
                entry = replace(entry, details={"tags": True})
            if number in withdrawals:
                entry = replace(entry, kind=Kind.WITHDRAW, details=withdrawals[number])
            elif (
                number > 1 and name not in claimed and (kind := _kind(batch_folder(project, name)))
            ):
                entry = replace(entry, kind=kind, details={"batch": name})
        else:
            kept.add(number)
        if entry.kind in BATCH_KINDS:
            if entry.kind is Kind.ADD:
                rows += _size(batch_folder(project, entry.details["batch"]))
            batch += 1
        elif entry.kind is Kind.WITHDRAW:
            rows = entry.details["rows"]
        classes |= {new[0] for new in entry.details.get("new", ())}
        named = {one for said, _ in entry.details.get("labels", ()) for one in classes_in(said)}
        if unknown := sorted((named | weak.classes_named(entry)) - classes):
            new = [(one, f"recovered class {one + 1}", one) for one in unknown]
            entry = replace(
                entry, details=entry.details | {"new": [*entry.details.get("new", ()), *new]}
            )
            classes.update(unknown)
        entries.append(entry)
    return entries, lost


def _is_of_tags(project: Path, found: dict[int, Entry]) -> bool:
    with suppress(OSError, ValueError, KeyError):
        return bool(read_description(project)["reading"].get("tags"))
    votes = (vote for entry in found.values() for vote in entry.details.get("labels", ()))
    return any(isinstance(answer, dict) for answer, _ in votes)


def _withdrawals(project: Path) -> dict[int, dict[str, Any]]:
    """Without one of these, the labels of the next addition would fall on other samples."""
    found = {}
    for file in project.glob(f"{BATCHES}/*/{WITHDRAWN}"):
        with suppress(OSError, ValueError, TypeError):
            number, details = json.loads(file.read_text("utf-8"))
            found[number] = details
    return found


def _size(folder: Path) -> float:
    """Damage to the data must cost no label, so a size that is unknown has room for all."""
    return sample_count(check(folder, most_zoom_bytes=0)) or float("inf")


def _kind(batch: Path) -> Kind | None:
    with suppress(OSError, ValueError, KeyError):
        return kind_of(read_description(batch)["reading"])
    return None


def _can_follow(entry: Entry, kept: set[int], rows: float) -> bool:
    if entry.kind in BATCH_KINDS:
        return True
    earlier = {entry.target, entry.details.get("audit")} - {None}
    if "labels" in entry.details and entry.details.get("audit") not in kept:
        entry.details.pop("audit", None)  # an answer is a label also without its audit
        earlier = set()
    return earlier <= kept and last_row_named(entry) < rows
