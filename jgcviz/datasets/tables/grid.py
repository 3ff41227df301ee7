"""Find the table in a grid of text: below a title, with or without a header, above a total."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.datasets import roles
from jgcviz.datasets.cells import NO_NUMBER, unprotected
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.numbers import looks_numeric
from jgcviz.datasets.tables.table import Table, named_columns
from jgcviz.errors import InputError

HEAD_ROWS: Final = 60  # that the layout is judged by
HEAD_COLUMNS: Final = 300
_TOTAL: Final = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_SURVEY: Final = re.compile(
    r'\{"ImportId":.*|Response ID|Duration \(in seconds\)|Open-Ended Response'
)


def grid_of_rows(rows: Sequence[Sequence[str]]) -> list[pa.Array]:
    """A row with no cells at all, as a blank line is, has nulls."""
    return [pa.array(cells, pa.string()) for cells in zip_longest(*rows)]


def table_of_grid(
    title: str, grid: list[pa.Array], options: ReadOptions, notes: list[str]
) -> Table:
    """The grid's rows are the file's, so that messages can name them."""
    cells = pa.chunked_array(grid, pa.string())
    filled = pc.not_equal(pc.ascii_trim_whitespace(cells), "").fill_null(False).to_numpy()
    if not filled.any():
        raise InputError(f"{title} is empty.")
    filled, start = filled.reshape(len(grid), -1), 0
    for _ in range(2):  # without the title, the table may have fewer columns
        rows = np.flatnonzero(filled[:, start:].any(axis=0)) + start
        places = np.flatnonzero(filled[:, start:].any(axis=1)).tolist()
        columns = [grid[at] for at in places]
        head = _cells(columns[:HEAD_COLUMNS], rows[:HEAD_ROWS])
        numeric = _numeric_columns(head)
        if start or not (skipped := _first_row(head, numeric)):
            break
        start = rows[skipped]
        notes.append(f"{title}: the table starts in row {start + 1}; text above is skipped.")
    limits.SAMPLES.check(len(rows) - 1, title)
    usual = options.habits.get("skipped", [])
    is_usual = bool(usual) and head[1 : 1 + len(usual)] == usual
    header_rows = options.header_rows or (1 + len(usual) if is_usual else _survey_header_rows(head))
    has_header = options.header or (True if header_rows else options.header)
    if has_header is None:
        has_header = _is_header(head, numeric, options)
        notes += _header_notes(title, head[0], len(columns), has_header)
    header, body = np.split(rows, [has_header * max(1, header_rows)])
    if has_header:
        names = _names(columns, header)
    else:  # a column keeps the name that it has in the project, whichever others are empty
        earlier = [at for at in options.habits.get("places", ()) if at < len(grid)]
        places = [*dict.fromkeys([*earlier, *places])]
        columns, names = [grid[at] for at in places], [f"column{n + 1}" for n in range(len(places))]
    if len(header) > 1:
        notes.append(f"{title}: the header has {len(header)} rows (--header-rows).")
    if len(names) == 1:  # an empty line is an empty cell, and labels may well end with some
        end = len(grid[0]) if roles.names_labels(names[0]) else rows[-1] + 1
        rows = body = np.arange(header[-1] + 1 if has_header else rows[0], end)
    elif len(body) > 1 and _is_total(columns[:HEAD_COLUMNS], body):
        notes.append(f"{title}: row {body[-1] + 1} holds totals, and is skipped.")
        body = body[:-1]
    if len(names) > 1 and len(body):
        between = np.arange(body[0], body[-1] + 1)
        body = between[columns[0].is_valid().to_numpy(zero_copy_only=False)[between]]
    is_unbroken = len(body) and body[-1] - body[0] + 1 == len(body)
    kept = [one.slice(body[0], len(body)) if is_unbroken else one.take(body) for one in columns]
    return Table(
        title,
        named_columns(title, names, kept),
        rows=body + 1,
        notes=notes,
        empty=np.flatnonzero(~np.isin(body, rows)).tolist(),
        decimal=options.decimal,
        has_header=has_header,
        skipped=head[1 : len(header)],
        places=places,
    )


def _survey_header_rows(head: list[list[str]]) -> int:
    """Qualtrics and SurveyMonkey put rows of questions and codes below the names. Else 0."""
    marked = [at for at, row in enumerate(head[:3]) if at and any(map(_SURVEY.fullmatch, row))]
    if head[1:] and head[0][0] == "Respondent ID" and not head[1][0]:
        return 2
    is_data = any(_SURVEY.fullmatch(cell) for row in head[3:] for cell in row)
    return marked[-1] + 1 if marked and not is_data else 0


def _names(columns: list[pa.Array], header: Array) -> list[str]:
    """A column with no name of its own is a further answer to the question on its left."""
    names, question = [], ""
    for at, column in enumerate(columns):
        name, *below = (unprotected(column[row].as_py() or "").strip() for row in header)
        question = name or question
        names.append(name or (f"{question}: {below[0]}" if any(below[:1]) else f"Unnamed: {at}"))
    return names


def _cells(columns: list[pa.Array], rows: Array) -> list[list[str]]:
    cells = (column.take(rows).to_pylist() for column in columns)
    return [[(cell or "").strip() for cell in row] for row in zip(*cells, strict=True)]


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
    usual = [2 * sum(map(bool, cells)) > len(cells) for cells in zip(*head, strict=True)]
    for row in head:
        count = width if width > 1 and all(row[1:]) else sum(map(bool, row))  # an index has no name
        names_all = all(cell or not is_usual for cell, is_usual in zip(row, usual, strict=True))
        names_roles = 2 * count > width and any(map(roles.names_a_role, row))
        if count > 1 and (names_all or names_roles) and not any(map(looks_numeric, row)):
            return len(counts)  # a header, even if some column has no name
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
    named = {*options.label_columns, options.id_column, *options.text_columns, options.image_column}
    for name in set(first) - recurring:
        if name in named or roles.names_labels(name) or roles.names_ids(name):
            return True
        if roles.may_name_ids(name):
            return True
    if (
        any(roles.word_count(cell) > 3 and not cell.endswith(("?", ")")) for cell in first)
        and not numeric
    ):
        return any(map(roles.names_text, first))  # a sentence is a sample
    if not first[0] and all(row[0] for row in below) and len(set(first)) == len(first) > 1:
        return 0 not in numeric or [row[0] for row in below[:2]] in (["0", "1"], ["1", "2"])
    return not any(looks_numeric(first[at]) for at in numeric) and not recurring - {""}


def _header_notes(title: str, first: list[str], width: int, has_header: bool) -> list[str]:
    if not has_header:
        return [
            f"{title} has no header, so its columns are column1 to column{width} "
            "(--header takes the first row for names)."
        ]
    if any(map(looks_numeric, first)):
        return [f"{title}: the first row names the columns (--no-header makes it a sample)."]
    return []


def _is_total(columns: list[pa.Array], body: Array) -> bool:
    """A last row that is named so, and whose numbers are the sums or the count of those above."""
    [last] = _cells(columns, body[-1:])
    first, *rest = [cell for cell in last if cell] or [""]
    if not _TOTAL.fullmatch(first) or not all(map(looks_numeric, rest)):
        return False
    for column in (column for column, cell in zip(columns, last, strict=True) if cell in rest):
        for mark in ".,":
            with suppress(InputError):
                *above, total = Table("", {"": column.take(body)}, decimal=mark).numbers.required(
                    ""
                )
                if np.isclose(total, [np.nansum(above), len(above)], rtol=1e-3).any():
                    return True
    return not rest
