"""Single cells as text, and the apostrophe that keeps a spreadsheet from running them."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import Any, Final

import numpy as np
import pandas as pd
import pyarrow as pa

from jgcviz.typed_columns import is_text

NUMBER: Final = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
SHEET_ERRORS: Final = (
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#error!", "#nv", "#wert!", "#bezug!", "#zahl!"),
)
NO_NUMBER: Final = ("", "na", "n/a", "<na>", "nan", "null", "none", "?", *SHEET_ERRORS)
"""How a gap is spelled among numbers, in lower case. Among words these are words."""

# Text that already has such an apostrophe gets another, so that removing one is always right.
_FORMULA = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")
_SIGNED = re.compile(r"-|[+-][0-9][0-9., ]*%?")  # nothing to run, as in -1,5 or a phone number


def cell_text(value: Any) -> str:
    """Text stays as it is, a gap is "", and a whole number has no decimal point."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def cell_texts(values: Iterable[Any]) -> list[str]:
    return [cell_text(value) for value in values]


def strings_of(column: pa.Array) -> pa.Array:
    """A column's cells as `cell_text` spells them."""
    if is_text(column) or pa.types.is_integer(column.type):
        return column.cast(pa.large_string()).fill_null("")
    return pa.array(cell_texts(column.to_pylist()), pa.large_string())


def end_to_end(columns: Sequence[pa.Array]) -> pa.Array:
    """Many columns of text as one, so that one call serves them all."""
    kinds = {column.type for column in columns} or {pa.string()}
    same = columns if len(kinds) == 1 else [column.cast(pa.large_string()) for column in columns]
    return pa.concat_arrays(same or [pa.array([], pa.string())])


def protected(text: str) -> str:
    """With a leading apostrophe if a spreadsheet would take the text for a formula."""
    return f"'{text}" if _is_formula(text) and not _SIGNED.fullmatch(text) else text


def unprotected(text: str) -> str:
    """The inverse of `protected`."""
    return text[1:] if text.startswith("'") and _is_formula(text[1:]) else text


def listed(names: Iterable[str], most: int = 5) -> str:
    """The first few names, quoted, for a message."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + rest


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, or else the first of "name (2)", "name (3)" and so on that is not taken."""
    numbered = (f"{name} ({number})" for number in count(2))
    return name if name not in taken else next(free for free in numbered if free not in taken)


def filled_in(cells: Sequence[str], others: Sequence[str]) -> list[str] | None:
    """Two copies of a column fill each other's gaps. None if they disagree."""
    pairs = list(zip(cells, others, strict=True))
    if any(one and other and one != other for one, other in pairs):
        return None
    return [one or other for one, other in pairs]


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not NUMBER.fullmatch(text)
