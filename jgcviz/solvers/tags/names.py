"""How well each tag's name fits a sample: by its meaning, by its best word, and by its letters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, Sparse, sample_rows
from jgcviz.features.text import count_texts
from jgcviz.solvers.default import constants
from jgcviz.solvers.names import says_something

LETTERS: Final = "characters"  # the view
_MOST_WORDS: Final = 12  # of a name
_COMMONEST: Final = 0.01  # a word in fewer of the samples counts in full
_BLOCK: Final = 8192


def words_in(name: str) -> list[str]:
    return [*filter(says_something, re.findall(r"[^\W\d_]+", name))][:_MOST_WORDS]


@dataclass(frozen=True)
class NameReader:
    """It reads any samples alike, once it has been fitted to a project's."""

    owners: Array  # the tag of each word
    is_named: Array  # whether each tag's name or description says anything
    vectors: dict[str, Array]  # by each encoder's view: of every tag's phrase, and then the words
    grams: Sparse | None  # each word's character n-grams, which sum to 1
    moments: tuple[tuple[Array, Array], ...] = ()  # of the encoders' cosines
    rarity: Array | float = 1.0  # of each word
    centre: Array | float = 0.0  # of the terms

    @classmethod
    def of(
        cls,
        phrases: Sequence[str],
        words: Sequence[Sequence[str]],
        vectors: dict[str, Array],
        views: Mapping[str, Matrix],
    ) -> "NameReader":
        """A phrase is a tag's name with its description, or empty."""
        owners, grams = np.repeat(np.arange(len(words)), [*map(len, words)]), None
        some = {
            name: one[sample_rows(one.shape[0], constants.SURVEYED)] for name, one in views.items()
        }
        if len(owners) and sparse.issparse(some.get(LETTERS)):
            grams = count_texts([word for own in words for word in own])[LETTERS].sign()
            grams = sparse.csr_array(grams / grams.sum(axis=1)[:, None])
            grams = grams if grams.shape[1] == some[LETTERS].shape[1] else None
        reader = cls(owners, np.array([*map(bool, phrases)], bool), vectors, grams)
        moments = ((one.mean(axis=0), one.std(axis=0) + 1e-6) for one in reader.cosines(some))
        reader = replace(reader, moments=tuple(moments))
        if grams is not None:
            rarity = np.log(reader.spelled(some).mean(axis=0) + _COMMONEST) / np.log(_COMMONEST)
            reader = replace(reader, rarity=rarity.clip(0))
        return replace(reader, centre=reader.terms(some).mean(axis=1, keepdims=True))

    @property
    def knows_anything(self) -> bool:
        return self.grams is not None or bool(self.vectors and self.is_named.any())

    def terms(self, views: Mapping[str, Matrix]) -> Array:
        """Shape (3, samples, tags), in the order of ``constants.TAG_NAME_TERMS``."""
        count = next(iter(views.values())).shape[0]
        blocks = (
            self._terms({name: one[start : start + _BLOCK] for name, one in views.items()})
            for start in range(0, count, _BLOCK)
        )
        return np.concatenate([*blocks], axis=1)

    def _terms(self, views: Mapping[str, Matrix]) -> Array:
        tags = len(self.is_named)
        terms = np.zeros((3, next(iter(views.values())).shape[0], tags), np.float32)
        if self.vectors:
            pairs = zip(self.cosines(views), self.moments, strict=True)
            fit = np.mean([(one - mean) / spread for one, (mean, spread) in pairs], axis=0)
            terms[0][:, self.is_named] = _standing_out(fit[:, :tags][:, self.is_named])
            terms[1] = self._best_of_words(_standing_out(fit[:, tags:]))
        if self.grams is not None:
            terms[2] = self._best_of_words(self.spelled(views) * self.rarity)
        return np.asarray(terms - self.centre, np.float32)

    def cosines(self, views: Mapping[str, Matrix]) -> list[Array]:
        return [np.nan_to_num(views[name] @ one.T) for name, one in self.vectors.items()]

    def spelled(self, views: Mapping[str, Matrix]) -> Array:
        """Near 1 where a text has the word, or a longer form of it."""
        assert self.grams is not None
        return np.asarray((sparse.csr_array(views[LETTERS]).sign() @ self.grams.T).toarray() ** 2)

    def _best_of_words(self, fit: Array) -> Array:
        best = np.zeros((len(fit), len(self.is_named)), np.float32)
        tags, starts = np.unique(self.owners, return_index=True)
        if len(tags):
            best[:, tags] = np.maximum.reduceat(fit, starts, axis=1)
        return best


def _standing_out(fit: Array) -> Array:
    """A short or bland sample is near to every name, which says nothing of any one."""
    others = fit.sum(axis=1, keepdims=True) / (fit.shape[1] + 1)
    return np.asarray((fit - others) * constants.TAG_STANDING_OUT)
