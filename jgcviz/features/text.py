"""Count the words and the character n-grams of texts.

Hashing needs no vocabulary, so new texts get the same columns. The reduction weights the counts
by tf-idf and drops the columns that nothing uses.
"""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Sparse
from jgcviz.late_imports import importing
from jgcviz.progress import Progress, silent

TEXT_FEATURES: Final = 2**18
_BATCH: Final = 2000
_ANALYSERS: Final[dict[str, dict[str, Any]]] = {
    "words": {"token_pattern": r"\w+"},
    "characters": {"analyzer": "char_wb", "ngram_range": (3, 5)},
}


def count_texts(texts: Sequence[str], progress: Progress = silent) -> dict[str, Sparse]:
    """The views "words" and "characters", each of shape (texts, `TEXT_FEATURES`)."""
    with importing:
        from sklearn.feature_extraction.text import HashingVectorizer

    counts = {}
    for done, (name, analyser) in enumerate(_ANALYSERS.items()):
        hasher = HashingVectorizer(
            n_features=TEXT_FEATURES,
            alternate_sign=False,
            norm=None,
            strip_accents="unicode",
            dtype=np.float32,
            **analyser,
        )
        batches = [sparse.csr_array((0, TEXT_FEATURES), dtype=np.float32)]
        for start in range(0, len(texts), _BATCH):
            progress(f"Counting {name}", (done + start / len(texts)) / len(_ANALYSERS))
            batches.append(sparse.csr_array(hasher.transform(texts[start : start + _BATCH])))
        counts[name] = sparse.vstack(batches, format="csr")
    return counts
