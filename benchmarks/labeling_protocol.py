"""The data sets and the protocol that jgcviz and its peers are both measured by."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, load_wine

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset

SETS = {
    name: f"label-efficiency/{name}.npz"
    for name in ("mfeat", "mnist3k", "fashion3k", "leaves", "bbcsport", "msrc", "prok", "feret")
}
HELD_OUT = {
    "cora": "formats/Cora.mat",
    "3sources": "formats/Data_3Sources.mat",
    "ngs": "formats/NGs_Per0.3.mat",
    "yale": "formats/Yale.mat",
    "citeseq": "formats/citeseq_demo.h5mu",
    "aml": "formats/AML_h5ad.h5ad",
    "pie": "papers/PIE.mat",
    "seeds": "papers/seeds_dataset.txt",
    "digits": load_digits,
    "wine": load_wine,
}
_MANY_CLASSES = 25


@dataclass(frozen=True)
class LabeledSet:
    source: object  # for Project.create
    views: list  # the same samples as jgcviz reads them, for the peers
    truth: np.ndarray  # classes numbered from 0


@lru_cache(maxsize=1)
def load_set(folder, name):
    where = (SETS | HELD_OUT)[name]
    source, truth = where(return_X_y=True) if callable(where) else (Path(folder) / where, None)
    dataset = read_dataset(source, ReadOptions(truth=truth))
    return LabeledSet(source, dataset.views, np.unique(dataset.truth, return_inverse=True)[1])


def starting_rows(truth, seed):
    rng = np.random.default_rng(seed)
    return np.array([rng.choice(np.flatnonzero(truth == c)) for c in range(truth.max() + 1)])


def mean_error(learner, truth, seed, least_batch=1):
    """The percentage of unlabeled samples that are wrong, averaged over the checkpoints.

    From one random label a class, up to 2, 3 and 5 labels a class on average. With many classes,
    a quarter as many samples as classes are asked at a time, and the last checkpoint is left out.
    The learner has ``teach(rows, classes)``, ``ask(count)`` and ``predict()``.
    """
    classes = int(truth.max()) + 1
    batch, multiples = (classes // 4, (2, 3)) if classes > _MANY_CLASSES else (1, (2, 3, 5))
    labeled = np.zeros(len(truth), bool)

    def give(rows):
        if len(rows) == 0 or labeled[rows].any():
            raise ValueError("The learner asked about no sample, or about a labeled one.")
        labeled[rows] = True
        learner.teach(rows, truth[rows])

    give(starting_rows(truth, seed))
    errors = []
    for multiple in multiples:
        while (left := multiple * classes - int(labeled.sum())) > 0:
            give(learner.ask(min(max(batch, least_batch), left)))
        errors.append((learner.predict() != truth)[~labeled].mean())
    return 100 * float(np.mean(errors))
