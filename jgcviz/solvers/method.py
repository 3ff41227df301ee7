"""What every method has: its graph's shape, a way to learn, and checks of its parameters."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, ClassVar, Final

import numpy as np

from jgcviz import limits
from jgcviz.arrays import Array, Matrix
from jgcviz.errors import Code, InputError
from jgcviz.evidence import Evidence
from jgcviz.features.preparation import Recipe
from jgcviz.progress import Progress, silent
from jgcviz.schema import ViewKind
from jgcviz.solvers.geometry import Geometry, Shape
from jgcviz.solvers.learned import Learned

MOST_NEIGHBOURS: Final = 200
_RECIPES: Final = (None, "pca", "kind", "ensemble")


def parameter(usual: Any, words: str, wanted: str, holds: Any) -> Any:
    """A field with its name in plain words, and the test that its value must pass."""
    return field(default=usual, metadata={"words": words, "wanted": wanted, "holds": holds})


def positive(usual: float | None, words: str, below: float = math.inf) -> Any:
    """None is allowed where it is the usual value."""
    wanted = "a number above 0" + (f" and below {below:g}" if below < math.inf else "")
    return parameter(usual, words, wanted, lambda v: v is usual or 0 < _number(v) < below)


def weight(usual: float, words: str) -> Any:
    return parameter(usual, words, "a number of at least 0", lambda v: 0 <= _number(v) < math.inf)


def count(usual: int, words: str, least: int, most: int) -> Any:
    wanted = f"a whole number from {least} to {most}"
    return parameter(
        usual, words, wanted, lambda v: isinstance(v, Integral) and least <= _number(v) <= most
    )


def switch(usual: bool, words: str) -> Any:
    return parameter(usual, words, "true or false", lambda v: isinstance(v, bool | np.bool_))


def recipe(usual: Recipe) -> Any:
    wanted = "None, 'pca', 'kind' or 'ensemble'"
    return parameter(usual, "Prepare the views", wanted, lambda v: v in _RECIPES)


def _number(value: object) -> float:
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """The fields are the parameters that a user may set, at the values that a project uses."""

    name: ClassVar[str]
    title: ClassVar[str]
    knows_kinds: ClassVar[bool] = False

    n_neighbors: int = count(10, "Neighbours of a sample", 1, MOST_NEIGHBOURS)
    preprocess: Recipe = recipe("kind")  # noqa: RUF009
    weigh_views: bool = switch(False, "Weigh the views")
    centre: bool = switch(True, "Even out the classes")
    graph_size: int = count(100_000, "Most samples in the graph", 100, limits.SAMPLES.most)

    def __post_init__(self) -> None:
        for one in fields(self):
            if not one.metadata["holds"](value := getattr(self, one.name)):
                raise InputError(
                    f"{one.name} must be {one.metadata['wanted']}, not {value!r}.",
                    code=Code.BAD_PARAMETER,
                    subject=one.name,
                )

    @classmethod
    def words(cls) -> dict[str, str]:
        """Each parameter in plain words."""
        return {one.name: one.metadata["words"] for one in fields(cls)}

    @property
    def shape(self) -> Shape:
        return Shape(self.preprocess, self.weigh_views, self.n_neighbors, self.knows_kinds)

    def geometry(
        self,
        views: Sequence[Matrix],
        present: Array | None = None,
        kinds: Sequence[ViewKind] | None = None,
        progress: Progress = silent,
        placed: Sequence[Matrix] | None = None,
    ) -> Geometry:
        """As a project uses it."""
        geometry = Geometry.of(views, self.shape, present, kinds, progress, placed)
        return replace(geometry, is_live=True)

    @abstractmethod
    def learn(self, geometry: Geometry, evidence: Evidence, progress: Progress = silent) -> Learned:
        """The samples of the ``evidence`` are the nodes."""

    def first_guess(self, geometry: Geometry, evidence: Evidence) -> Learned | None:
        """Something quick to show until `learn` is done, where that takes long."""
        return None
