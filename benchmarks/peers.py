"""Other libraries' learners, each with margin sampling, and the two preparations they run on.

python -m benchmarks.peers --data FOLDER
"""

import argparse
import warnings
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.neighbors import NearestNeighbors, kneighbors_graph
from sklearn.semi_supervised import LabelSpreading

from benchmarks.labeling_protocol import EVERY_SET, PROTOCOL, TIME_LIMIT, load_set, mean_error
from benchmarks.processes import RESULTS, Job, run_jobs
from jgcviz.arrays import dense

SEEDS = range(3)
PREPARATIONS = ("z-scored", "view-balanced")
_NEIGHBOURS = 10
_MOST_COMPONENTS = 256  # LDA holds a covariance for each class, too large for thousands of columns


def require(*libraries):
    """Stops before a run, which would keep a missing library's error as a peer's result."""
    if missing := [name for name in libraries if find_spec(name) is None]:
        raise SystemExit(
            f'The peers need {" and ".join(missing)}. Run pip install ".[benchmarks]".'
        )


def require_files(data, files):
    for path in [data / file for file in files if not callable(file)]:
        if not path.is_file():
            raise SystemExit(f"There is no file {path}. Build it with python -m benchmarks.sets.")


def _graphlearning():
    import graphlearning  # late, so that scikit-learn's peers run without it

    return graphlearning


class Features:
    """Prepared points, and what the peers derive from them once."""

    def __init__(self, points):
        self.points = points

    @classmethod
    def of(cls, views, preparation):
        return cls(np.hstack([_prepared(view, preparation) for view in views]))

    @cached_property
    def graph(self):
        search = NearestNeighbors(n_neighbors=_NEIGHBOURS + 1).fit(self.points)
        distances, indices = search.kneighbors(self.points)
        # GraphLearning divides by the last distance, which is zero among copies.
        knn_data = indices, np.maximum(distances, 1e-12)
        return _graphlearning().weightmatrix.knn(None, _NEIGHBOURS, knn_data=knn_data)

    @cached_property
    def connectivity(self):
        return kneighbors_graph(self.points, _NEIGHBOURS, include_self=True)

    @cached_property
    def components(self):
        if min(self.points.shape) <= _MOST_COMPONENTS:
            return PCA().fit_transform(self.points)
        return PCA(_MOST_COMPONENTS, random_state=0).fit_transform(self.points)


def _prepared(view, preparation):
    """Counts become tf-idf in both preparations. What is missing gets the column's mean."""
    present = slice(None) if view.present is None else view.present
    values = dense(view.values)[present].astype(np.float64)
    values = np.nan_to_num(np.where(np.isnan(values), np.nanmean(values, axis=0), values))
    counts = _holds_counts(values)
    if counts:
        values = TfidfTransformer(sublinear_tf=True).fit_transform(values).toarray()
    values -= values.mean(axis=0)
    if preparation == "view-balanced":
        values /= np.sqrt(values.var(axis=0).sum()) or 1
    elif not counts:
        spread = values.std(axis=0)
        values /= np.where(spread > 1e-12, spread, 1)
    filled = np.zeros(view.values.shape)
    filled[present] = values
    return filled


def _holds_counts(values):
    return values.min() >= 0 and (values == values.round()).all() and (values == 0).mean() > 0.85


def _laplace(features, rows, classes):
    return _graphlearning().ssl.laplace(features.graph).fit(rows, classes)


def _poisson(features, rows, classes):
    return _graphlearning().ssl.poisson(features.graph).fit(rows, classes)


def _pwll(features, rows, classes):
    model = _graphlearning().ssl.laplace(features.graph, reweighting="poisson", tau=1e-3)
    return model.fit(rows, classes)


def _label_spreading(features, rows, classes):
    # The graph of kernel="knn", which would search for it again at every fit.
    model = LabelSpreading(lambda *_: features.connectivity.copy(), alpha=0.9, max_iter=100)
    partial = _partial_labels(features, rows, classes)
    return model.fit(features.points[:, :1], partial).label_distributions_


