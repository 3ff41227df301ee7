"""What a user would script: an embedding or encoded columns, a classifier, and margin sampling.

python -m benchmarks.real_work_peers --data FOLDER
"""

import argparse
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from benchmarks.peers import PEERS as GRAPH_PEERS
from benchmarks.peers import SEEDS, Features, MarginLearner, require, require_files
from benchmarks.processes import RESULTS, Job, run_jobs
from benchmarks.real_work_protocol import EVERY_SET, PROTOCOL, curve, load_set
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset

# Named here, so that the peers' kept results outlast a change of jgcviz's defaults.
TEXT_ENCODERS = ("sentence-transformers/all-MiniLM-L6-v2", "intfloat/e5-small-v2")
PHOTO_ENCODERS = ("facebook/dinov2-small",)
_MOST_CATEGORIES = 100
_WORDS_SHARE = 0.25  # of the squared distance between two texts


class TextFeatures(Features):
    """The usual peers get the first encoder's vectors. The equal ones get all that jgcviz gets."""

    def __init__(self, texts, embeddings):
        super().__init__(normalize(embeddings[0]))
        self._texts, self._embeddings = texts, embeddings

    @cached_property
    def both_encoders(self):
        return np.hstack([_unit_power(one - one.mean(axis=0)) for one in self._embeddings]) / 2**0.5

    @cached_property
    def kernel_with_words(self):
        words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit_transform(self._texts)
        by_words = euclidean_distances(words, squared=True)
        by_meaning = euclidean_distances(self.both_encoders, squared=True)
        return np.exp(-(_WORDS_SHARE * by_words + (1 - _WORDS_SHARE) * by_meaning) / 2)


def _unit_power(points):
    return points / np.linalg.norm(points) * len(points) ** 0.5


def _encoded_columns(table):
    numbers = table.select_dtypes("number")
    words = table.drop(columns=["id", *numbers])
    few = words.loc[:, words.nunique() <= _MOST_CATEGORIES]
    blocks = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
    blocks += [pd.get_dummies(few[name]) for name in few]
    return _unit_power(np.hstack(blocks).astype(float))


def _kind(path, table):
    if path.with_suffix(".zip").exists():
        return "photos"
    return "texts" if "text" in table else "table"


def embeddings(data, name):
    """For a set of texts or photos, each encoder's vectors, as jgcviz's reader makes them."""
    path, table, _ = load_set(data, name)
    if _kind(path, table) == "photos":
        source, options = path.with_suffix(".zip"), ReadOptions(encoders=PHOTO_ENCODERS)
    else:
        source, options = table, ReadOptions(encoders=TEXT_ENCODERS, text_column="text")
    dataset = read_dataset(source, options)
    if list(dataset.ids) != list(table.id):
        raise ValueError("The samples that were read are not those of the table.")
    by_encoder = {view.encoder: view.values for view in dataset.views}
    return [by_encoder[encoder].astype(float) for encoder in options.encoders]


@lru_cache(maxsize=1)
def _features(data, name):
    path, table, _ = load_set(data, name)
    match _kind(path, table):
        case "texts":
            return TextFeatures(table.text, embeddings(data, name))
        case "photos":
            return Features(normalize(embeddings(data, name)[0]))
    return Features(_encoded_columns(table))


def _probabilities_of(model, points="points"):
    def score(features, rows, classes):
        values = getattr(features, points)
        return model.fit(values[rows], classes).predict_proba(values)

    return score


def _svm_scores(to_labeled, rows, classes):
    model = OneVsRestClassifier(SVC(C=10, kernel="precomputed", class_weight="balanced"))
    scores = model.fit(to_labeled[rows], classes).decision_function(to_labeled)
    return scores if scores.ndim == 2 else np.column_stack([-scores, scores])


def _svm(features, rows, classes):
    gamma = 1 / (2 * features.points.var(axis=0).sum())
    return _svm_scores(rbf_kernel(features.points, features.points[rows], gamma), rows, classes)


def _svm_with_words(features, rows, classes):
    return _svm_scores(features.kernel_with_words[:, rows], rows, classes)


_BALANCED = {"class_weight": "balanced", "random_state": 0}
_USUAL = {
    "logistic regression": _probabilities_of(LogisticRegression(C=100, **_BALANCED)),
    "random forest": _probabilities_of(RandomForestClassifier(60, random_state=0)),
    "RBF SVM": _svm,
    "Laplace": GRAPH_PEERS["Laplace"],
}
_EQUAL = {
    "photos": {},  # the usual peers have jgcviz's encoder already
    "texts": {
        "logistic regression, both encoders": _probabilities_of(
            LogisticRegression(C=100, **_BALANCED), "both_encoders"
        ),
        "RBF SVM, both encoders and words": _svm_with_words,
    },
    "table": {
        "balanced forest": _probabilities_of(
            RandomForestClassifier(100, min_samples_leaf=2, **_BALANCED)
        ),
        "balanced extra trees": _probabilities_of(ExtraTreesClassifier(100, **_BALANCED)),
        "gradient boosting": _probabilities_of(
            HistGradientBoostingClassifier(
                max_iter=40, max_depth=4, min_samples_leaf=3, **_BALANCED
            )
        ),
    },
}
PEERS = _USUAL | _EQUAL["texts"] | _EQUAL["table"]


def peers_for(data, name):
    path, table, _ = load_set(data, name)
    return [*_USUAL, *_EQUAL[_kind(path, table)]]


def learner(data, name, peer):
    """A new learner that has no label yet, with ``teach``, ``ask`` and ``predict``."""
    return MarginLearner(PEERS[peer], _features(data, name))


def peer_result(data, name, seeds, peer):
    *_, truth = load_set(data, name)
    curves = np.array([curve(learner(data, name, peer), truth, seed) for seed in seeds])
    return {"losses": curves.mean(axis=0).round(3).tolist(), "by_seed": curves.round(3).tolist()}


def main():
    parser = argparse.ArgumentParser(description="Run the peers of the real-work benchmark.")
    add = parser.add_argument
    add("--data", type=Path, required=True, help="as built by benchmarks.sets")
    add("--sets", nargs="+", choices=EVERY_SET, default=EVERY_SET, help="only these sets")
    add("--jobs", type=int, default=2, help="processes, of one thread each")
    add("--results", type=Path, default=RESULTS / "peers_real_work.jsonl", help="to resume from")
    options = parser.parse_args()
    require("graphlearning")
    require_files(options.data, [EVERY_SET[name] for name in options.sets])
    jobs = {
        (PROTOCOL, name, peer): Job(peer_result, (options.data, name, SEEDS, peer))
        for name in options.sets
        for peer in peers_for(options.data, name)
    }
    run_jobs(jobs, options.jobs, options.results)


if __name__ == "__main__":
    main()
