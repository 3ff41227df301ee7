"""Count pairs of neighbouring words. Arrow splits the texts, as a person waits for this."""

import string
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from jgcviz.arrays import Sparse

_LONGEST = 3000  # characters that are read of a text
_BUDGET = 40_000_000  # of all texts together


def count_pairs(texts: Sequence[str]) -> Sparse:
    """Shape (texts, pairs). Of many or long texts, only the starts are read."""
    longest = min(_LONGEST, _BUDGET // max(1, len(texts)))
    starts = pa.array([text[:longest].encode(errors="replace") for text in texts], pa.string())
    lists = pc.utf8_split_whitespace(pc.utf8_lower(starts))
    words = pc.utf8_trim(lists.flatten(), string.punctuation).dictionary_encode()
    ids, rows = words.indices.to_numpy().astype(np.int64), lists.value_parent_indices().to_numpy()
    is_pair = rows[:-1] == rows[1:]
    pairs = pa.array((ids[:-1] * len(words.dictionary) + ids[1:])[is_pair]).dictionary_encode()
    places = rows[1:][is_pair].astype(np.int32), pairs.indices.to_numpy()
    ones = np.ones(len(pairs), np.float32)
    return sparse.csr_array((ones, places), (len(texts), len(pairs.dictionary)))
