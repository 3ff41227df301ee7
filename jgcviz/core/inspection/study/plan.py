"""What a study is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Final

from jgcviz.core.model.choice import ModelChoice, ModelSpec
from jgcviz.errors import InputError
from jgcviz.solvers.registry import METHODS

MODEL_TITLES: Final = {name: method.title for name, method in METHODS.items()}
MOST_COUNTS: Final = 8
MOST_SPLITS: Final = 100


@dataclass(frozen=True)
class Plan:
    models: tuple[ModelChoice, ...] = field(default_factory=lambda: (ModelChoice(),))
    counts: tuple[int, ...] = (1, 2, 3, 5, 10)  # labels a class, rising
    splits: int = 3
    first_classes: int | None = None
    maps_projection: bool = True  # as the paper does; otherwise the maps show the scores
    compares: bool = False  # with logistic regression

    @classmethod
    def of(cls, models: Sequence[ModelSpec], **settings: Any) -> "Plan":
        """Settings that are None keep their defaults."""
        given = {name: value for name, value in settings.items() if value is not None}
        given["counts"] = tuple(given.get("counts", cls.counts))
        return cls(tuple(map(ModelChoice.parse, models)), **given)

    def settings(self) -> dict[str, Any]:
        """Plain JSON, which `of` takes."""
        return vars(self) | {"models": [choice.spec() for choice in self.models]}

    def __post_init__(self) -> None:
        if not self.models:
            raise InputError("Choose at least one model.")
        if len(set(map(title_of, self.models))) < len(self.models):
            raise InputError("A model is named twice. Name each one once.")
        if not 1 <= len(self.counts) <= MOST_COUNTS:
            raise InputError(f"Give 1 to {MOST_COUNTS} label counts, not {len(self.counts)}.")
        if self.counts[0] < 1 or list(self.counts) != sorted(set(self.counts)):
            raise InputError("The label counts must rise, and start from 1 or more.")
        if not isinstance(self.splits, Integral) or not 1 <= self.splits <= MOST_SPLITS:
            raise InputError(f"The splits must be a whole number from 1 to {MOST_SPLITS}.")
        first = self.first_classes
        if first is not None and (not isinstance(first, Integral) or first < 2):
            raise InputError("The number of first classes must be a whole number of at least 2.")


def parse_counts(text: str) -> tuple[int, ...]:
    """Whole numbers between commas or spaces, in any order."""
    parts = text.replace(",", " ").split()
    for part in parts:
        if not part.isdecimal() or len(part) > 9:
            raise InputError(f"Label counts are whole numbers such as 1,3,5, not {part[:30]!r}.")
    return tuple(sorted(set(map(int, parts))))


def title_of(choice: ModelChoice) -> str:
    changes = [f"{name}={value}" for name, value in sorted(choice.parameters.items())]
    changes += [f"without {view}" for view in choice.views_off]
    return choice.method.title + (f" ({', '.join(changes)})" if changes else "")
