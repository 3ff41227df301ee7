"""Count the words and the character n-grams of texts.

Hashing needs no vocabulary, so new texts get the same columns. The reduction weights the counts
by tf-idf and drops the columns that nothing uses.
"""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Sparse
from jgcviz.late_imports import late
from jgcviz.progress import Progress, silent

TEXT_FEATURES: Final = 2**18
_BATCH: Final = 2000
_HAN: Final = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han
_MARKS: Final = "\u0900-\u0963\u0966-\u0dff"  # the vowel signs of Indic scripts are no \w
UNSPACED: Final = re.compile(f"[{_HAN}]")
_WORD: Final = re.compile(f"([{_HAN}]+)|(?:[^\\W{_HAN}]|[{_MARKS}])+")
_PLAIN_WORD: Final = re.compile(r"\w+")
_STRETCH: Final = re.compile(r"(?s).{1,65536}\S*")  # of a long text, which is split piece by piece
_SHORTEST_NGRAM, _LONGEST_NGRAM = 3, 5


def words_of(text: str) -> list[str]:
    """Where a script has no spaces, each two neighbouring characters stand for a word."""
    return list(_words(text))


def count_texts(
    texts: Sequence[str], progress: Progress = silent, *, all_scripts: bool = True
) -> dict[str, Sparse]:
    """The views "words" and "characters", each of shape (texts, `TEXT_FEATURES`).

    Without ``all_scripts``, words are cut as in projects that were made before there was a choice.
    """
    analysers = {"words": _words if all_scripts else _PLAIN_WORD.findall, "characters": _ngrams}
    empty = sparse.csr_array((0, TEXT_FEATURES), dtype=np.float32)
    batches = {name: [empty] for name in analysers}
    for start in range(0, len(texts), _BATCH):
        progress("Counting words", start / len(texts))
        counts, tokens = _count_tokens(texts[start : start + _BATCH])
        for name, analyser in analysers.items():
            batches[name].append((counts @ _hashed(tokens, analyser)).sorted_indices())
    return {name: sparse.vstack(own, format="csr") for name, own in batches.items()}


def count_words(texts: Iterable[str], *, all_scripts: bool) -> Sparse:
    """The view "words" alone."""
    counts, tokens = _count_tokens(texts)
    return counts @ _hashed(tokens, _words if all_scripts else _PLAIN_WORD.findall)


def _count_tokens(texts: Iterable[str]) -> tuple[Sparse, list[str]]:
    """How often each text has each token, which is what stands between two blanks.

    No word or n-gram spans a blank, so a token is analysed only once, however often it occurs.
    """
    places: dict[str, int] = {}
    columns, counts, ends = array("i"), array("f"), array("i", [0])
    for text in texts:
        own = Counter[str]()
        for stretch in _STRETCH.finditer(text):
            own.update(stretch[0].lower().split())
        columns.extend(places.setdefault(token, len(places)) for token in own)
        counts.extend(own.values())
        ends.append(len(columns))
    parts = tuple(map(np.array, (counts, columns, ends)))
    return sparse.csr_array(parts, (len(ends) - 1, len(places))), list(places)


def _hashed(tokens: list[str], analyser: Callable[[str], Iterable[str]]) -> Sparse:
    if not tokens:
        return sparse.csr_array((0, TEXT_FEATURES), dtype=np.float32)
    hasher = late("sklearn.feature_extraction").FeatureHasher(
        TEXT_FEATURES, input_type="string", dtype=np.float32, alternate_sign=False
    )
    return sparse.csr_array(hasher.transform(analyser(_without_accents(one)) for one in tokens))


def _without_accents(token: str) -> str:
    """As scikit-learn's, which makes a list of all the characters."""
    if token.isascii():
        return token
    token = unicodedata.normalize("NFKD", token)
    return token.translate(dict.fromkeys(map(ord, filter(unicodedata.combining, set(token)))))


def _words(text: str) -> Iterator[str]:
    for found in _WORD.finditer(text):
        run = found[0]
        if found[1]:
            yield from (run[at : at + 2] for at in range(max(1, len(run) - 1)))
        else:
            yield run


def _ngrams(text: str) -> Iterator[str]:
    """As scikit-learn's ``char_wb``, which makes a list of them all."""
    for padded in (f" {word} " for word in text.split()):
        for size in range(_SHORTEST_NGRAM, min(_LONGEST_NGRAM, len(padded)) + 1):
            for at in range(len(padded) - size + 1):
                yield padded[at : at + size]
