"""Text whose cells are separated by commas, semicolons, tabs, bars or blanks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from jgcviz import limits
from jgcviz.datasets.files import File, read_text
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.roles import look_like_classes, names_a_role, names_ids
from jgcviz.datasets.tables.grid import HEAD_COLUMNS, HEAD_ROWS, grid_of_rows, table_of_grid
from jgcviz.datasets.tables.numbers import looks_numeric
from jgcviz.datasets.tables.ris_file import is_ris, table_of_ris
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

_HEAD_CHARACTERS: Final = 1 << 19
_BLANKS: Final = " "
_SEPARATORS: Final = ("\t", ";", "|", ",", _BLANKS)  # if two fit, the earlier wins
_NO_SEPARATOR: Final = "\x1f"
_DECLARED: Final = re.compile(r'"?sep=([,;|\t])"?(?=[\r\n])', re.IGNORECASE)  # Excel's first line
_COMMENTS: Final = re.compile(r"(# [^\r\n]*[\r\n]+)+")
_FENCED: Final = re.compile(r"```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)
_STRAY_QUOTE: Final = re.compile(r'(?<![^\t\r\n])"(?!(?:[^"\t\r\n]|"")*+"(?![^\t\r\n]))')
_LINE_END: Final = re.compile(r"\r\n|\r|\n")

csv.field_size_limit(2**31 - 1)  # the limit is checked on the cells, however they were read


def read_csv(file: File, options: ReadOptions) -> Table:
    """Every cell stays text, so that no id or class is taken for a number or a gap."""
    title, notes = file.name, list[str]()
    text = _without_wrapping(read_text(file, options, notes))
    if ".txt" in title.lower() and is_ris(text):
        return table_of_ris(title, text, notes)
    # Enough for a few rows, however wide they are.
    end = _LINE_END.search(text, _HEAD_CHARACTERS // 8)
    head = text[: max(_HEAD_CHARACTERS, 4 * end.end())] if end else text
    limits.COLUMNS.check(
        max(map(head[: end.end() if end else None].count, ",;\t|")), title, so_far=True
    )
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(head, is_cut=len(head) < len(text))
    top = _head(text[: len(head)], separator, len(head) < len(text))
    limits.COLUMNS.check(width := _usual_width(top), title)
    if ".txt" in title.lower() and _is_prose(top, separator):
        grid = [pa.array(_LINE_END.split(text.removesuffix("\n").removesuffix("\r")), pa.string())]
        options = replace(
            options,
            header=names_a_role(",".join(top[0])) if options.header is None else options.header,
        )
    elif (rows := _unquoted_rows(text) if separator == "\t" else None) is not None:
        grid = grid_of_rows(rows)
    else:
        spaced = _is_spaced(head, separator, width)
        regular = None if spaced else _regular_grid(text, separator, width)
        grid = regular or grid_of_rows(_irregular_rows(title, text, separator, spaced, notes))
    if len(text) > limits.LINE.most // 4:  # of bytes, with up to four to a character
        longest = pc.max(pc.binary_length(pa.chunked_array(grid, pa.string()))).as_py()
        limits.LINE.check(longest or 0, f"A cell of {title}")
    table = table_of_grid(title, grid, options, notes)
    likely = "," if separator == ";" else None
    return replace(table, apostrophes=True, likely_decimal=likely, folder=file.folder)


def _is_prose(rows: list[list[str]], separator: str) -> bool:
    """One text a line, whatever commas and numbers the texts have."""
    cells = [cell for row in rows for cell in row[:HEAD_COLUMNS]]
    if separator == _NO_SEPARATOR or not rows:
        return 2 * sum(map(looks_numeric, cells)) < len(cells) - 1
    fitting = [row[:HEAD_COLUMNS] for row in rows if len(row) == _usual_width(rows)]
    columns = list(zip(*fitting, strict=True))
    has_codes = any(
        all(re.fullmatch(r"\S*\d\S*", cell) for cell in one[1:] or one) for one in columns
    )
    has_header = any(map(names_a_role, fitting[0])) and (separator != _BLANKS or has_codes)
    if has_header or 2 * sum(map(looks_numeric, cells)) >= len(cells):
        return False
    is_table = has_codes or separator == "\t" or any(map(look_like_classes, columns))
    has_phrases = separator == _BLANKS or any(" " in cell.strip() for cell in cells)
    return len(fitting) < 0.8 * len(rows) or (has_phrases and not is_table)


def _unquoted_rows(text: str) -> list[list[str]] | None:
    """Of a file whose quotation marks are just characters, as many programs write TSV."""
    if '"' not in text or not _STRAY_QUOTE.search(text):
        return None
    rows = [line.split("\t") if line else [] for line in _LINE_END.split(text)]
    return rows if len({len(row) for row in rows if row}) == 1 else None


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


def _head(text: str, separator: str, is_cut: bool, *, spaced: bool = True) -> list[list[str]]:
    rows = (row for row in _rows(text, separator, spaced=spaced) if any(map(str.strip, row)))
    head = list(islice(rows, HEAD_ROWS))
    return head[:-1] if is_cut and len(head) > 1 else head


def _usual_width(rows: list[list[str]]) -> int:
    """A title may have any width, so later rows win a tie."""
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _separator(text: str, *, is_cut: bool) -> str:
    """The one that cuts the most rows into the same number of cells."""
    heads = {
        separator: _head(text, separator, is_cut) for separator in _SEPARATORS if separator in text
    }
    fits = {separator: _fit(head, separator) for separator, head in heads.items()}
    with_ids = {
        one for one, head in heads.items() if head and any(map(names_ids, head[0][:HEAD_COLUMNS]))
    }
    best = max(fits, key=lambda separator: (fits[separator], separator in with_ids), default="")
    return best if fits.get(best) else _NO_SEPARATOR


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


def _is_spaced(head: str, separator: str, width: int) -> bool:
    """Whether a space follows every separator. Otherwise spaces belong to the cells."""
    first = next((row for row in _rows(head, separator, spaced=False) if len(row) >= width), [])
    return separator == _BLANKS or (width > 1 and all(cell[:1] == " " for cell in first[1:]))


def _regular_grid(text: str, separator: str, width: int) -> list[pa.Array] | None:
    """The quick way, for a file whose rows all have the same width."""
    # Arrow spends 10 kB on each column, which is more than the cells of a short, wide table take.
    if text.count('"') % 2 or (width > 20_000 and len(text) < 1000 * width):
        return None
    names, data = [str(at) for at in range(width)], text.encode()
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=names, use_threads=False, block_size=min(len(data) + 1, 2**30)
            ),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    grid = [
        column.combine_chunks() if column.num_chunks != 1 else column.chunk(0)
        for column in table.columns
    ]
    # Arrow does not tell a blank line from a row of empty cells.
    empty = pc.and_(pc.equal(grid[0], ""), pc.equal(grid[-1], "")).to_numpy(zero_copy_only=False)
    has_blank_lines = width > 1 and np.trim_zeros(~empty).sum() < len(np.trim_zeros(~empty))
    return None if has_blank_lines and re.search(r"\n\s*\n|\r\r", text.strip()) else grid


def _irregular_rows(
    title: str, text: str, separator: str, spaced: bool, notes: list[str]
) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        for row in _rows(text, separator, spaced=spaced, strict=True):
            rows.append(row if "".join(row).strip() or len(row) > 1 else [])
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
        if "".join(row).strip() and is_data and (len(row) < width or "".join(row[width:]).strip()):
            raise InputError(
                f"{title}, row {at + 1}: Expected {width} columns, as in the other rows, but "
                f"found {len(row)}. A cell that holds the separator needs quotation marks."
            )
    if any(rows[:start]):
        notes.append(f"{title}: the table starts in row {start + 1}; the text above is skipped.")
    return [row[:width] if at >= start else [] for at, row in enumerate(rows)]
