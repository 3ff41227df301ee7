"""Count the terms that a project's views lack. Arrow splits the texts, as a person waits for it."""

import string
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from jgcviz.arrays import Array, Sparse

_LONGEST = 3000  # characters that are read of a text
_BUDGET = 40_000_000  # of all texts together; of many or long ones, only the starts are read
_NO_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


def count_words(texts: Sequence[str]) -> Sparse:
    """Shape (texts, words)."""
    return _counts(*_words(texts), len(texts))


def count_pairs(texts: Sequence[str]) -> Sparse:
    """Shape (texts, pairs of neighbouring words)."""
    rows, words = _words(texts)
    is_pair = rows[:-1] == rows[1:]
    pairs = words[:-1].astype(np.int64) << 32 | words[1:]
    numbers = pa.array(pairs[is_pair]).dictionary_encode().indices.to_numpy()
    return _counts(rows[1:][is_pair], numbers, len(texts))


def tf_idf(counts: Sparse, fewest: int) -> tuple[Sparse, Array]:
    """Rows of unit length, and the columns that are kept: those of at least so many texts."""
    having = np.bincount(counts.indices, minlength=counts.shape[1])
    shared = np.flatnonzero(having >= fewest)
    terms = sparse.csr_array(counts[:, shared], dtype=np.float32)
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + having[shared]), dtype=np.float32)
    terms.data = (1 + np.log(terms.data)) * rarity[terms.indices]
    terms.data /= np.repeat(np.sqrt(terms.power(2).sum(axis=1)), np.diff(terms.indptr))
    return terms, shared


def _words(texts: Sequence[str]) -> tuple[Array, Array]:
    """The text of each word, and a number that equal words share."""
    longest = min(_LONGEST, _BUDGET // max(1, len(texts)))
    starts = (text[:longest].encode(errors="replace") for text in texts)
    plain = pa.array([one.translate(_NO_PUNCTUATION).strip() for one in starts], pa.string())
    lists = pc.utf8_split_whitespace(pc.utf8_lower(plain))
    words = lists.flatten().dictionary_encode()
    return lists.value_parent_indices().to_numpy().astype(np.int32), words.indices.to_numpy()


def _counts(rows: Array, terms: Array, texts: int) -> Sparse:
    shape = texts, int(terms.max(initial=0)) + 1
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, terms)), shape)
