"""What adding a batch will do to a project, worked out before anything is changed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.core.intake.known_rows import (
    NEW,
    are_files,
    free_ids,
    has_row_numbers,
    known_rows,
    namesake_notes,
)
from jgcviz.datasets.additions import options_like
from jgcviz.datasets.cells import listed, strings_of
from jgcviz.datasets.class_names import spelling_key, spelling_notes
from jgcviz.datasets.joining import Placed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.schema import Dataset, Role
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Kind
from jgcviz.tags import Tags, names_in
from jgcviz.tags import renamed as renamed_tags
from jgcviz.words import counted


@dataclass(frozen=True)
class Addition:
    """Printed, it says what the batch brings."""

    new: int  # samples
    known: int  # samples, which are passed over
    labels: int  # of the new samples
    new_classes: list[str]
    notes: list[str]
    by_content: bool  # whether known samples were told without ids
    weak: int = 0  # labels in the new samples' weak columns

    def __str__(self) -> str:
        classes = f" New classes: {listed(self.new_classes, 10)}." * bool(self.new_classes)
        known = f" {self.known:,} known and passed over." * bool(self.known)
        weak = f" and {counted(self.weak, 'weak label')}" * bool(self.weak)
        head = f"{counted(self.new, 'new sample')}, with {counted(self.labels, 'label')}{weak}."
        return " ".join([head + known + classes, *self.notes])


def options_for(known: Dataset, labels: Labels, given: dict[str, Any]) -> ReadOptions:
    known.require_no_waiting("Add more")
    return replace(options_like(known, given), classes=(*labels.classes.by_name, *known.classes))


def planned(known: Dataset, labels: Labels, new: Dataset) -> tuple[Dataset, Addition]:
    """``new`` is in the project's terms. The batch to store has only its new samples."""
    rows, notes = known_rows(known, new), list[str]()
    kept = np.flatnonzero(rows == NEW)
    limits.SAMPLES.check(len(known) + len(kept), "With these, the project")
    given = respelled(new.labels, labels, notes)
    truth = _respelled(new.truth, {name: name for name in known.classes}, notes, known.has_tags)
    weak = {name: _weak_cells(new.columns[name], labels, notes) for name in new.weak}
    for name in (name for name in known.weak if name not in new.weak):
        notes.append(f"The new samples lack the column {name!r}, so it gives them no weak labels.")
    batch = _only(replace(new, labels=given, truth=truth, columns=new.columns | weak), kept)
    if (ids := free_ids(known, new, kept)) != batch.ids and are_files(new):
        notes.append(f"Some of their names are taken, so their ids are like {ids[0]!r}.")
        batch = _with_id_column(batch, ids)
    batch = _with_untaken_labels_apart(known, batch)
    now = labels.texts() if given else []
    if differing := sum(
        name is not None and not _is_same(name, now[row], known.has_tags)
        for row, name in zip(rows.tolist(), given or (), strict=False)
        if row != NEW
    ):
        subject = counted(differing, "label", "labels")
        notes.append(f"Not taken: {subject} that known samples have in the files, but not here.")
    notes += namesake_notes(known, new, kept)
    by_content = has_row_numbers(known) and len(kept) < len(new)
    if by_content:
        notes.append("With no ids, rows are known by their content. --keep-repeats adds them all.")
        if len(kept) and 0 < (absent := len(known) - len(new) + len(kept)) < len(known) / 2:
            notes.append(
                f"It lacks {absent:,} of the project's. A row that was edited counts as new."
            )
    names = [name for name in batch.labels or () if name is not None]
    guessed = [name for one in batch.weak for name in batch.columns[one].drop_null().to_pylist()]
    said = names_in([*names, *guessed]) if known.has_tags else dict.fromkeys([*names, *guessed])
    classes = [one for one in said if one not in labels.classes.by_name]
    notes += spelling_notes(classes)
    addition = Addition(
        len(kept), len(new) - len(kept), len(names), classes, notes, by_content, len(guessed)
    )
    return replace(batch, ids=ids), addition


def _is_same(label: str, known: str | None, are_tags: bool) -> bool:
    if are_tags and known:
        return set(Tags.parse(label).given) == set(Tags.parse(known).given)
    return label == known


