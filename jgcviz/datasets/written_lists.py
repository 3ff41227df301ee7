"""Lists as programs print them into a cell."""

import ast
import json
import re
from contextlib import suppress
from typing import Any, Final

_ITEM: Final = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+\b\.?"""
# NumPy prints no commas, and Python would read ['a' 'b'] as ['ab'].
_ARRAY: Final = re.compile(rf"\[\s*(?:(?:{_ITEM})\s+)+(?:{_ITEM})\s*\]")
_TUPLE: Final = re.compile(r"""c?\((['"].*['"],?)\)""", re.S)  # also R's vector
_BRACKETED: Final = re.compile(r"\[.*\]|\{.*\}", re.S)


def is_written_list(cell: str) -> bool:
    return bool(_BRACKETED.fullmatch(cell) or _TUPLE.fullmatch(cell))


def literal_of(cell: str) -> Any:
    """The list, set or mapping, or else None."""
    if _ARRAY.fullmatch(cell):
        cell = f"[{','.join(re.findall(_ITEM, cell))}]"
    elif found := _TUPLE.fullmatch(cell):
        cell = f"[{found[1]}]"
    for parse in json.loads, ast.literal_eval:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return parse(cell)
    return None
