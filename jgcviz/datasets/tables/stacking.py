"""Stack tables that have the same columns, unless they are views of the same samples."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np
import pyarrow as pa

from jgcviz.datasets.cells import free_name, listed, strings_of
from jgcviz.datasets.files import File
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.identity import (
    find_id_column,
    find_label_columns,
    is_export,
    is_saved_index,
)
from jgcviz.datasets.tables.planning import holds_image_paths, picture_files
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError
from jgcviz.schema import Role
from jgcviz.written import stacked_columns

_NUMBERED: Final = re.compile(r"\D{0,10}\d+")  # as column1, 0 or f_12, which tell nothing
_PIECE: Final = re.compile(
    r"(?<![a-z])(train|test|val|dev(?![a-z])|part|shard|chunk|batch|split)|\d-of-\d", re.I
)
_CHOICE: Final = (
    "--combine rows makes them more samples, and --combine columns views of the same ones."
)


def kind_of(table: Table, options: ReadOptions) -> frozenset[str]:
    """The same for tables that may be stacked. A split may lack the labels, and RIS any field."""
    if {Role.FILE, Role.TEXT} & {*table.roles.values()}:
        return frozenset(
            name for name, role in table.roles.items() if role in (Role.FILE, Role.TEXT)
        )
    labels = find_label_columns(table, table.names, options)
    return frozenset(
        name for name in table.names if name not in labels and not is_saved_index(name)
    )


def are_more_samples(tables: Sequence[Table], options: ReadOptions) -> bool:
    first, titles = tables[0], listed(table.title for table in tables)
    if options.combine or Role.FILE in first.roles.values():
        return options.combine != "columns"
    id_column = find_id_column(first, options)
    features = kind_of(first, options) - {id_column}
    if not features or is_export(first):
        return False
    ids = (
        [set(table.texts(id_column)) for table in tables]
        if id_column in kind_of(first, options)
        else []
    )
    overlap = len(set().union(*ids)) < sum(map(len, ids))
    if (ids and not overlap) or all(_PIECE.search(table.title) for table in tables):
        return True
    if all(map(_NUMBERED.fullmatch, features)) or (
        overlap and _labels_agree(tables, id_column, options)
    ):
        first.notes.append(f"{titles} have the same columns, and are taken for views. {_CHOICE}")
        return False
    if overlap:
        raise InputError(f"{titles} have the same columns and share ids. {_CHOICE}")
    return True


def _labels_agree(tables: Sequence[Table], id_column: str | None, options: ReadOptions) -> bool:
    names = find_label_columns(tables[0], tables[0].names, options)[:1]
    if not names or not all(names[0] in table.columns for table in tables):
        return False
    pairs = {
        pair
        for one in tables
        for pair in zip(one.texts(id_column or ""), one.texts(names[0]), strict=True)
    }
    return len(pairs) == len(dict(pairs)) and any(label for _, label in pairs)


def stacked(tables: Sequence[Table], options: ReadOptions, title: str | None = None) -> Table:
    """Files' names gain their source's, and so do ids that repeat from one source to another."""
    first, sizes = tables[0], [len(table) for table in tables]
    if len(tables) == 1:
        return first
    names = dict.fromkeys(name for table in tables for name in table.names)
    columns = {
        name: _joined([table.columns.get(name, pa.nulls(len(table))) for table in tables])
        for name in names
    }
    written = stacked_columns([table.as_written() for table in tables], sizes)
    titles: dict[str, None] = {}
    for table in tables:
        titles[free_name(table.title, titles)] = None
    origins = np.repeat(list(titles), sizes).tolist()
    title = title or f"{first.title} and {len(tables) - 1:,} more"
    notes = [note for table in tables for note in table.notes]
    notes.append(f"{listed(titles)} are more samples of one kind (--combine).")
    if (name := find_id_column(first.without(first.empty), options)) is not None:
        own = [set(table.texts(name)) - {""} for table in tables if name in table.columns]
        if first.roles.get(name) == Role.FILE or len(set().union(*own)) < sum(map(len, own)):
            cells = zip(origins, strings_of(columns[name]).to_pylist(), strict=True)
            columns[name] = pa.array([cell and f"{origin}/{cell}" for origin, cell in cells])
            written[name] = columns[name]
            notes.append(f"{title}: each id begins with the name of its source.")
    source = free_name("source", columns)
    index = [label for table in tables for label in table.index or ()]
    starts = np.cumsum([0, *sizes])
    return replace(
        first,
        title=title,
        columns=columns | {source: pa.array(origins)},
        written=written,
        index=index if len(set(index)) == sum(sizes) else None,
        rows=np.array(
            [
                f"{row} of {table.title}"
                for table in tables
                for row in (range(len(table)) if table.rows is None else table.rows)
            ],
            object,
        ),
        notes=notes,
        roles={name: role for table in tables for name, role in table.roles.items()}
        | {source: Role.SHOWN},
        pictures=_pictures(tables, options),
        empty=[
            start + row for start, table in zip(starts, tables, strict=False) for row in table.empty
        ],
    )


def _pictures(tables: Sequence[Table], options: ReadOptions) -> dict[str, list[File | None]]:
    """Paths start from each table's own folder."""
    names = {name for table in tables for name in table.pictures}
    names |= {name for name in tables[0].names if holds_image_paths(tables[0], name)}
    return {
        name: [file for table in tables for file in picture_files(table, name, options)]
        for name in names
    }


def _joined(pieces: list[pa.Array]) -> pa.Array:
    try:
        tables = [pa.table([piece], ["cells"]) for piece in pieces]
        return pa.concat_tables(tables, promote_options="permissive")["cells"].combine_chunks()
    except pa.ArrowException:
        return pa.concat_arrays([strings_of(piece) for piece in pieces])
