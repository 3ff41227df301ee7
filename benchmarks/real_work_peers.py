"""What a user would script: an embedding or encoded columns, a classifier, and margin sampling."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from benchmarks.peers import PEERS as GRAPH_PEERS
from benchmarks.peers import Features, MarginLearner
from benchmarks.real_work_protocol import curve, load_set

_MOST_CATEGORIES = 100


def _points(path, table):
    """The embedding beside the file (MiniLM or DINOv2-small), or z-scores and one-hot columns."""
    if (embedding := path.with_suffix(".npy")).exists():
        return normalize(np.load(embedding).astype(float))
    numbers = table.select_dtypes("number")
    words = table.drop(columns=["id", *numbers])
    few = words.loc[:, words.nunique() <= _MOST_CATEGORIES]
    blocks = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
    points = np.hstack(blocks + [pd.get_dummies(few[name]) for name in few]).astype(float)
    return points / np.linalg.norm(points) * len(points) ** 0.5


def _logistic_regression(features, rows, classes):
    model = LogisticRegression(C=100, class_weight="balanced")
    return model.fit(features.points[rows], classes).predict_proba(features.points)


def _random_forest(features, rows, classes):
    model = RandomForestClassifier(60, random_state=0)
    return model.fit(features.points[rows], classes).predict_proba(features.points)


def _svm(features, rows, classes):
    gamma = 1 / (2 * features.points.var(axis=0).sum())
    kernel = rbf_kernel(features.points, features.points[rows], gamma)
    model = OneVsRestClassifier(SVC(C=10, kernel="precomputed", class_weight="balanced"))
    scores = model.fit(kernel[rows], classes).decision_function(kernel)
    return scores if scores.ndim == 2 else np.column_stack([-scores, scores])


PEERS = {
    "logistic regression": _logistic_regression,
    "random forest": _random_forest,
    "RBF SVM": _svm,
    "Laplace": GRAPH_PEERS["Laplace"],
}


def peer_result(data, name, seeds, peer):
    path, table, truth = load_set(data, name)
    features = Features(_points(path, table))
    curves = [curve(MarginLearner(PEERS[peer], features), truth, seed) for seed in seeds]
    return {"losses": np.mean(curves, axis=0).round(3).tolist()}
