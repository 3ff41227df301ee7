"""Find a table's columns of text, and join their cells into one text a row."""

from collections import Counter
from collections.abc import Collection
from typing import Final

import numpy as np

from jgcviz.datasets import roles
from jgcviz.datasets.tables import encoding
from jgcviz.datasets.tables.table import SURVEYED_ROWS, Table
from jgcviz.schema import BETWEEN_TEXTS

_FEWEST_WORDS: Final = 4  # on average, in a column of text
FEWEST_SHORT_WORDS: Final = 1.5  # the same for titles and other short texts; codes have one
_FEWEST_ANSWERS: Final = 10


def joined_texts(table: Table, names: list[str]) -> list[str]:
    if len(names) == 1:
        return table.texts(names[0])
    rows = zip(*map(table.texts, names), strict=True)
    return [BETWEEN_TEXTS.join(filter(str.strip, cells)) for cells in rows]


def in_reading_order(table: Table, names: Collection[str]) -> list[str]:
    """Those of them that the table has, in its order, except that a title comes first."""
    own = [name for name in table.names if name in names]
    return sorted(own, key=lambda name: not roles.names_title(name))


def guessed_texts(table: Table, names: list[str]) -> list[str]:
    """The likeliest column of text, with the column of its titles if there is one."""
    body = likeliest_text(table, names)
    title = next((name for name in names if _holds_titles(table, name)), None)
    if title and not (body and roles.names_text(body)):
        # Beside titles, abstracts count even if most rows lack one.
        named = filter(roles.names_text, names)
        body = next((one for one in named if _mean_words(table, one) >= _FEWEST_WORDS), body)
    return in_reading_order(table, [one for one in (title, body) if one]) if body else []


def likeliest_text(
    table: Table, names: list[str], fewest_words: float = _FEWEST_WORDS
) -> str | None:
    """A column that is named as text, or else the longest of those that hold sentences."""
    ranks = {}
    for name in names:
        cells = table.words(name, SURVEYED_ROWS)
        filled = [cell for cell in cells if cell.strip()]
        if 2 * len(filled) <= len(cells):
            continue
        words = sum(map(roles.word_count, filled)) / len(filled)
        is_named = roles.names_text(name) and any(map(str.isalpha, "".join(filled)))
        own = [cell for cell, times in Counter(filled).items() if times == 1]
        has_answers = (
            len(own) >= _FEWEST_ANSWERS and np.mean([*map(roles.word_count, own)]) >= _FEWEST_WORDS
        )
        is_prose = (words >= fewest_words and 2 * len(set(filled)) > len(filled)) or (
            has_answers and 10 * len(own) > len(filled)  # among many such as "No" and "N/A"
        )
        if (is_named or is_prose) and not encoding.look_like_dates(filled):
            ranks[name] = (is_prose, is_named, words)
    found = sorted(ranks, key=ranks.__getitem__, reverse=True)
    return next((name for name in found if table.numbers.of(name) is None), None)


def _holds_titles(table: Table, name: str) -> bool:
    """A "subject" may also be a category or a patient's code, and a "title" Dr or Ms."""
    if not roles.names_title(name) or _mean_words(table, name) < FEWEST_SHORT_WORDS:
        return False
    filled = _filled(table, name)
    return 2 * len(set(filled)) > len(filled) or not encoding.common_categories(table.texts(name))


def _mean_words(table: Table, name: str) -> float:
    filled = _filled(table, name)
    return sum(map(roles.word_count, filled)) / max(1, len(filled))


def _filled(table: Table, name: str) -> list[str]:
    return [cell for cell in table.words(name, SURVEYED_ROWS) if cell.strip()]
