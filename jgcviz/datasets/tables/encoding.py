"""Categories and dates as numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd

from jgcviz.arrays import Array
from jgcviz.datasets.cells import NO_NUMBER
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

MOST_CATEGORIES: Final = 200
_MOST_UNASKED: Final = 100
_DATE: Final = re.compile(
    r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[ -]\w{3,9}[ -]\d{4})([ T]\d.*)?"
)
_SPELLINGS: Final = (
    "ISO8601",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%d/%m/%Y",
    "%m/%d/%Y",
)


def categories_of(cells: Sequence[str]) -> list[str]:
    return sorted({_category(cell) for cell in set(cells)} - {""})


def common_categories(cells: Sequence[str]) -> list[str]:
    """The commonest values that repeat. None if most cells are of their own, or all the same."""
    counts: Counter[str] = Counter()
    for cell, times in Counter(cells).items():
        counts[_category(cell)] += times
    varies = len(counts) > 1
    del counts[""]
    if not varies or 2 * len(counts) > counts.total():
        return []
    return sorted(name for name, times in counts.most_common(_MOST_UNASKED) if times > 1)


def one_hot(cells: Sequence[str], categories: Sequence[str]) -> Array:
    """A column a category. An empty cell is a gap, and an unknown category is none of them."""
    codes, written = pd.factorize(np.array(cells, object))
    spelled = map(_category, written)
    tidy = np.array(
        [one if one in categories else one.rstrip(".") or one for one in spelled], object
    )
    rows = (tidy[:, None] == np.array(categories, object)).astype(np.float32)
    rows[tidy == ""] = np.nan
    return np.asarray(rows[codes])


def look_like_dates(cells: Sequence[str]) -> bool:
    filled = [cell.strip() for cell in cells[:1000] if cell.strip()]
    return 2 * sum(bool(_DATE.fullmatch(cell)) for cell in filled) > len(filled)


def days(table: Table, name: str, spellings: dict[str, str]) -> Array:
    """Days since 1970. Dates that read both day first and month first are refused.

    The column's spelling is added to ``spellings``, and settles that for later samples.
    """
    cells = pd.Series(table.texts(name), dtype=object).str.strip()
    gaps = cells.str.lower().isin(NO_NUMBER)
    best = pd.to_datetime(cells, format=spellings.get(name, "ISO8601"), errors="coerce", utc=True)
    for spelling in _SPELLINGS if (best.isna() & ~gaps).any() else ():
        dates = pd.to_datetime(cells, format=spelling, errors="coerce", utc=True)
        if dates.count() > best.count():
            best, spellings[name] = dates, spelling
        elif dates.count() == (~gaps).sum() and (differs := (dates != best) & ~gaps).any():
            del spellings[name]
            row = int(differs.argmax())
            raise InputError(
                f"{table.place(row, name)}: {cells[row]!r} may have the day or the month first. "
                "Write the dates as 2024-01-31."
            )
    if (unread := best.isna() & ~gaps).any():
        row = int(unread.argmax())
        raise InputError(f"{table.place(row, name)}: {cells[row]!r} is no date like 2024-01-31.")
    return np.asarray((best - pd.Timestamp(0, tz="UTC")).dt.total_seconds() / 86_400)


def cycles_in(days: Array) -> list[str]:
    return ["weekday", "hour"] if np.nanmax(days % 1, initial=0) > 0 else ["weekday"]


def cycle(days: Array, name: str) -> Array:
    """The weekday from Monday, or the hour. The first of January 1970 was a Thursday."""
    return np.asarray((np.floor(days) + 3) % 7 if name == "weekday" else days % 1 * 24)


def _category(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().casefold()
