"""The model that a project uses: a name, and the parameters that the user has changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final, TypeAlias

from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.solvers.settings import DEFAULT, Settings

ModelSpec: TypeAlias = str | Mapping[str, Any] | None


@dataclass(frozen=True)
class Model:
    title: str
    settings: Settings
    parameters: tuple[str, ...]  # those that mean something to it


_FME = ("n_neighbors", "lam", "mu", "alpha", "label_weight")
_ANY = ("preprocess", "weigh_views", "centre", "graph_size")
_JGC = (*_FME, "beta", "max_iter", "feedback", "hub_discount", "learn_metric", *_ANY)
_FIXED = Settings(preprocess="kind", centre=True, linear_rank=DEFAULT.linear_rank)
MODELS: Final = {
    "default": Model("JGC-MFME, extended", DEFAULT, _JGC),
    "jgcmfme": Model("JGC-MFME, as published", Settings(), _JGC),
    "fme": Model("FME", replace(_FIXED, method="fme"), (*_FME, "sigma", *_ANY)),
    "relish": Model(
        "ReLISH",
        replace(_FIXED, method="relish", beta=0.01),
        ("n_neighbors", "alpha", "beta", "sigma", *_ANY),
    ),
    "lgc": Model(
        "LGC", replace(_FIXED, method="lgc", alpha=0.99), ("n_neighbors", "alpha", "sigma", *_ANY)
    ),
    # Large enough to hold the labels, and small enough for a removal to stay exact.
    "gfhf": Model(
        "GFHF", replace(_FIXED, method="gfhf", label_weight=1e4), ("n_neighbors", "sigma", *_ANY)
    ),
}
_ALIASES: Final = {"jgc-mfme": "jgcmfme", "paper": "jgcmfme"}


@dataclass(frozen=True)
class ModelChoice:
    name: str = "default"
    parameters: dict[str, Any] = field(default_factory=dict)
    views_off: tuple[str, ...] = ()

    @classmethod
    def parse(cls, spec: ModelSpec) -> "ModelChoice":
        """From a model's name, or a mapping of ``name``, ``views_off`` and parameters."""
        if not isinstance(spec, str | Mapping | None):
            raise InputError(f"A model is a name or a dict, not a {type(spec).__name__}.")
        given = {"name": spec} if isinstance(spec, str) else dict(spec or {})
        name = str(given.pop("name", "default")).lower()
        name = _ALIASES.get(name, name)
        if name not in MODELS:
            raise InputError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
        off = given.pop("views_off", ())
        if not isinstance(off, str | list | tuple | set):
            raise InputError(f"views_off must be a view's name or a list of names, not {off!r}.")
        for parameter in given.keys() - MODELS[name].parameters:
            known = ", ".join(MODELS[name].parameters)
            raise InputError(f"The model {name} has no parameter {parameter!r}. It has {known}.")
        plain = {key: getattr(value, "item", lambda v=value: v)() for key, value in given.items()}
        replace(MODELS[name].settings, **plain)  # checks the values
        return cls(name, plain, (off,) if isinstance(off, str) else tuple(off))

    def spec(self) -> dict[str, Any]:
        views_off = {"views_off": list(self.views_off)} if self.views_off else {}
        return {"name": self.name, **self.parameters, **views_off}

    @property
    def settings(self) -> Settings:
        return replace(MODELS[self.name].settings, **self.parameters)

    def views_used(self, dataset: Dataset) -> list[int]:
        names = [view.name for view in dataset.views]
        for name in set(self.views_off) - set(names):
            raise InputError(f"There is no view {name!r}. The views are {', '.join(names)}.")
        used = [number for number, name in enumerate(names) if name not in self.views_off]
        if not used:
            raise InputError("At least one view must stay on.")
        return used
