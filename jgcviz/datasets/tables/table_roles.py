"""Sort a table's columns into ids, labels, features and details."""

import re
from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.datasets import roles
from jgcviz.datasets.cells import listed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.datasets.tables.table import Table
from jgcviz.schema import View

_SOURCES: Final = {"human", "model", "none"}
_SAVED_INDEX: Final = re.compile(r"\s*|Unnamed: \d+(\.\d+)?")


def part_of_table(table: Table, view_name: str, options: ReadOptions) -> Part:
    # Features beside a column that says "human" or "model" are data, not an export.
    if is_export(table) and (len(table.names) == 3 or {"confidence", "margin"} & {*table.names}):
        return part_of_export(table)
    id_column = find_id_column(table, options)
    ids, from_index = table_ids(table, id_column)
    indexes = [name for name in table.names if _SAVED_INDEX.fullmatch(name) and name != id_column]
    rest = [name for name in table.names if name != id_column and name not in indexes]
    labels = find_label_columns(table, rest, options)
    features, details = _features_and_details(table, [name for name in rest if name not in labels])
    notes = list(table.notes)
    if id_column is not None:
        notes.append(f"{table.title}: the ids are the column {id_column!r}.")
    if indexes:
        notes.append(f"{table.title}: a column with no name, such as a row index, is no feature.")
    if details:
        notes.append(f"{table.title}: shown but not used as features: {listed(details, 20)}.")
    views = []
    if features:
        views = [View(view_name, np.column_stack(list(features.values())), None, tuple(features))]
    guesses = [
        name
        for name, cells in details.items()
        if roles.look_like_classes(cells) and not roles.may_name_ids(name)
    ]
    return Part(
        table.title,
        len(table.frame),
        ids,
        ids_from_index=from_index,
        views=views,
        label_columns={name: table.texts(name) for name in labels},
        details=details,
        label_guess=guesses[0] if len(guesses) == 1 else None,
        notes=notes,
        reading={"id_column": id_column},
    )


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


def find_id_column(table: Table, options: ReadOptions) -> str | None:
    if options.id_column in table.names:
        return options.id_column
    names = [name for name in table.names if name not in options.label_columns]
    for name in filter(roles.names_ids, names):
        return name
    for name in filter(roles.may_name_ids, names):
        if roles.all_differ(cells := table.texts(name)) and not roles.has_fractions(cells):
            return name
    return None


def table_ids(table: Table, id_column: str | None) -> tuple[list[str] | None, bool]:
    """The ids, and whether they come from a row index."""
    if id_column is not None:
        return table.texts(id_column), False
    if table.names and _SAVED_INDEX.fullmatch(first := table.names[0]):
        saved = table.texts(first)
        if roles.all_differ(saved):
            return saved, True
    return table.index, table.index is not None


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


def _features_and_details(
    table: Table, names: list[str]
) -> tuple[dict[str, Array], dict[str, list[str]]]:
    features, details = {}, {}
    for name in names:
        identifies = roles.names_ids(name) or roles.may_name_ids(name)
        identifies = identifies and not roles.has_fractions(table.texts(name))
        numbers = None if identifies else table.numbers(name)
        if numbers is None or np.isnan(numbers).all():
            details[name] = table.texts(name)
        else:
            features[name] = numbers
    return features, details
