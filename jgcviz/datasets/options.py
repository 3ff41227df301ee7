"""How to read the sources. Quick to import, so that the commands can name the options."""

from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any, Self

from jgcviz.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """Each option overrides a guess; None leaves the guess to the reader.

    ``labels`` and ``truth`` are each a column or variable name, a path to a file of ids and
    labels, a mapping from id to class, a Series, or one value a sample.
    """

    labels: Any = None
    truth: Any = None
    id_column: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.id_column, str | None):
            raise InputError(f"id_column must be a column's name, not {self.id_column!r}.")

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        known = [option.name for option in fields(cls)]
        for keyword in keywords:
            if keyword not in known:
                choices = ", ".join(get_close_matches(keyword, known, 1) or known)
                raise InputError(f"There is no option {keyword!r}. Try {choices}.")
        return cls(**keywords)

    @property
    def label_columns(self) -> list[str]:
        """The names that hold classes if a source has them, and so are never features."""
        return [given for given in (self.labels, self.truth) if isinstance(given, str)]
