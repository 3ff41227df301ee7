"""Rank texts by their likeness to the members of one class, and their unlikeness to the rest.

It is ridge regression on words, word pairs, titles and the encoders' vectors. The graph and its
ensemble work on a few hundred components, which lose the rare words that mark a rare class.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from jgcviz.arrays import Array, Matrix, Sparse, sample_rows, unit_rows
from jgcviz.queries.terms import count_pairs, count_words, tf_idf
from jgcviz.schema import BETWEEN_TEXTS, Dataset, View, ViewKind

_TEXT, _TITLE, _ENCODERS = 0.6, 0.2, 0.2  # their shares of the kernel
_RIDGE = 10.0
_MEMBERS = 5.0  # their weight together, in times that of all the others
_MOST_MEMBERS, _MOST_OTHERS = 1000, 3000  # that are learned from
_TOLERANCE, _MOST_STEPS = 1e-3, 100


@dataclass(frozen=True, eq=False)
class TextRanker:
    terms: Sparse  # the tf-idf of the words and their pairs, and then of the title's words
    words: Array  # the column in the counts of each of the first terms
    vectors: Array  # the encoders', centred and side by side
    means: list[Array]  # that were taken from those

    @classmethod
    def of(cls, dataset: Dataset, views: Sequence[View]) -> "TextRanker | None":
        """None unless these views hold the words of the texts."""
        counted = (v for v in views if v.kind is ViewKind.WORDS and v.name.endswith("words"))
        if not (texts := dataset.texts) or (words := next(counted, None)) is None:
            return None
        terms, kept = tf_idf(sparse.hstack([words.values, count_pairs(texts)], "csr"), fewest=2)
        blocks = [terms * _TEXT**0.5]
        if len(dataset.text_columns) > 1:
            titles = [text.partition(BETWEEN_TEXTS)[0] for text in texts]
            # With every word, or a title of rare ones would be judged by its "of" and "in".
            blocks.append(tf_idf(count_words(titles), fewest=1)[0] * _TITLE**0.5)
        encoded = [view.values for view in views if view.kind is ViewKind.ENCODED]
        means = [*map(_mean, encoded)]
        vectors = _side_by_side(encoded, means, len(texts))
        return cls(sparse.hstack(blocks, "csr"), kept[kept < words.features], vectors, means)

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
        terms = sparse.vstack(
            [sparse.csr_array(unit_rows(own) * _TEXT**0.5), self.terms[others]], "csr"
        )
        return self._fitted(terms, np.vstack([vector, self.vectors[others]]), 1)

    def _fitted(self, terms: Sparse, vectors: Array, members: int) -> Array:
        """The ``members`` come first. The kernel is never built, as it grows with the square."""
        count = len(vectors)
        is_member = np.arange(count) < members
        weight = _MEMBERS * max(1, (count - members) / members)
        ridge = np.where(is_member, _RIDGE / weight, _RIDGE).astype(np.float32)

        def through(to_terms: Sparse, to_vectors: Array, dual: Array) -> Array:
            products = to_terms @ (dual @ terms) + to_vectors @ (dual @ vectors)
            return np.asarray(products + dual.sum())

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
    blocks = [unit_rows(np.nan_to_num(one - mean)) for one, mean in pairs]
    vectors = np.hstack([np.zeros((count, 0)), *blocks], dtype=np.float32)
    return np.asarray(vectors * (_ENCODERS / max(1, len(blocks))) ** 0.5)


def _mean(vectors: Array) -> Array:
    """Empty texts have NaN."""
    return np.asarray(np.nansum(vectors, axis=0) / max(1, int(np.isfinite(vectors[:, 0]).sum())))
