"""Numbers as people write them: decimal commas, thousands marks and typographic signs."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.arrays import Array
from jgcviz.datasets.cells import NO_NUMBER, NUMBER, end_to_end, strings_of
from jgcviz.errors import Code, InputError
from jgcviz.typed_columns import is_number, is_text

_PLAIN: Final = rf"(?i)^({NUMBER.pattern}|[+-]?inf(inity)?)$"
_AMBIGUOUS: Final = r"^[+-]?[1-9][0-9]{0,2},[0-9]{3}$"
_MINUS: Final = "\N{MINUS SIGN}"
_WITH_MARK: Final = {
    mark: rf"^[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{other} '][0-9]{{3}})+)([{mark}][0-9]*)?"
    rf"|[{mark}][0-9]+)([eE][+-]?[0-9]+)?$"
    for mark, other in (".,", ",.")
}
_ANY: Final = re.compile("|".join(_WITH_MARK.values()))
_CELLS_AT_ONCE: Final = 200_000
_MOST_LEVELS: Final = 30  # of a category that mixes numbers and words


def looks_numeric(cell: str) -> bool:
    return bool(_ANY.match(" ".join(cell.split()).replace(_MINUS, "-")))


@dataclass(frozen=True)
class Numbers:
    """The numbers in a table's columns; see `Table` for the fields."""

    title: str
    columns: dict[str, pa.Array]
    rows: Array | None
    notes: list[str]
    stored: frozenset[str]
    decimal: str | None
    likely_decimal: str | None
    usual_decimal: str | None
    _parsed: dict[str, Array | None] = field(default_factory=dict)

    def place(self, row: int, name: str) -> str:
        return f"{self.title}, row {row if self.rows is None else self.rows[row]}, column {name!r}"

    def of(self, name: str) -> Array | None:
        """The column with NaN in its gaps, or None if it is mostly words."""
        if name not in self._parsed:
            self._parsed[name] = self._parse(name, required=False)
        return self._parsed[name]

    def required(self, name: str) -> Array:
        values = self.of(name)
        return np.asarray(self._parse(name, required=True)) if values is None else values

    @cached_property
    def plain(self) -> dict[str, Array]:
        """The columns of text that Arrow reads as they are. Many are cast at once."""
        names = [name for name, column in self.columns.items() if is_text(column)]
        step = max(1, _CELLS_AT_ONCE // max(1, len(self.columns[names[0]]))) if names else 1
        found: dict[str, Array] = {}
        batches = [names[start : start + step] for start in range(0, len(names), step)]
        while batches:
            batch = batches.pop()
            cells = end_to_end([self.columns[name] for name in batch])
            for prepare in (lambda same: same), _trimmed:
                with suppress(pa.ArrowInvalid):
                    _floats(prepare(cells[:50]))  # a failure is slow on many cells
                    found.update(
                        zip(batch, _floats(prepare(cells)).reshape(len(batch), -1), strict=True)
                    )
                    break
            else:
                batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]] if batch[1:] else []
        return found

    def _parse(self, name: str, *, required: bool) -> Array | None:
        if name in self.plain and (name in self.stored or not self.points_group):
            return self.plain[name]
        column = self.columns[name]
        if is_number(column) or pa.types.is_boolean(column.type):
            return _floats(column)
        if not is_text(column) and not required:
            return None
        written = _trimmed(strings_of(column))
        if pc.all(pc.match_substring_regex(written, "(?i)^(true|false)$")).as_py():
            return _floats(pc.equal(pc.utf8_lower(written), "true"))
        cells = _in_ascii(written)
        if not required and 2 * _count(cells, _ANY.pattern) < len(cells) - cells.null_count:
            return None
        cells = self._with_points(name, cells)
        is_word = pc.invert(pc.match_substring_regex(cells, _PLAIN)).fill_null(False)
        if (row := pc.index(is_word, True).as_py()) < 0:
            return _floats(cells)
        if not required and _are_levels(cells, cells.filter(is_word).to_pylist()):
            return None
        raise InputError(
            f"{self.place(row, name)}: {written[row].as_py()[:60]!r} is not a number. "
            "Correct it, leave the cell empty, or leave the column out with --ignore."
            + " If that row belongs to the header, give --header-rows."
            * (row < 2),
            code=Code.UNUSABLE_COLUMN,
            subject=name,
        )

    def _with_points(self, name: str, cells: pa.Array) -> pa.Array:
        """With a decimal point and no thousands marks. The column's own cells decide first."""
        own = _needed_marks(cells)
        marks = {*(self.decimal or own or self._marks or self.usual_decimal or ())}
        if len(marks) == 1:
            (mark,) = marks
        elif (row := pc.index(pc.match_substring_regex(cells, _AMBIGUOUS), True).as_py()) < 0:
            mark = "," if "," in own else "."
        elif self.likely_decimal and not marks:
            mark = self.likely_decimal
        else:
            raise InputError(
                f"{self.place(row, name)}: {cells[row].as_py()!r} may have a decimal comma or a "
                "thousands comma. Give the decimal mark with --decimal."
            )
        meaning = "is the decimal mark" if mark == "," else "separates thousands"
        note = f"{self.title}: a comma in a number {meaning} (--decimal changes that)."
        if (
            not self.decimal
            and note not in self.notes
            and _count(cells, "^[0-9+-][0-9. ]*,[0-9,.]+$")
        ):
            self.notes.append(note)
        fits = pc.match_substring_regex(cells, _WITH_MARK[mark])
        if name in self.stored:
            fits = pc.and_not(fits, pc.match_substring_regex(cells, _PLAIN))
        digits = pc.replace_substring_regex(cells, "[, ']" if mark == "." else "[. ']", "")
        return pc.if_else(fits, pc.replace_substring(digits, ",", "."), cells)

    @cached_property
    def points_group(self) -> bool:
        """Whether 1.234 is a whole number."""
        if self.decimal:
            return self.decimal == ","
        if self.usual_decimal == ",":
            return "." not in self._marks
        return "," in _needed_marks(self._numeric_tops(plain=False)) and self._marks == {","}

    @property
    def mark(self) -> str | None:
        """The decimal mark, if the table settles it."""
        only = next(iter(self._marks)) if len(self._marks) == 1 else None
        return self.decimal or only or self.usual_decimal

    @cached_property
    def _marks(self) -> set[str]:
        return _needed_marks(self._numeric_tops(plain=True))

    def _numeric_tops(self, *, plain: bool) -> pa.Array:
        """Only columns of numbers say how numbers are written, and a stray "1,2" does not."""
        names = [
            n for n, one in self.columns.items() if is_text(one) and (plain or n not in self.plain)
        ]
        tops = (_in_ascii(_trimmed(self.columns[name][:5000])) for name in names[:200])
        return end_to_end([top for top in tops if 2 * _count(top, _ANY.pattern) > len(top)])


