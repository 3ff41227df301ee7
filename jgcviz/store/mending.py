"""Close the gaps that lost entries leave, so that the others can be replayed."""

from dataclasses import replace
from pathlib import Path

from jgcviz.store.dataset_files import DESCRIPTION, read_description
from jgcviz.store.log import BATCH_KINDS, Entry, Kind, Origin
from jgcviz.store.stacking import kind_of


def mended(
    found: dict[int, Entry], last: int, project: Path, batches: Path
) -> tuple[list[Entry], list[int]]:
    """An entry for each id up to ``last``, and the ids of those that only stand in.

    What follows from a lost entry is lost with it, but labels of a lost class get a new one.
    """
    entries, lost, classes = list[Entry](), list[int](), set[int]()
    stored = [read_description(batches / name) for name in _batch_names(batches)]
    claimed = {one.details.get("batch") for one in found.values() if one.kind in BATCH_KINDS}
    rows, batch, kept = read_description(project)["samples"], 0, set[int]()
    for number in range(1, last + 1):
        entry = found.get(number)
        if entry is None or not _can_follow(entry, kept, rows, stored[batch:]):
            lost.append(number)
            entry = Entry(Kind.START if number == 1 else Kind.SETTING, Origin(), id=number)
            if number > 1 and batch < len(stored) and (name := str(batch + 2)) not in claimed:
                kind = kind_of(stored[batch]["reading"])
                entry = replace(entry, kind=kind, details={"batch": name})
        else:
            kept.add(number)
        if entry.kind in BATCH_KINDS:
            rows += stored[batch]["samples"] * (entry.kind is Kind.ADD)
            batch += 1
        classes |= {new[0] for new in entry.details.get("new", ())}
        unknown = sorted({one for one, _ in entry.details.get("labels", ()) if one >= 0} - classes)
        if unknown:
            new = [(one, f"recovered class {one + 1}", one) for one in unknown]
            entry = replace(
                entry, details=entry.details | {"new": [*entry.details.get("new", ()), *new]}
            )
            classes.update(unknown)
        entries.append(entry)
    return entries, lost


def _batch_names(batches: Path) -> list[str]:
    names: list[str] = []
    while (batches / (name := str(len(names) + 2)) / DESCRIPTION).is_file():
        names.append(name)
    return names


def _can_follow(entry: Entry, kept: set[int], rows: int, batches: list[dict[str, int]]) -> bool:
    if entry.kind in BATCH_KINDS:
        return bool(batches)
    earlier = {entry.target, entry.details.get("audit")} - {None}
    named = (row for _, some in entry.details.get("labels", ()) for row in some)
    if "labels" in entry.details and entry.details.get("audit") not in kept:
        entry.details.pop("audit", None)  # an answer is a label also without its audit
        earlier = set()
    return earlier <= kept and max(named, default=0) < rows
