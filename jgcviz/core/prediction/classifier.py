"""A scikit-learn classifier of raw samples, which needs no project folder."""

import tempfile
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from jgcviz.arrays import Array
from jgcviz.core.model.choice import ModelChoice, ModelSpec
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.prediction.classifier_file import Saved
from jgcviz.core.prediction.predictor import as_sources
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.writers.tables import whole_file


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts class names for texts, a DataFrame's rows, paths of photos, or arrays.

    Get one from `Project.classifier`, `load` or `fit`. ``model`` is as in `Project.create`.
    """

    _saved: Saved

    def __init__(self, model: ModelSpec = None) -> None:
        self.model = model

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        """For `Project`; not part of the interface."""
        return cls(snapshot.fit.choice.spec())._holding(Saved.of(snapshot))  # noqa: SLF001

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """No code in the file is run. Only a file of another release is learned again."""
        saved = Saved.read(Path(path))
        return cls(saved.model)._holding(saved)  # noqa: SLF001

    def fit(self, X: Any, y: Any) -> Self:
        """None or -1 in ``y`` means unlabeled. Lists in ``y`` are tags."""
        tags = any(isinstance(one, list | set) for one in y) or None
        options = ReadOptions.of(labels=list(y), truth=NONE, id_column=NONE, tags=tags)
        dataset = read_dataset(as_sources(X), options)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            choice = ModelChoice.parse(self.model)
            with closing(Workspace.create(Path(scratch) / "work", dataset, choice)) as workspace:
                saved = Saved.of(workspace.model.settled())
        if tags:
            return self._holding(saved)
        given = dict(zip(dataset.labels or (), y, strict=True))
        names = sorted(saved.classes, key=given.__getitem__)
        return self._holding(saved.answering({name: given[name] for name in names}))

    def save(self, path: str | PathLike[str]) -> None:
        check_is_fitted(self)
        with whole_file(Path(path)) as stream:
            self._saved.write(stream)

    def table(self, X: Any, *, probabilities: bool = False) -> pd.DataFrame:
        """As `Project.predict`."""
        check_is_fitted(self)
        return replace(self._saved.predictor, probabilities=probabilities).of_sources(X, {})

    def predict(self, X: Any) -> Array:
        """None for a sample that is empty, or that no label reaches. Tags come as lists."""
        labels = self._in_order(X, False)["label"]
        if self._saved.predictor.like.has_tags:
            return np.asarray(labels)
        found = [self._saved.classes.get(name) for name in labels]
        return np.array(found, object if None in found else self.classes_.dtype)

    def predict_proba(self, X: Any) -> Array:
        table, name_of = self._in_order(X, True), {v: k for k, v in self._saved.classes.items()}
        shares = table[[f"probability:{name_of[one]}" for one in self.classes_]]
        return np.asarray(
            shares.fillna(0 if self._saved.predictor.like.has_tags else 1 / len(self.classes_))
        )

    def unfamiliar(self, X: Any) -> Array:
        """Whether each sample is unlike anything that the labels speak of."""
        return np.asarray(self._in_order(X, False)["unfamiliar"])

    def _in_order(self, X: Any, probabilities: bool) -> pd.DataFrame:
        check_is_fitted(self)
        predictor = replace(self._saved.predictor, probabilities=probabilities)
        return predictor.of_sources(X, {"id_column": NONE})

    def _holding(self, saved: Saved) -> Self:
        self._saved = saved
        self.classes_ = np.array([*saved.classes.values()], None if saved.has_values else object)
        return self
