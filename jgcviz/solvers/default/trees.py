"""A forest on the columns of tables: half its trees split at the best cut, and half at random."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from jgcviz.arrays import Array
from jgcviz.late_imports import late
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.constants import FOLDS
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.inputs import Inputs

MOST_CLASSES = 100  # a leaf holds a number for each


@dataclass(frozen=True)
class Forest:
    trees: tuple[Any, ...]
    importance: Array  # of each column; sums to 1

    @classmethod
    def grow(cls, columns: Array, folds: Folds) -> "Forest":
        """Each tree leaves out one fold, where a bootstrap could leave out a whole rare class."""
        library = late("sklearn.tree")
        kinds = library.ExtraTreeRegressor, library.DecisionTreeRegressor
        known, targets = columns[folds.nodes], folds.targets.astype(np.float64)
        balance = targets @ (1 / targets.sum(axis=0))
        trees = []
        importance = np.full(columns.shape[1], 1e-9)
        for number in range(constants.TREES):
            held = folds.fold == number % FOLDS
            # On one-hot targets the squared error is Gini's impurity.
            kind = kinds[number // FOLDS % 2]
            tree = kind(max_features=constants.COLUMNS_A_SPLIT, random_state=number)
            trees.append(tree.fit(known, targets, balance * ~held, check_input=False).tree_)
            importance += tree.feature_importances_
        return cls(tuple(trees), importance / importance.sum())

    def scores(self, inputs: Inputs) -> Array:
        return np.asarray(np.mean(self.by_fold(inputs.columns), axis=0))

    def by_fold(self, columns: Array) -> list[Array]:
        """For each fold, the scores from the trees that did not see it."""
        if any(tree.n_features != columns.shape[1] for tree in self.trees):  # none would check
            raise ValueError("The trees were grown on other columns.")
        return [
            np.divide(
                sum(_leaf_values(tree, columns) for tree in trees),
                len(trees),
            )
            for trees in (self.trees[fold::FOLDS] for fold in range(FOLDS))
        ]


def _leaf_values(tree: Any, columns: Array) -> Array:
    return np.asarray(tree.value[:, :, 0].astype(np.float32).take(tree.apply(columns), axis=0))


def is_tree(value: object) -> bool:
    return type(value).__name__ == "Tree"


def tree_parts(tree: Any) -> tuple[Any, ...]:
    """What scikit-learn would pickle, which is only numbers."""
    return tuple(tree.__reduce__()[1:])


def tree_of(shape: tuple[Any, ...], state: dict[str, Any]) -> Any:
    """From `tree_parts`. They are checked, since a tree follows its indices blindly."""
    nodes = state["nodes"]
    forks = np.flatnonzero(nodes["left_child"] != -1)
    children = np.array([nodes["left_child"][forks], nodes["right_child"][forks]])
    is_sound = ((forks < children) & (children < len(nodes))).all()
    has_columns = np.isin(nodes["feature"][forks], np.arange(shape[0])).all()
    if not (is_sound and has_columns and 0 < len(nodes) == state["node_count"]):
        raise ValueError("A tree is damaged.")
    tree = _tree_class()(*shape)
    tree.__setstate__(state)
    return tree


@cache
def _tree_class() -> Any:
    """It has no public name."""
    return type(late("sklearn.tree").DecisionTreeRegressor().fit([[0]], [0]).tree_)
