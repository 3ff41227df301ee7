"""Rank texts by their likeness to the members of one class, and their unlikeness to the rest.

It is ridge regression on words, pairs of words and the encoders' vectors. The graph and its
ensemble work on a few hundred components, which lose the rare words that mark a rare class.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from jgcviz.arrays import Array, Matrix, Sparse, sample_rows, unit_rows
from jgcviz.queries.word_pairs import count_pairs

ENCODERS_SHARE: Final = 0.3  # of the kernel
_RIDGE = 10.0
_MEMBERS = 5.0  # their weight together, in times that of all the others
_MOST_MEMBERS, _MOST_OTHERS = 1000, 3000  # that are learned from
_TOLERANCE, _MOST_STEPS = 1e-3, 100


@dataclass(frozen=True, eq=False)
class TextRanker:
    terms: Sparse  # tf-idf, of unit length
    words: Array  # the column in the counts of each of the first terms
    vectors: Array  # the encoders', centred and side by side
    means: list[Array]  # that were taken from those

    @classmethod
    def of(cls, texts: Sequence[str], counts: Matrix, encoded: Sequence[Array]) -> "TextRanker":
        """``counts`` are of the texts' words. Where a text is empty, its vectors are NaN."""
        terms = sparse.hstack([counts, count_pairs(texts)], "csr", np.float32)
        having = np.bincount(terms.indices, minlength=terms.shape[1])
        shared = np.flatnonzero(having > 1)  # a term of one text says nothing of another
        terms = sparse.csr_array(terms[:, shared])
        rarity = 1 + np.log((1 + len(texts)) / (1 + having[shared]), dtype=np.float32)
        terms.data = (1 + np.log(terms.data)) * rarity[terms.indices]
        lengths = np.sqrt(terms.power(2).sum(axis=1))
        terms.data /= np.repeat(lengths, np.diff(terms.indptr))
        means = [
            np.nan_to_num(one).sum(0) / max(1, np.isfinite(one[:, 0]).sum()) for one in encoded
        ]
        words = shared[shared < counts.shape[1]]
        return cls(terms, words, _side_by_side(encoded, means, len(texts)), means)

    def scores(self, is_read: Array, is_member: Array) -> Array:
        """For every text. At least one member must have been read."""
        members, others = np.flatnonzero(is_member), np.flatnonzero(is_read & ~is_member)
        members = members[sample_rows(len(members), _MOST_MEMBERS)]
        others = others[sample_rows(len(others), _MOST_OTHERS)]
        rows = np.concatenate([members, others])
        return self._fitted(self.terms[rows], self.vectors[rows], len(members))

    def scores_by_words(self, counts: Matrix, encoded: Sequence[Array], is_read: Array) -> Array:
        """With a description, of one row, in place of the first member."""
        own = np.zeros((1, self.terms.shape[1]), np.float32)
        having = np.bincount(self.terms.indices, minlength=self.terms.shape[1])[: len(self.words)]
        is_said = counts[:, self.words].toarray() > 0
        own[:, : len(self.words)] = is_said * np.log(len(is_read) / having)
        vector = np.zeros((1, self.vectors.shape[1]), np.float32)
        if len(encoded) == len(self.means):  # or else an encoder is not to be had here
            vector = _side_by_side(encoded, self.means, 1)
        others = np.flatnonzero(is_read)
        others = others[sample_rows(len(others), _MOST_OTHERS)]
        terms = sparse.vstack([sparse.csr_array(unit_rows(own)), self.terms[others]], "csr")
        return self._fitted(terms, np.vstack([vector, self.vectors[others]]), 1)

    def _fitted(self, terms: Sparse, vectors: Array, members: int) -> Array:
        """The ``members`` come first. The kernel is never built, as it grows with the square."""
        count = len(vectors)
        is_member = np.arange(count) < members
        weight = _MEMBERS * max(1, (count - members) / members)
        ridge = np.where(is_member, _RIDGE / weight, _RIDGE).astype(np.float32)

        def through(to_terms: Sparse, to_vectors: Array, dual: Array) -> Array:
            by_terms, by_vectors = to_terms @ (dual @ terms), to_vectors @ (dual @ vectors)
            return np.asarray(
                (1 - ENCODERS_SHARE) * by_terms + ENCODERS_SHARE * by_vectors + dual.sum()
            )

        system = LinearOperator(
            (count, count), lambda dual: through(terms, vectors, dual) + ridge * dual, dtype="f"
        )
        targets = np.where(is_member, 1, -1).astype(np.float32)
        scaling = sparse.diags_array(1 / (1 + ridge))
        dual, _ = cg(system, targets, rtol=_TOLERANCE, maxiter=_MOST_STEPS, M=scaling)
        return through(self.terms, self.vectors, dual)


def _side_by_side(encoded: Sequence[Array], means: Sequence[Array], count: int) -> Array:
    """Centred, since texts on one subject share most of their vector."""
    pairs = zip(encoded, means, strict=True)
    blocks = [unit_rows(np.nan_to_num(one - mean)) / len(means) ** 0.5 for one, mean in pairs]
    return np.hstack([np.zeros((count, 0)), *blocks], dtype=np.float32)
