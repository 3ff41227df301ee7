"""The settings that choose a model, and the named models that a project offers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Final

import numpy as np

from jgcviz import limits
from jgcviz.errors import InputError
from jgcviz.features.preparation import Recipe

MOST_NEIGHBOURS: Final = 200


@dataclass(frozen=True)
class Settings:
    """Every number has the meaning that it has in the estimator of the same method."""

    method: str = "jgc"
    n_neighbors: int = 10
    lam: float = 1.0
    mu: float = 0.02
    alpha: float = 1.0
    label_weight: float = 100.0
    beta: float = 0.0
    sigma: float | None = None
    preprocess: Recipe = "pca"
    max_iter: int = 10
    tol: float = 1e-4
    centre: bool = False
    feedback: float = 0.0
    hub_discount: float = 0.0
    learn_metric: bool = False
    weigh_views: bool = False
    graph_size: int = 100_000  # of a project; see `service.ground`
    linear_rank: int | None = None  # bounds the cost of the linear term

    def __post_init__(self) -> None:
        for name in ("lam", "label_weight", "alpha"):
            _require_number(name, getattr(self, name), positive=True)
        for name in ("mu", "beta", "tol", "feedback", "hub_discount"):
            _require_number(name, getattr(self, name), positive=False)
        if self.sigma is not None:
            _require_number("sigma", self.sigma, positive=True)
        _require_count("n_neighbors", self.n_neighbors, 1, MOST_NEIGHBOURS)
        _require_count("graph_size", self.graph_size, 100, limits.SAMPLES.most)
        _require_count("max_iter", self.max_iter, 0, 1000)
        for name in ("centre", "learn_metric", "weigh_views"):
            if not isinstance(getattr(self, name), bool | np.bool_):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}.")
        if self.preprocess not in (None, "pca", "kind", "ensemble"):
            raise InputError(
                f"preprocess must be None, 'pca', 'kind' or 'ensemble', not {self.preprocess!r}."
            )
        if self.method == "lgc" and self.alpha >= 1:
            raise InputError(f"LGC's alpha must be below 1, not {self.alpha!r}.")

    @classmethod
    def of(cls, method: str, parameters: Mapping[str, Any]) -> "Settings":
        """Settings from those of an estimator's parameters that are settings."""
        known = {field.name for field in fields(cls)}
        return cls(method, **{name: value for name, value in parameters.items() if name in known})


def _require_number(name: str, value: object, *, positive: bool) -> None:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not math.isfinite(number) or number < 0 or (positive and number == 0):
        bound = "above 0" if positive else "of at least 0"
        raise InputError(f"{name} must be a number {bound}, not {value!r}.")


def _require_count(name: str, value: object, least: int, most: int) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")


DEFAULT: Final = replace(
    Settings(),
    preprocess="ensemble",
    max_iter=3,
    tol=0.0,  # the scaled feedback is not in the objective, so that cannot say when to stop
    centre=True,
    feedback=0.3,
    hub_discount=0.4,
    learn_metric=True,
    weigh_views=True,
    linear_rank=64,
)
