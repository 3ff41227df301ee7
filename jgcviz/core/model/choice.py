"""The model that a project uses: a name, and the parameters that the user has changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final, TypeAlias

from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.method import Method
from jgcviz.solvers.registry import METHODS

ModelSpec: TypeAlias = str | Mapping[str, Any] | None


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
        if name not in METHODS:
            raise InputError(f"There is no model {name!r}. Choose from {', '.join(METHODS)}.")
        off = given.pop("views_off", ())
        if not isinstance(off, str | list | tuple | set):
            raise InputError(f"views_off must be a view's name or a list of names, not {off!r}.")
        for parameter in given.keys() - METHODS[name].words():
            known = ", ".join(METHODS[name].words())
            raise InputError(f"The model {name} has no parameter {parameter!r}. It has {known}.")
        plain = {key: getattr(value, "item", lambda v=value: v)() for key, value in given.items()}
        METHODS[name](**plain)  # checks the values
        return cls(name, plain, (off,) if isinstance(off, str) else tuple(off))

    def spec(self) -> dict[str, Any]:
        views_off = {"views_off": list(self.views_off)} if self.views_off else {}
        return {"name": self.name, **self.parameters, **views_off}

    @property
    def method(self) -> Method:
        return METHODS[self.name](**self.parameters)

    @property
    def reads_weak_labels(self) -> bool:
        """The published methods stay as they were published."""
        return self.name == "default"

    def for_tags(self) -> Default:
        if not isinstance(method := self.method, Default):
            raise InputError(
                f"{method.title} gives one class a sample. Tags need the default model."
            )
        return method

    def views_used(self, dataset: Dataset) -> list[int]:
        """It refuses a choice that does not suit the data."""
        if dataset.has_tags:
            self.for_tags()
        names = [view.name for view in dataset.views]
        for name in set(self.views_off) - set(names):
            raise InputError(f"There is no view {name!r}. The views are {', '.join(names)}.")
        used = [number for number, name in enumerate(names) if name not in self.views_off]
        if not used:
            raise InputError("At least one view must stay on.")
        return used
