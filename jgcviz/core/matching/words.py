"""Rank the samples by words and by meaning."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.arrays import Array
from jgcviz.core.matching.folding import folded, folded_column
from jgcviz.schema import Dataset
from jgcviz.typed_columns import is_text

_LEAST_Z_SCORE = 2.0  # the z-score of similarity from which a sample matches by meaning
_FEWEST = 50  # the most similar samples always match
_EXACT_BONUS = 1.0  # added to the z-score of a sample that has every word
_RARE = 10  # words that at most so many samples have are a name or a code, and come first
_MOST_COLUMNS = 50
_QUOTES = '"“”'
_APOSTROPHES = "'`\u00b4\u02bc\u2018\u2019"
_PUNCTUATION = _QUOTES + _APOSTROPHES + ".,;:!?¿¡()«»…"
_SPACES = r"[\s\v\x{85}\p{Z}]+"
_BETWEEN_CELLS = "\0"  # no space, so that a phrase does not run from one into the next


class Matches(NamedTuple):
    """An entry a row."""

    scores: Array  # NaN where it does not match
    has_words: Array
    is_id: Array  # its id is the whole search


def searched_text(dataset: Dataset) -> pa.Array:
    """Each sample's id, text and worded columns, folded."""
    worded = [dataset.columns[one] for one in dataset.shown if is_text(dataset.columns[one])][
        :_MOST_COLUMNS
    ]
    parts = [pa.array(cells, pa.large_string()) for cells in (dataset.ids, dataset.texts) if cells]
    parts += [column.cast(pa.large_string()).fill_null("") for column in worded]
    between = pa.scalar(_BETWEEN_CELLS, pa.large_string())
    return folded_column(pc.binary_join_element_wise(*parts, between))


def by_text(searched: pa.Array, fits: list[Array], text: str) -> Matches:
    """Quoted words must be there. ``fits`` are each encoder's cosines between it and the rows."""
    text = folded(text)
    phrases = re.findall(r'["“]([^"”]+)["”]', text)
    unquoted = re.sub(r'["“][^"”]+["”]', " ", text).split()
    words = [bare for word in unquoted if (bare := word.strip(_PUNCTUATION))]
    words = words if words or phrases else unquoted
    has_phrases = _has_all(searched, phrases)
    has_words = has_phrases & _has_all(searched, words)
    is_id, rows = np.zeros(len(searched), bool), np.flatnonzero(has_words)
    own_id = f"^{_pattern(text.strip(_QUOTES))}({_BETWEEN_CELLS}|$)"
    is_id[rows] = pc.match_substring_regex(searched.take(rows), own_id)
    fit, is_near = np.zeros(len(searched)), False
    if fits:
        z_scores = [(one - np.nanmean(one)) / (np.nanstd(one) or 1) for one in fits]
        fit, fewest = np.nan_to_num(np.mean(z_scores, axis=0), nan=-9), min(_FEWEST, len(fit))
        least = min(_LEAST_Z_SCORE, np.partition(fit, -fewest)[-fewest])
        is_near = (fit >= least) & has_phrases & bool(words)
    lead = np.ptp(fit) + _EXACT_BONUS + 1
    bonus = has_words * (lead if len(rows) <= _RARE else _EXACT_BONUS) + is_id * lead
    return Matches(np.where(has_words | is_near, fit + bonus, np.nan), has_words, is_id)


def _has_all(searched: pa.Array, words: list[str]) -> Array:
    """Long words are rare, and leave few texts to search for the others."""
    found, rows = np.zeros(len(searched), bool), np.arange(len(searched))
    for word in sorted(words, key=len, reverse=True):
        has = pc.match_substring_regex(searched, _pattern(word))  # quicker than the plain one
        searched, rows = searched.filter(has), rows[has.to_numpy(zero_copy_only=False)]
    found[rows] = True
    return found


def _pattern(words: str) -> str:
    """Any apostrophe stands for any other, and so does any run of spaces and line breaks."""
    escaped = _SPACES.join(map(re.escape, re.split(r"\s+", words)))
    return re.sub(f"[{_APOSTROPHES}]", f"[{_APOSTROPHES}]", escaped)