def _shrinkage_lda(features, rows, classes):
    points, count = features.components, classes.max() + 1
    if len(rows) == count:  # one label a class gives no covariance
        return -euclidean_distances(points, points[rows[np.argsort(classes)]], squared=True)
    model = LinearDiscriminantAnalysis("lsqr", shrinkage=0.5, priors=np.full(count, 1 / count))
    scores = model.fit(points[rows], classes).decision_function(points)
    return scores if scores.ndim == 2 else np.column_stack([-scores, scores])


def _logistic_regression(features, rows, classes):
    from skactiveml.classifier import SklearnClassifier  # late, as GraphLearning is

    # Unit variance a column on average, so that the penalty means the same in both preparations.
    points = features.points / features.points.std()
    model = SklearnClassifier(LogisticRegression(max_iter=200), missing_label=-1, random_state=0)
    return model.fit(points[rows], classes).predict_proba(points)


def _partial_labels(features, rows, classes):
    partial = np.full(len(features.points), -1)
    partial[rows] = classes
    return partial


PEERS = {
    "Laplace": _laplace,
    "Poisson": _poisson,
    "PWLL": _pwll,
    "LabelSpreading": _label_spreading,
    "shrinkage LDA": _shrinkage_lda,
    "logistic regression": _logistic_regression,
}


class MarginLearner:
    """Refits a peer after each batch, and asks where its two best scores are closest."""

    def __init__(self, score, features):
        self._score, self._features = score, features
        self._labels, self._given = np.full(len(features.points), -1), np.zeros(0, int)

    def teach(self, rows, classes):
        self._labels[rows] = classes
        given = self._given = np.concatenate([self._given[~np.isin(self._given, rows)], rows])
        # Wrong answers can leave a class without a label, and the scores without its column.
        self._classes, numbers = np.unique(self._labels[given], return_inverse=True)
        if len(self._classes) == 1:
            self._scores = np.zeros((len(self._labels), 2))
            return
        with warnings.catch_warnings(action="ignore"):
            self._scores = self._score(self._features, given, numbers)
        if not np.isfinite(self._scores).all():
            raise ArithmeticError("its scores are not finite")

    def ask(self, count):
        free = np.flatnonzero(self._labels < 0)
        second, best = np.sort(self._scores[free], axis=1)[:, -2:].T
        return free[np.argsort(best - second, kind="stable")[:count]]

    def predict(self):
        return self._classes[self._scores.argmax(axis=1)]


def peer_error(data, name, seeds, limit, peer, preparation):
    labeled_set = load_set(data, name)
    features = Features.of(labeled_set.views, preparation)
    errors = [
        mean_error(MarginLearner(PEERS[peer], features), labeled_set.truth, seed, limit=limit)
        for seed in seeds
    ]
    return float(np.mean(errors))


def jobs_of(data, name, seeds, limit):
    """Every peer on every preparation of one set, for `run_jobs`."""
    return {
        (PROTOCOL, name, f"{peer}, {way}"): Job(peer_error, (data, name, seeds, limit, peer, way))
        for peer in PEERS
        for way in PREPARATIONS
    }


def main():
    parser = argparse.ArgumentParser(description="Run the peers of the few-label benchmark.")
    add = parser.add_argument
    add("--data", type=Path, required=True, help="as built by benchmarks.sets")
    add("--sets", nargs="+", choices=EVERY_SET, default=EVERY_SET, help="only these sets")
    add("--jobs", type=int, default=2, help="processes, of one thread each")
    add("--results", type=Path, default=RESULTS / "peers_few_labels.jsonl", help="to resume from")
    options, jobs = parser.parse_args(), {}
    require("graphlearning", "skactiveml")
    require_files(options.data, [EVERY_SET[name] for name in options.sets])
    for name in options.sets:
        jobs |= jobs_of(options.data, name, SEEDS, TIME_LIMIT)
    run_jobs(jobs, options.jobs, options.results)


if __name__ == "__main__":
    main()
