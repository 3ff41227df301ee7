"""The data sets and the protocol that jgcviz and its peers are both measured by."""

import math
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_wine

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset

PROTOCOL = "few labels"
TIME_LIMIT = 40  # CPU seconds a seed
SETS = {
    name: f"label-efficiency/{name}.npz"
    for name in ("mfeat", "mnist3k", "fashion3k", "leaves", "bbcsport", "msrc", "prok", "feret")
}


def _keel(*names):
    return {name: f"keel/{name}.dat" for name in names}


# These shaped the defaults, as the eight did. None is a real-work table, which would count twice.
DEVELOPMENT = {
    "cora": "formats/Cora.mat",
    "citeseq": "formats/citeseq_demo.h5mu",
    "aml": "formats/AML_h5ad.h5ad",
    "digits": load_digits,
    "wine": load_wine,
    "3sources": "formats/Data_3Sources.mat",
    "ngs": "formats/NGs_Per0.3.mat",
    "yale": "formats/Yale.mat",
    "pie": "papers/PIE.mat",
    "seeds": "papers/seeds_dataset.txt",
    **_keel("texture", "wdbc", "movement_libras", "twonorm", "penbased", "letter"),
    **_keel("vowel", "iris", "ionosphere", "sonar", "mushroom"),
}
EVERY_SET = SETS | DEVELOPMENT
_MOST_TABLE_ROWS = 1500
_MANY_CLASSES = 25


@dataclass(frozen=True)
class LabeledSet:
    source: object  # for Project.create
    views: list  # the same samples as jgcviz reads them, for the peers
    truth: np.ndarray  # classes numbered from 0


@lru_cache(maxsize=1)
def load_set(folder, name):
    where = EVERY_SET[name]
    if callable(where):
        source, truth = where(return_X_y=True)
    elif where.startswith("keel/"):
        source, truth = _keel_table(Path(folder) / where)
    elif where.endswith(".txt"):  # numbers with no header, and the class last
        table = np.loadtxt(Path(folder) / where)
        source, truth = table[:, :-1], table[:, -1].astype(int)
    else:
        source, truth = Path(folder) / where, None
    dataset = read_dataset(source, ReadOptions(truth=truth))
    return LabeledSet(source, dataset.views, np.unique(dataset.truth, return_inverse=True)[1])


def _keel_table(path):
    """A UCI set as the KEEL repository gives it: the class comes last."""
    table = pd.read_csv(path, header=None, comment="@", skipinitialspace=True)
    table = table.sample(min(len(table), _MOST_TABLE_ROWS), random_state=0)
    return pd.get_dummies(table.iloc[:, :-1]).to_numpy(float), table.iloc[:, -1].tolist()


def starting_rows(truth, seed):
    rng = np.random.default_rng(seed)
    return np.array([rng.choice(np.flatnonzero(truth == c)) for c in range(truth.max() + 1)])


def mean_error(learner, truth, seed, least_batch=1, limit=math.inf):
    """The percentage of unlabeled samples that are wrong, averaged over the checkpoints.

    From one random label a class, up to 2, 3 and 5 labels a class on average. With many classes,
    a quarter as many samples as classes are asked at a time, and the last checkpoint is left out.
    The learner has ``teach(rows, classes)``, ``ask(count)`` and ``predict()``. Any learner that
    passes ``limit`` seconds of CPU time is stopped, so that a busy machine stops nobody.
    """
    classes = int(truth.max()) + 1
    batch, multiples = (classes // 4, (2, 3)) if classes > _MANY_CLASSES else (1, (2, 3, 5))
    labeled, start = np.zeros(len(truth), bool), time.process_time()

    def give(rows):
        if len(rows) == 0 or labeled[rows].any():
            raise ValueError("The learner asked about no sample, or about a labeled one.")
        labeled[rows] = True
        learner.teach(rows, truth[rows])
        if time.process_time() - start >= limit:
            raise TimeoutError(f"passed the limit of {limit:g} s")

    give(starting_rows(truth, seed))
    errors = []
    for multiple in multiples:
        while (left := multiple * classes - int(labeled.sum())) > 0:
            give(learner.ask(min(max(batch, least_batch), left)))
        errors.append((learner.predict() != truth)[~labeled].mean())
    return 100 * float(np.mean(errors))
