"""Label a data set with as few human labels as possible."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jgcviz.core.prediction.classifier import Classifier
    from jgcviz.errors import JgcvizError
    from jgcviz.project import Project
    from jgcviz.solvers.classics import FME, GFHF, LGC
    from jgcviz.solvers.default.estimator import AutoJGC
    from jgcviz.solvers.jgcmfme import JGCMFME
    from jgcviz.solvers.relish import ReLISH

__all__ = [
    "FME",
    "GFHF",
    "JGCMFME",
    "LGC",
    "AutoJGC",
    "Classifier",
    "JgcvizError",
    "Project",
    "ReLISH",
]

# Loaded on first use: scikit-learn alone takes a second to import.
_HOMES = {
    "AutoJGC": "solvers.default.estimator",
    "Classifier": "core.prediction.classifier",
    "FME": "solvers.classics",
    "GFHF": "solvers.classics",
    "JGCMFME": "solvers.jgcmfme",
    "LGC": "solvers.classics",
    "JgcvizError": "errors",
    "Project": "project",
    "ReLISH": "solvers.relish",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jgcviz' has no attribute {name!r}")
    return getattr(import_module(f"jgcviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
