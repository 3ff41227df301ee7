"""Text whose cells are separated by commas, semicolons, tabs, bars or blanks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Final

import pyarrow as pa
from pyarrow import csv as arrow_csv

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.roles import names_ids
from jgcviz.datasets.tables.grid import HEAD_ROWS, grid_of_rows, table_of_grid
from jgcviz.datasets.tables.numbers import looks_numeric
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.text_file import read_text
from jgcviz.errors import InputError

_BLOCK_BYTES: Final = 1 << 24  # a row has to fit in one block
_HEAD_CHARACTERS: Final = 1 << 21
_BLANKS: Final = " "
_SEPARATORS: Final = ("\t", ";", "|", ",", _BLANKS)  # of two that fit, the rarer in cells wins
_NO_SEPARATOR: Final = "\x1f"
_DECLARED: Final = re.compile(r'"?sep=([,;|\t])"?(?=[\r\n])', re.IGNORECASE)  # Excel's first line
_COMMENTS: Final = re.compile(r"(# [^\r\n]*[\r\n]+)+")
_FENCED: Final = re.compile(r"```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)

csv.field_size_limit(max(csv.field_size_limit(), _BLOCK_BYTES))


def read_csv(path: Path, options: ReadOptions) -> Table:
    """Every cell stays text, so that no id or class is taken for a number or a gap."""
    notes: list[str] = []
    text = _without_wrapping(read_text(path, notes))
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text[:_HEAD_CHARACTERS])
    grid = _regular_grid(text, separator)
    if grid is None:
        grid = grid_of_rows(_irregular_rows(path.name, text, separator, notes))
    table = table_of_grid(path.name, grid, options, notes)
    likely = "," if separator == ";" else None
    return replace(table, apostrophes=True, likely_decimal=likely, folder=path.absolute().parent)


def _without_wrapping(text: str) -> str:
    """Drop a Markdown fence, and the mark that numpy.savetxt puts before a header."""
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if comments := _COMMENTS.match(text):
        text = re.sub(r"(?m)^# ", "", comments[0]) + text[comments.end() :]
    return text


def _rows(
    text: str, separator: str, *, spaced: bool = True, strict: bool = False
) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == _BLANKS:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=strict)


def _head(text: str, separator: str, *, spaced: bool = True) -> list[list[str]]:
    rows = _rows(text[:_HEAD_CHARACTERS], separator, spaced=spaced)
    head = list(islice((row for row in rows if "".join(row).strip()), HEAD_ROWS))
    return head[:-1] if len(text) >= _HEAD_CHARACTERS and len(head) > 1 else head


def _usual_width(rows: list[list[str]]) -> int:
    """A title may have any width, so later rows win a tie."""
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""
    heads = {separator: _head(text, separator) for separator in _SEPARATORS}
    fits = {separator: _fit(head, separator) for separator, head in heads.items()}
    with_ids = {one for one, head in heads.items() if head and any(map(names_ids, head[0]))}
    best = max(fits, key=lambda separator: (fits[separator], separator in with_ids))
    return best if fits[best] else _NO_SEPARATOR


def _fit(rows: list[list[str]], separator: str) -> float:
    width = _usual_width(rows)
    fitting = [row for row in rows if len(row) == width]
    if width == 1:
        return 0
    if separator == _BLANKS:
        numeric = sum(any(map(looks_numeric, row)) for row in fitting)
        if numeric < len(fitting) / 2 or fitting[-1][0].endswith((",", ";")):
            return 0
    if len(rows[0]) == 1:  # a title, or the header of a single column
        wordy = separator == _BLANKS and 2 * sum(map(looks_numeric, fitting[-1])) < width
        decimals = separator == "," and all(looks_numeric(",".join(row)) for row in rows[1:])
        below_title = rows[rows.index(fitting[0]) :]
        if wordy or decimals or len(fitting) < max(2, 0.8 * len(below_title)):
            return 0
    return len(fitting) / len(rows)


def _is_spaced(text: str, separator: str) -> bool:
    """Whether a space follows every separator. Otherwise spaces belong to the cells."""
    width = _usual_width(_head(text, separator))
    first = next((row for row in _head(text, separator, spaced=False) if len(row) >= width), [])
    return separator == _BLANKS or (width > 1 and all(cell[:1] == " " for cell in first[1:]))


def _regular_grid(text: str, separator: str) -> pa.Table | None:
    """The quick way, for a file whose rows all have the same width."""
    if _is_spaced(text, separator) or text.count('"') % 2:
        return None
    names = [str(at) for at in range(_usual_width(_head(text, separator)))]
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(text.encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None


def _irregular_rows(title: str, text: str, separator: str, notes: list[str]) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        for row in _rows(text, separator, spaced=_is_spaced(text, separator), strict=True):
            rows.append(row if "".join(row).strip() else [])
    except csv.Error as error:
        place = f"{title}, row {len(rows) + 1}"
        raise InputError(f"{place}: a quotation mark is not closed properly ({error}).") from error
    if separator == "\t" and len({len(row) for row in rows if row}) > 1:
        packed = [list(filter(None, row)) for row in rows]
        if len({len(row) for row in packed if row}) == 1:  # tabs repeated to align the columns
            return packed
    return _of_one_width(title, rows, notes)


def _of_one_width(title: str, rows: list[list[str]], notes: list[str]) -> list[list[str]]:
    """Blank the title. Any other row of the wrong width has lost or gained a cell."""
    width = _usual_width(rows[: 10 * HEAD_ROWS])
    start = next((at for at, row in enumerate(rows) if len(row) == width), 0)
    above = rows[start - 1] if start else []
    if len(above) == width - 1 > 1 and not any(map(looks_numeric, above)):
        if not rows[start][-1].strip():  # only the rows below end with a separator
            rows[start - 1], start = [*above, ""], start - 1
        elif any(map(looks_numeric, rows[start][1:])):  # R gives the row names no header
            rows[start - 1], start = ["", *above], start - 1
    elif len(above) > width and not "".join(above[width:]).strip():
        start -= 1
    for at, row in enumerate(rows):
        is_data = at >= start or (len(row) > 1 and 2 * sum(map(looks_numeric, row)) > len(row))
        if row and is_data and (len(row) < width or "".join(row[width:]).strip()):
            raise InputError(
                f"{title}, row {at + 1}: Expected {width} columns, as in the other rows, but "
                f"found {len(row)}. A cell that holds the separator needs quotation marks."
            )
    if any(rows[:start]):
        notes.append(f"{title}: the table starts in row {start + 1}; the text above is skipped.")
    return [row[:width] if at >= start else [] for at, row in enumerate(rows)]