def _are_levels(cells: pa.Array, words: list[str]) -> bool:
    """1, 2, 3 and 5plus are a category. One stray word among numbers is a mistake."""
    is_meant = len(words) > 1 or bool(re.fullmatch(r"[<>]=?\s*\d+|\d+\s*(\+|[a-z ]{4,})", words[0]))
    levels = len(cells.drop_null().unique())
    is_few = levels <= min(_MOST_LEVELS, len(cells) / 2)
    return is_meant and is_few and not _count(cells, r"^-?\d*\.\d*[1-9]\d*$")


def _trimmed(cells: pa.Array) -> pa.Array:
    """Without outer spaces, and with null for each spelling of a gap."""
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(NO_NUMBER, cells.type)), None, cells)


def _in_ascii(cells: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    return pc.replace_substring(pc.replace_substring_regex(cells, r"\p{Zs}", " "), _MINUS, "-")


def _count(cells: pa.Array, pattern: str) -> int:
    return int(pc.sum(pc.match_substring_regex(cells, pattern)).as_py() or 0)


def _needed_marks(cells: pa.Array) -> set[str]:
    """The marks that some cell needs, as it is no number with the other."""
    point, comma = (pc.match_substring_regex(cells, _WITH_MARK[mark]) for mark in ".,")
    needs = {".": pc.and_not(point, comma), ",": pc.and_not(comma, point)}
    return {mark for mark, rows in needs.items() if pc.any(rows).as_py()}


def _floats(cells: pa.Array) -> Array:
    kind = pa.float32() if cells.type == pa.float32() else pa.float64()
    return np.asarray(pc.cast(cells, kind, safe=False).to_numpy(zero_copy_only=False))
