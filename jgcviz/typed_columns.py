"""Give a column of text the type that all its cells have, where that loses nothing."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

_CODE = r"^\s*(\+|0[0-9xX])|^-?[0-9]{16,}$|(?i)^-?(nan|inf)"  # 007, +4930 and card numbers
_NO_MEASURE = r"^\s*(\+|0[0-9])|^[0-9]+[eE][0-9]+$"
_LONG = r"^-?[0.]*[1-9][0-9.]{16,}$|^-?[0-9]{16,}$"  # more digits than every float keeps


def is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def is_number(column: pa.Array) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def typed(column: pa.Array) -> pa.Array:
    if not is_text(column):
        return column
    column = pc.if_else(pc.equal(column, ""), None, column)
    if pc.any(pc.match_substring_regex(column, _CODE)).as_py() is False:
        for kind in pa.int64(), pa.float64(), pa.date32(), pa.timestamp("s"):
            with suppress(pa.ArrowInvalid):
                column.drop_null()[:20].cast(kind)  # a failure is slow on a whole column
                return column.cast(kind)
    return column


def keeps_spelling(column: pa.Array) -> bool:
    """Whether numbers can stand for these cells. They cannot for 1.10 beside 1.2, or for 12E3."""
    cells = column.drop_null().unique()
    if pc.any(pc.match_substring_regex(cells, _NO_MEASURE)).as_py():
        return False
    long = cells.filter(pc.match_substring_regex(cells, _LONG)).to_pylist()
    if any(map(_is_rounded, long)):
        return False
    numbers = cells.filter(pc.match_substring_regex(cells, r"^[^a-zA-Z]*[0-9]$"))
    decimals = pc.utf8_length(pc.replace_substring_regex(numbers, r"^.*[.,]|^[^.,]*$", ""))
    is_padded = pc.any(pc.match_substring_regex(numbers, r"[.,][0-9]+0$")).as_py()
    return not is_padded or len(decimals.unique()) == 1


def _is_rounded(cell: str) -> bool:
    return cell.count(".") != 1 or cell not in (repr(float(cell)), f"{float(cell):.17g}")
