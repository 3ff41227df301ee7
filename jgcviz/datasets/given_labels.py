"""Labels that come apart from the sources: a file, a mapping, a Series or one value a sample."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jgcviz.datasets import roles
from jgcviz.datasets.cells import NUMBER, cell_text, cell_texts, listed
from jgcviz.datasets.files import File
from jgcviz.datasets.joining import Placed, check_ids, place
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.datasets.tables.annotations import label_cells
from jgcviz.datasets.tables.formats import read_table
from jgcviz.datasets.tables.identity import find_label_columns, is_export, without_predictions
from jgcviz.datasets.tables.table import Table, table_of_frame
from jgcviz.datasets.tables.table_roles import identified, part_of_export
from jgcviz.datasets.tag_cells import several_labels, tags_of_value, written
from jgcviz.datasets.tag_columns import is_indicator, joined_cells
from jgcviz.errors import InputError
from jgcviz.schema import BETWEEN_TEXTS, Role


def place_given(role: str, ids: Sequence[str], options: ReadOptions, notes: list[str]) -> Placed:
    """The option ``role``, "labels" or "truth", as a part with one label column."""
    given = getattr(options, role)
    if isinstance(given, str | PathLike):
        part = _of_file(options.allowed(Path(given)), ids, options, role)
    elif isinstance(given, pd.DataFrame):
        part = _of_table(table_of_frame(f"the {role} frame", given), options, role)
    elif isinstance(given, Mapping | pd.Series):
        part = _of_mapping(role, given, ids, options)
    else:
        part = _of_values(role, given, options)
    counts_rows = part.ids == [str(row) for row in range(part.count)]
    if part.ids_from_index and counts_rows and set(ids) != set(part.ids or ()):
        part = Part(part.title, part.count, label_columns=part.label_columns, texts=part.texts)
    if part.ids is None and part.count != len(ids):
        raise InputError(
            f"There are {len(ids):,} samples but {part.count:,} values in {part.title}. "
            "Give one value a sample, or ids with the classes."
        )
    check_ids(part.title, part.ids or [])
    notes += part.notes
    return place(part, ids, notes)


def require_same_texts(given: Placed, texts: Sequence[str]) -> None:
    """Row numbers are ids only in one order of the rows. A file's own texts show if it is that."""
    own = given.cells(given.part.texts) if given.part.texts else []
    bodies = [text.partition(BETWEEN_TEXTS)[2] for text in texts]  # the data's may have titles
    known = {*texts, *bodies} - {""}
    moved = [
        row
        for row, text in enumerate(own)
        if text in known and text not in (texts[row], bodies[row])
    ]
    if 2 * len(moved) > sum(map(bool, own)):
        raise InputError(
            f"The labels of {given.part.title} would fall on other samples: it has "
            f"{own[moved[0]][:60]!r} where the data has {texts[moved[0]][:60]!r}. "
            "Give the rows in the order that they had, or ids of their own."
        )


def _of_file(path: Path, ids: Sequence[str], options: ReadOptions, role: str) -> Part:
    """The samples decide whether the file's first row is a header, which it alone cannot show."""
    own = ReadOptions(likely_encoding=options.encoding)  # an export is UTF-8, whatever the data is
    table = read_table(File.at(path), replace(own, id_column=options.id_column))
    if not any(roles.names_labels(name) or roles.names_ids(name) for name in table.names):
        if len(table.names) == 1:
            is_wrong = len(table) == len(ids) + (-1 if table.has_header else 1)
        else:
            is_wrong = table.has_header and len(table.names) == 2 and table.names[0] in ids
        if is_wrong:
            table = read_table(File.at(path), replace(own, header=not table.has_header))
    part = _of_table(table, options, role)
    has_texts = "text" in table.columns and len(table) == part.count
    return replace(part, texts=table.texts("text")) if has_texts else part


def _of_table(table: Table, options: ReadOptions, role: str) -> Part:
    table = without_predictions(table)
    if is_export(table):
        return part_of_export(table, options)
    table, id_column, ids, from_index = identified(table, options)
    others = [name for name in table.names if name != id_column]
    found = find_label_columns(table, others, ReadOptions(tags=options.tags))
    by_tag = [name for name in others if name != "text"] if options.tags else []
    if by_tag[1:] and all(is_indicator(table.texts(name)) for name in by_tag):
        notes = [*table.notes, f"{table.title} has a column for each tag: {listed(by_tag)}."]
        labels = {"tags": joined_cells(table, by_tag)}
        return Part(table.title, len(table), ids, from_index, label_columns=labels, notes=notes)
    found.sort(key=lambda name: roles.names_truth(name) != (role == "truth"))
    found.sort(key=lambda name: table.roles.get(name) != Role.LABELS)
    if not found and len(table.names) > 2:
        raise InputError(
            f"It is not clear which column of {table.title} holds the classes: "
            f"{listed(others)}. Name it 'label'."
        )
    if not others:
        raise InputError(f"{table.title} has no column of classes.")
    column = found[0] if found else others[-1]
    if id_column is None and len(others) == 2:
        table, _, ids, from_index = identified(
            table, ReadOptions(id_column=others[others[0] == column])
        )
    labels = {column: label_cells(table, column, ids, options)}
    return Part(table.title, len(table), ids, from_index, label_columns=labels, notes=table.notes)


def _of_mapping(role: str, given: Any, ids: Sequence[str], options: ReadOptions) -> Part:
    keys = cell_texts(given.keys())
    is_series = isinstance(given, pd.Series)
    if not is_series and (unknown := sorted(set(keys) - set(ids))):
        raise InputError(f"{role} names an id that no sample has: {listed(unknown)}.")
    cells = _cells(role, given.tolist() if is_series else given.values(), options)
    return Part(f"the given {role}", len(keys), keys, is_series, label_columns={role: cells})


def _of_values(role: str, given: Any, options: ReadOptions) -> Part:
    are_lists = options.tags and isinstance(given, list | tuple)
    values = np.fromiter(given, object) if are_lists else np.asarray(given, object)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(
            f"{role} must be a column name, a path, a mapping from id to class or one value a "
            f"sample, not {type(given).__name__} of shape {values.shape}."
        )
    return Part(
        f"the given {role}", len(values), label_columns={role: _cells(role, values, options)}
    )


def _cells(role: str, values: Iterable[Any], options: ReadOptions) -> list[str]:
    cells = []
    for value in values:
        if pd.api.types.is_scalar(value):
            cells.append(cell_text(value))
        elif options.tags:
            cells.append(written(tags_of_value(value, f"a sample in {role}")))
        else:
            finding = f"A class in {role} must be text or a number, not {value!r}."
            raise several_labels(finding, options)
    if all(NUMBER.fullmatch(cell) for cell in set(cells) - {""}):
        return cells
    return ["" if cell == "-1" else cell for cell in cells]
