"""Numbers as people write them: decimal commas, thousands marks and typographic signs."""

import re
from typing import Final

import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.datasets.cells import NO_NUMBER, NUMBER

PLAIN: Final = rf"(?i)^({NUMBER.pattern}|[+-]?inf(inity)?)$"
AMBIGUOUS: Final = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"  # 1,234 and 1.234

_MINUS: Final = "\N{MINUS SIGN}"
_WITH_MARK: Final = {
    mark: rf"^[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{other} '][0-9]{{3}})+)([{mark}][0-9]*)?"
    rf"|[{mark}][0-9]+)([eE][+-]?[0-9]+)?$"
    for mark, other in (".,", ",.")
}
_ANY: Final = re.compile("|".join(_WITH_MARK.values()))


def looks_numeric(cell: str) -> bool:
    return bool(_ANY.match(" ".join(cell.split()).replace(_MINUS, "-")))


def trimmed(cells: pa.Array) -> pa.Array:
    """Without outer spaces, and with null for each spelling of a gap."""
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.utf8_lower(cells), pa.array(NO_NUMBER, cells.type)), None, cells)


def in_ascii(cells: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    spaced = pc.replace_substring_regex(cells, r"\p{Zs}", " ")
    return pc.replace_substring(spaced, _MINUS, "-")


def any_match(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def decimal_marks(cells: pa.Array) -> set[str]:
    """The marks that some cell needs, as it is no number with the other."""
    point, comma = (pc.match_substring_regex(cells, _WITH_MARK[mark]) for mark in ".,")
    needs = {".": pc.and_not(point, comma), ",": pc.and_not(comma, point)}
    return {mark for mark, rows in needs.items() if pc.any(rows).as_py()}


def with_point(cells: pa.Array, mark: str) -> pa.Array:
    """Rewrite the numbers whose decimal mark is ``mark`` plainly, and leave other cells alone."""
    digits = pc.replace_substring_regex(cells, "[, ']" if mark == "." else "[. ']", "")
    fitting = pc.match_substring_regex(cells, _WITH_MARK[mark])
    return pc.if_else(fitting, pc.replace_substring(digits, ",", "."), cells)
