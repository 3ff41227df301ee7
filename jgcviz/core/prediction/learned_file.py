"""A learned model as JSON and arrays. Reading it fills dataclasses, and runs none of their code.

skops does this too, but importing it takes longer than learning most models again.
"""

import dataclasses
import json
from enum import Enum
from functools import cache
from importlib import import_module, metadata
from typing import IO, Any

import numpy as np
from scipy import sparse

from jgcviz.core.model.cache import code_version
from jgcviz.graph.neighbours import Searcher
from jgcviz.solvers.default.trees import is_tree, tree_of, tree_parts

_HOMES = (
    *(f"jgcviz.{package}." for package in ("solvers", "features", "core.model")),
    *(f"jgcviz.{module}:" for module in ("schema", "evidence", "core.prediction.predictor")),
)


class OutdatedError(Exception):
    """Other code wrote it, and might have meant something else by it."""


def write_learned(model: object, stream: IO[bytes]) -> None:
    writer = _Writer()
    outline = json.dumps({"code": code_version(), "model": writer.plain(model)}).encode()
    np.savez(stream, *writer.arrays, outline=np.frombuffer(outline, np.uint8), allow_pickle=False)


def read_learned(stream: IO[bytes]) -> Any:
    """A damaged one raises a ValueError, a LookupError, a TypeError or an AttributeError."""
    with np.load(stream, allow_pickle=False) as stored:
        outline = json.loads(stored["outline"].tobytes())
        if outline["code"] != code_version():
            raise OutdatedError
        return _built(outline["model"], dict(stored))


class _Writer:
    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self._places: dict[int, int] = {}  # by an array's id, as many are shared

    def plain(self, value: Any) -> Any:
        """A JSON scalar, or a list that begins with the kind of the value."""
        if isinstance(value, Enum):
            return ["member", _name_of(value), value.value]
        if isinstance(value, np.ndarray | np.generic):
            if (place := self._places.setdefault(id(value), len(self.arrays))) == len(self.arrays):
                self.arrays.append(value)  # type: ignore[arg-type]
            return ["array" if isinstance(value, np.ndarray) else "scalar", f"arr_{place}"]
        if isinstance(value, str | int | float | None):
            return value
        if isinstance(value, list | tuple):
            return ["list" if isinstance(value, list) else "tuple", *map(self.plain, value)]
        if isinstance(value, dict):
            return ["dict", *map(self.plain, value.items())]
        if sparse.issparse(value):
            rows = sparse.csr_array(value)
            return ["sparse", *map(self.plain, (rows.data, rows.indices, rows.indptr, rows.shape))]
        if isinstance(value, Searcher):
            return ["searcher", self.plain(value.points), value.is_exact]
        if is_tree(value):
            return ["tree", _trees_version(), *map(self.plain, tree_parts(value))]
        fields = {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
        return ["dataclass", _name_of(value), self.plain(fields)]


def _built(plain: Any, arrays: dict[str, np.ndarray]) -> Any:
    if not isinstance(plain, list):
        return plain
    match [plain[0], *(_built(one, arrays) for one in plain[1:])]:
        case ["array", name]:
            return arrays[name]
        case ["scalar", name]:
            return arrays[name][()]
        case ["list", *items]:
            return items
        case ["tuple", *items]:
            return tuple(items)
        case ["dict", *items]:
            return dict(items)
        case ["sparse", data, indices, starts, shape]:
            (matrix := sparse.csr_array((data, indices, starts), shape)).check_format()
            return matrix
        case ["searcher", points, is_exact]:
            return Searcher(points, exact=is_exact)
        case ["tree", version, *parts]:
            if version != _trees_version():
                raise OutdatedError
            return tree_of(*parts)
        case ["member", name, value] if issubclass(kind := _class_named(name), Enum):
            return kind(value)
        case ["dataclass", name, fields]:
            made: Any = object.__new__(kind := _class_named(name))
            vars(made).update({one.name: fields[one.name] for one in dataclasses.fields(kind)})
            return made
    raise ValueError(f"It holds a {plain[0]!r}.")


@cache
def _trees_version() -> str:
    return metadata.version("scikit-learn")


def _name_of(value: object) -> str:
    _class_named(name := f"{type(value).__module__}:{type(value).__name__}")  # or it would not load
    return name


def _class_named(name: str) -> type:
    module, _, own = name.partition(":")
    found = getattr(import_module(module), own) if name.startswith(_HOMES) else None
    if not isinstance(found, type) or found.__module__ != module:
        raise ValueError(f"{name} is no part of a model.")
    return found
