"""Sort a table's columns into ids, labels, features and details."""

import re
from dataclasses import asdict
from typing import Any, Final

from jgcviz.datasets import roles
from jgcviz.datasets.cells import listed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.datasets.tables.encoding import look_like_dates
from jgcviz.datasets.tables.numbers import looks_numeric
from jgcviz.datasets.tables.plan import Plan, earlier_plan
from jgcviz.datasets.tables.planning import SURVEYED_ROWS, guess_plan, guessed_classes, matching
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.table_views import make_views
from jgcviz.errors import InputError
from jgcviz.progress import Progress, silent

_SOURCES: Final = {"human", "model", "none"}
_SAVED_INDEX: Final = re.compile(r"\s*|Unnamed: \d+(\.\d+)?")


def part_of_table(
    table: Table, view_name: str, options: ReadOptions, progress: Progress = silent
) -> Part:
    if not len(table.frame):
        raise InputError(f"{table.title} has no samples.")
    # Features beside a column that says "human" or "model" are data, not an export.
    others = [name for name in table.names if not name.startswith("probability:")]
    if is_export(table) and (len(others) == 3 or {"confidence", "margin"} & {*others}):
        return part_of_export(table)
    plan = earlier_plan(table, view_name, options)
    taken = {*_asked_for(table, options), *(plan.needed if plan else ())} - {plan and plan.images}
    id_column = find_id_column(table, options, frozenset(taken))
    ids, from_index = table_ids(table, id_column)
    indexes = [n for n in table.names if _SAVED_INDEX.fullmatch(n) and n not in {id_column, *taken}]
    rest = [name for name in table.names if name != id_column and name not in indexes]
    free = [name for name in rest if name not in taken or name in options.label_columns]
    labels = find_label_columns(table, free, options)
    labels = labels or _closing_classes(table, free, options)
    rest = [name for name in rest if name not in labels]
    has_classes = bool(labels) or (options.labels is not None and options.truth is not None)
    plan = plan or guess_plan(table, rest, view_name, options, has_classes=has_classes)
    made = make_views(table, plan, options, progress)
    used = {*plan.needed, *plan.vectors, plan.text} - {plan.images}
    # Features that a person could not read off a view are kept as they were written, too.
    shown = {*plan.categories, *plan.dates, *plan.groups.get(plan.side or "", ())}
    details = {name: table.texts(name) for name in rest if name not in used - shown}
    ignored = matching([*labels, *details], options.ignore)
    unused = [name for name in details if name not in {*ignored, *used, plan.images}]
    return Part(
        table.title,
        len(table.frame),
        ids,
        ids_from_index=from_index,
        views=made.views,
        label_columns={
            name: table.texts(name)
            for name in labels
            if name not in ignored or name in options.label_columns
        },
        details=details,
        label_guess=guessed_classes({name: details[name] for name in unused}),
        pictures=made.pictures,
        texts=made.texts,
        notes=[*table.notes, *_notes(table.title, id_column, indexes, unused), *made.notes],
        reading=_reading(table, id_column, plan, options),
    )


def _asked_for(table: Table, options: ReadOptions) -> set[str]:
    """The columns that the options name in full as features, whatever their names suggest."""
    named = set(options.patterns_of_views)
    return {name for name in table.names if name in named or name == options.text_column}


def _closing_classes(table: Table, names: list[str], options: ReadOptions) -> list[str]:
    """With no header, a last column of few whole numbers after measurements holds the classes."""
    if table.has_header or len(names) < 2 or names[-1] != table.names[-1]:
        return []
    if not roles.look_like_classes(table.texts(names[-1])):
        return []
    measured = sum(roles.has_fractions(table.texts(n, SURVEYED_ROWS)) for n in names[:-1][:100])
    return names[-1:] if 2 * measured > len(names[:-1][:100]) else []


def _notes(title: str, id_column: str | None, indexes: list[str], unused: list[str]) -> list[str]:
    notes = []
    if id_column is not None:
        notes.append(f"{title}: the ids are the column {id_column!r} (--id-column).")
    if indexes:
        notes.append(f"{title}: a column with no name, such as a row index, is no feature.")
    if unused:
        notes.append(
            f"{title}: shown but not used as features: {listed(unused, 20)} (--view takes them in)."
        )
    return notes


def _reading(
    table: Table, id_column: str | None, plan: Plan, options: ReadOptions
) -> dict[str, Any]:
    patterns = [*options.patterns_of_views, *options.ignore]
    return {
        "id_column": id_column,
        "text_column": plan.text,
        "image_column": plan.images,
        "sheet": table.sheet,
        "matched": [pattern for pattern in patterns if matching(table.names, [pattern])],
        "plan": asdict(plan),
    }


def is_export(table: Table) -> bool:
    """Also one that has been edited since, or has lost its scores."""
    names = set(table.names)
    if not {"id", "label", "source"} <= names:
        return False
    return {"confidence", "margin"} <= names or set(table.texts("source")) <= _SOURCES


def part_of_export(table: Table) -> Part:
    """Only what a person labeled: a prediction never becomes a label, nor a score a feature."""
    cells = zip(table.texts("label"), table.texts("source"), strict=True)
    human = [label if source == "human" else "" for label, source in cells]
    note = f"{table.title} is an export, so only the rows whose source is human give labels."
    return Part(
        table.title,
        len(human),
        table.texts("id"),
        label_columns={"label": human},
        exact_labels=True,
        notes=[*table.notes, note],
    )


def find_id_column(
    table: Table, options: ReadOptions, taken: frozenset[str] = frozenset()
) -> str | None:
    if options.id_column in table.names:
        return options.id_column
    names = [
        name for name in table.names if name not in taken and name not in options.label_columns
    ]
    for name in filter(roles.names_ids, names):
        return name
    if (
        table.index_column in names
        and not _SAVED_INDEX.fullmatch(name := str(table.index_column))
        and roles.all_differ(table.texts(name))
    ):
        return name
    for name in filter(roles.may_name_ids, names):
        if roles.all_differ(cells := table.texts(name)) and not roles.has_fractions(cells):
            return name
    return next((name for name in names if _holds_names(table, name)), None)


def _holds_names(table: Table, name: str) -> bool:
    """Single words that open each row of a table with no header."""
    if table.frame[name].dtype.kind not in "OU":
        return False
    top = table.texts(name, 20)
    opens = not table.has_header and name == table.names[0] and len(table.names) > 1
    if opens and not any(looks_numeric(cell) or " " in cell.strip() for cell in top):
        return roles.all_differ(table.texts(name)) and not look_like_dates(top)
    return False


def table_ids(table: Table, id_column: str | None) -> tuple[list[str] | None, bool]:
    """The ids, and whether they come from a row index."""
    if id_column is not None:
        return table.texts(id_column), False
    if (name := saved_index(table)) is not None and roles.all_differ(saved := table.texts(name)):
        return saved, True
    return table.index, table.index is not None


def saved_index(table: Table) -> str | None:
    """The column with no name in which a row index was saved."""
    if table.names and _SAVED_INDEX.fullmatch(first := table.index_column or table.names[0]):
        return first
    return None


def find_label_columns(table: Table, names: list[str], options: ReadOptions) -> list[str]:
    found = [name for name in names if name in options.label_columns]
    for name in names:
        if name not in found and roles.names_labels(name):
            found.append(name)
    is_coordinate = bool(found) and "x" in map(str.casefold, names)
    for name in filter(roles.may_name_labels, names):
        if name in found or (is_coordinate and name.casefold() == "y"):
            continue
        if not roles.has_fractions(table.texts(name)):
            found.append(name)
    return found
