"""Find the table in a grid of text: below a title, with or without a header, above a total."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.datasets import roles
from jgcviz.datasets.cells import NO_NUMBER, unprotected
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.numbers import looks_numeric
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

HEAD_ROWS: Final = 60  # that the layout is judged by
_TOTAL: Final = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt):?", re.IGNORECASE)


def grid_of_rows(rows: Sequence[Sequence[str]]) -> pa.Table:
    columns = zip_longest(*rows, fillvalue="")
    return pa.table({str(at): pa.array(cells, pa.string()) for at, cells in enumerate(columns)})


def table_of_grid(title: str, grid: pa.Table, options: ReadOptions, notes: list[str]) -> Table:
    """The grid's rows are the file's, so that messages can name them."""
    limits.SAMPLES.check(grid.num_rows - 1, title)
    grid, rows = _filled(title, grid)
    head = _cells(grid, rows[:HEAD_ROWS])
    numeric = _numeric_columns(head)
    start = _first_row(head, numeric)
    if start:
        notes.append(f"{title}: the table starts in row {rows[start] + 1}; text above is skipped.")
        grid, rows = _filled(title, grid, rows[start])
        head = _cells(grid, rows[:HEAD_ROWS])
        numeric = _numeric_columns(head)
    has_header = options.header
    if has_header is None:
        has_header = _is_header(head, numeric, options)
        notes += _header_notes(title, head[0], has_header)
    names = [f"column{at + 1}" for at in range(grid.num_columns)]
    if has_header:
        names = [unprotected(name).strip() or f"Unnamed: {at}" for at, name in enumerate(head[0])]
    body = rows[int(has_header) :]
    if len(names) == 1:  # an empty line is an empty cell, and labels may well end with some
        end = grid.num_rows if roles.names_labels(names[0]) else rows[-1] + 1
        body = np.arange(rows[0] + has_header, end)
    elif len(body) > 1 and _is_total(_cells(grid, body[-1:])[0], head[:-1]):
        notes.append(f"{title}: row {body[-1] + 1} holds totals, and is skipped.")
        body = body[:-1]
    frame = grid.take(body).to_pandas(types_mapper=pd.ArrowDtype).set_axis(names, axis="columns")
    return Table(
        title, frame, rows=body + 1, notes=notes, decimal=options.decimal, has_header=has_header
    )


def _filled(title: str, grid: pa.Table, start: int = 0) -> tuple[pa.Table, Array]:
    """The columns, and the positions of the rows, that hold anything from ``start`` on."""
    rows, columns = np.zeros(grid.num_rows - start, bool), []
    for at, column in enumerate(grid.slice(start).columns):
        filled = pc.not_equal(pc.utf8_trim_whitespace(column), "").to_numpy()
        rows |= filled
        if filled.any():
            columns.append(at)
    if not columns:
        raise InputError(f"{title} is empty.")
    return grid.select(columns), np.flatnonzero(rows) + start


def _cells(grid: pa.Table, rows: Array) -> list[list[str]]:
    columns = (column.to_pylist() for column in grid.take(rows).columns)
    return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]


def _is_word(cell: str) -> bool:
    return cell.lower().lstrip("+-") not in (*NO_NUMBER, "inf") and not looks_numeric(cell)


def _numeric_columns(head: list[list[str]]) -> list[int]:
    columns = zip(*head[max(len(head) // 2, len(head) - 10) :], strict=True)
    return [
        at
        for at, cells in enumerate(columns)
        if sum(map(looks_numeric, cells)) >= max(1, sum(map(_is_word, cells)))
    ]


def _first_row(head: list[list[str]], numeric: list[int]) -> int:
    """The fullest row above the numbers, or else the first with numbers."""
    width = len(head[0])
    counts: list[int] = []
    for row in head:
        count = width if width > 1 and all(row[1:]) else sum(map(bool, row))  # an index has no name
        has_numbers = any(looks_numeric(row[at]) for at in numeric)
        if count == width or (has_numbers and (2 * count > width or not any(map(_is_word, row)))):
            if not has_numbers or 2 * max(counts, default=0) <= width:
                return len(counts)
            break
        counts.append(count)
    return counts.index(max(counts))


def _is_header(head: list[list[str]], numeric: list[int], options: ReadOptions) -> bool:
    first, below = head[0], head[1:]
    if not below:
        return not any(map(looks_numeric, first))
    if any(_is_word(first[at]) for at in numeric):
        return True
    counter = first[not first[0] :]
    if len(first) > 1 and counter == [str(at) for at in range(len(counter))]:  # as pandas writes
        return True
    recurring = {name for at, name in enumerate(first) if any(row[at] == name for row in below)}
    named = {*options.label_columns, options.id_column, options.text_column, options.image_column}
    for name in set(first) - recurring:
        if name in named or roles.names_labels(name) or roles.names_ids(name):
            return True
        if roles.may_name_ids(name):
            return True
    if not first[0] and all(row[0] for row in below) and len(set(first)) == len(first) > 1:
        return 0 not in numeric or [row[0] for row in below[:2]] in (["0", "1"], ["1", "2"])
    return not any(looks_numeric(first[at]) for at in numeric) and not recurring - {""}


def _header_notes(title: str, first: list[str], has_header: bool) -> list[str]:
    if not has_header:
        return [
            f"{title} has no header, so its columns are column1 to column{len(first)} "
            "(--header takes the first row for names)."
        ]
    if any(map(looks_numeric, first)):
        return [f"{title}: the first row names the columns (--no-header makes it a sample)."]
    return []


def _is_total(row: list[str], above: list[list[str]]) -> bool:
    first, *rest = filter(None, row)
    recurs = any(other[row.index(first)] == first for other in above)
    return bool(_TOTAL.fullmatch(first)) and not recurs and all(map(looks_numeric, rest))
