"""How much must be read to find 95% of the relevant papers, and to know that one has.

python -m benchmarks.screening --data FOLDER peers|stop|validity [SET...]
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks import by_set
from benchmarks.projects import copied_project
from benchmarks.screening_peers import asreview, buscarpy_stop
from benchmarks.screening_protocol import (
    BATCH,
    CONFIDENCE,
    RECALL,
    SEEDS,
    finds_in_order,
    first_rows,
    share_needed,
)
from benchmarks.screening_simulation import hiding, hunt
from jgcviz import Project
from jgcviz.queries.text_ranker import TextRanker

STOPS, SIMULATIONS = range(5), 500


class Review:
    """A set, and projects on it that know no label."""

    def __init__(self, path, scratch):
        self.table = pd.read_csv(path, dtype=str, keep_default_na=False)
        self.is_relevant, self._scratch = (self.table.truth == "relevant").to_numpy(), scratch
        self.table.drop(columns="truth").to_csv(source := scratch / path.name, index=False)
        with Project.create(scratch / "fresh", source) as project:
            self._dataset = project._workspace.dataset

    def project(self):
        return copied_project(self._scratch / "fresh")

    def answer(self, project, rows):
        project.label(dict(zip(self.table.id[rows], self.table.truth[rows], strict=True)))

    def rows_of(self, ids):
        return [*map(self._dataset.row, ids)]

    def our_order(self, seed):
        with self.project() as project:
            answered = []

            def ask(read):
                self.answer(project, read[len(answered) :])
                answered[:] = read
                return self.rows_of(project.suggest(BATCH, seeking="relevant"))

            return finds_in_order(ask, self.is_relevant, seed)

    def their_orders(self, features=None):
        ask = asreview(self.table, features)
        return [finds_in_order(ask, self.is_relevant, seed) for seed in SEEDS]

    def our_features(self):
        """A linear model on these has the kernel of jgcviz's ranking."""
        ranker = TextRanker.of(self._dataset, self._dataset.views)
        return sparse.csr_matrix(sparse.hstack([ranker.terms, ranker.vectors], dtype=float))


def percent(shares):
    return round(100 * float(np.mean(shares)), 1)


def beside_peers(review):
    orders = (
        [*map(review.our_order, SEEDS)],
        review.their_orders(),
        review.their_orders(review.our_features()),
    )
    ours, theirs, with_ours = (percent([*map(share_needed, some)]) for some in orders)
    return {
        "Papers": len(review.table),
        "Relevant": int(review.is_relevant.sum()),
        "jgcviz": ours,
        "ASReview": theirs,
        "ASReview on jgcviz's features": with_ours,
        "Ratio": round(ours / theirs, 2),
        "Ratio to the latter": round(ours / with_ours, 2),
    }


def our_stop(review, seed):
    with review.project() as project:
        review.answer(project, first_rows(review.is_relevant, seed))
        target = {"recall": RECALL, "of": "relevant", "confidence": CONFIDENCE, "seed": seed}
        while ids := project.to_reach(**target):
            review.answer(project, review.rows_of(ids))
        return project.hunt


def stops(review):
    count, relevant = len(review.table), review.is_relevant.sum()
    hunts = [our_stop(review, seed) for seed in STOPS]
    theirs = [order[: buscarpy_stop(order)] for order in review.their_orders()]
    return {
        "jgcviz reads": percent([one.read / count for one in hunts]),
        "Its lowest recall": percent(min(one.included for one in hunts) / relevant),
        "ASReview with buscarpy reads": percent([len(one) / count for one in theirs]),
        "Their lowest recall": percent(min(one.sum() for one in theirs) / relevant),
    }


def validity(review):
    """The share of the hunts that reach the recall, and in brackets the share read."""
    rng, ours = np.random.default_rng(0), review.our_order(0)
    rankings = {
        "jgcviz's ranking": [ours] * SIMULATIONS,
        "Shuffled": [rng.permutation(ours) for _ in range(SIMULATIONS // 5)],
        "Hiding": [hiding(ours)] * (8 * SIMULATIONS),  # the close call
    }
    figures = {}
    for name, some in rankings.items():
        reads = np.array([hunt(ranking, rng) for ranking in some])
        is_reached = (reads & some).sum(axis=1) / ours.sum() >= RECALL - 1e-9
        figures[name] = f"{percent(is_reached)} ({percent(reads)})"
    return figures


MEASURES = {"peers": beside_peers, "stop": stops, "validity": validity}


def take(measure, path):
    with TemporaryDirectory() as scratch:
        return measure(Review(path, Path(scratch)))


if __name__ == "__main__":
    by_set.run("screening", __doc__, MEASURES, "fresh-screening, or screening/adhd", take)