def _weak_cells(column: pa.Array, labels: Labels, notes: list[str]) -> pa.Array:
    """A class that was deleted, such as a model's "unsure", does not come back with them."""
    cells = respelled(column.to_pylist(), labels, notes) or []
    entries = list(labels.entries.values())
    gone = {entry.details["class"] for entry in entries if entry.kind is Kind.DELETE_CLASS}
    made = (new for entry in entries for new in entry.details.get("new", ()))
    keys = {spelling_key(new[1]) for new in made if new[0] in gone}
    said = names_in(cells) if labels.tags else set(cells)
    unknown = {name for name in said if name and name not in labels.classes.by_name}
    deleted = {name for name in unknown if spelling_key(name) in keys}
    if deleted:
        notes.append(f"Not taken: weak labels of the deleted class {listed(sorted(deleted))}.")
    if labels.tags:
        return pa.array(
            renamed_tags(cells, lambda name: None if name in deleted else name), pa.string()
        )
    return pa.array([None if name in deleted else name for name in cells], pa.string())


def respelled(
    cells: list[str | None] | None, labels: Labels, notes: list[str]
) -> list[str | None] | None:
    """With the classes' names as the project spells them now."""
    return _respelled(cells, _spellings(labels), notes, labels.tags is not None)


def _spellings(labels: Labels) -> dict[str, str]:
    """Each name that a living class has or has had, with its present one."""
    classes, had = labels.classes, []
    for entry in list(labels.entries.values()):
        had += [(new[1], new[0]) for new in entry.details.get("new", ())]
        if entry.kind is Kind.RENAME_CLASS and "name" in entry.details:
            had.append((entry.details["name"], entry.details["class"]))
    former = {name: classes.names.get(classes.resolve(class_id)) for name, class_id in had}
    return {old: new for old, new in former.items() if new} | {one: one for one in classes.by_name}


def _respelled(
    cells: list[str | None] | None, known: dict[str, str], notes: list[str], are_tags: bool
) -> list[str | None] | None:
    """A name that fits two classes stays as it is."""
    alike = defaultdict(set)
    for name, present in known.items():
        alike[spelling_key(name)].add(present)
    changes: dict[str | None, str] = {}
    for name in names_in(cells or ()) if are_tags else filter(None, dict.fromkeys(cells or ())):
        fits = {known[name]} if name in known else alike[spelling_key(name)]
        if len(fits) == 1 and name not in fits:
            [changes[name]] = fits
    if changes:
        notes.append(f"Classes are named as in the project: {_first(changes.items())}.")
    if cells and are_tags:
        return renamed_tags(cells, lambda name: changes.get(name, name))
    return cells and [changes.get(name, name) for name in cells]


def _first(changes: Iterable[tuple[str | None, str]]) -> str:
    said = [f"{old!r} is {new!r}" for old, new in changes]
    return ", ".join(said[:5]) + f" and {len(said) - 5:,} more" * (len(said) > 5)


def _only(dataset: Dataset, rows: Array) -> Dataset:
    placed = Placed(Part("", len(dataset)), rows)

    def cells(column: list[Any] | None) -> Any:
        return column and [column[row] for row in rows]

    return replace(
        dataset,
        ids=cells(dataset.ids),
        views=[*map(placed.view, dataset.views)],
        labels=cells(dataset.labels),
        truth=cells(dataset.truth),
        texts=cells(dataset.texts),
        marks=cells(dataset.marks),
        pictures=placed.pictures(dataset.pictures) if dataset.pictures and len(rows) else None,
        columns={name: placed.column(one) for name, one in dataset.columns.items()},
        written={name: placed.column(one) for name, one in dataset.written.items()},
    )


def _with_untaken_labels_apart(known: Dataset, batch: Dataset) -> Dataset:
    """An export fills the project's ``label`` column in, which must cost none of these cells."""
    role = batch.roles.get("label", Role.LABELS)
    if known.roles.get("label") != Role.LABELS or role == Role.LABELS:
        return batch
    if not any(strings_of(batch.columns["label"]).to_pylist()):
        return batch
    apart = "label (truth)" if role == Role.TRUTH else "label (not taken)"

    def renamed(by_name: dict[str, Any]) -> dict[str, Any]:
        return {apart if name == "label" else name: one for name, one in by_name.items()}

    columns, written, roles = map(renamed, (batch.columns, batch.written, batch.roles))
    return replace(batch, columns=columns, written=written, roles=roles)


def _with_id_column(batch: Dataset, ids: list[str]) -> Dataset:
    names = {part.get("id_column") for part in batch.reading.get("parts", ())}
    cells = {name: pa.array(ids) for name in batch.columns if name in names}
    return replace(batch, columns=batch.columns | cells, written=batch.written | cells)
