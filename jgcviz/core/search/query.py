"""What somebody is looking for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

import pandas as pd

from jgcviz.core.visibility import Visible
from jgcviz.errors import InputError

CLASS, SOURCE, AUTHOR, PROBABILITY = "@class", "@source", "@author", "@probability"
DUE = "@due"  # "yes" for the rows that are left to check for the target
_IN_PYTHON: Final = {
    "label": CLASS,
    "class": CLASS,
    "source": SOURCE,
    "author": AUTHOR,
    "probability": PROBABILITY,
    "confidence": PROBABILITY,
}


@dataclass(frozen=True)
class Condition:
    """One of the values or, with none, within the bounds, which count as inside."""

    field: str  # a column, or one of those above
    values: tuple[Any, ...] | None = None
    low: Any = None
    high: Any = None


@dataclass(frozen=True)
class Query:
    text: str = ""
    like: tuple[int, ...] = ()
    where: tuple[Condition, ...] = ()

    @classmethod
    def of_python(
        cls, visible: Visible, text: str | None, like: Any, where: Mapping[str, Any] | None
    ) -> "Query":
        conditions = []
        for name, wanted in (where or {}).items():
            field = name if name in visible.dataset.shown else _IN_PYTHON.get(name, name)
            if isinstance(wanted, slice | range):
                conditions.append(
                    checked_condition(
                        field,
                        None,
                        wanted.start,
                        wanted.stop - 1 if isinstance(wanted, range) else wanted.stop,
                    )
                )
            elif isinstance(wanted, tuple) and len(wanted) == 2:
                conditions.append(checked_condition(field, None, *wanted))
            else:
                values = tuple(wanted) if pd.api.types.is_list_like(wanted) else (wanted,)
                if field == CLASS:
                    values = tuple(
                        -1 if one is None else visible.labels.classes.named(one) for one in values
                    )
                conditions.append(checked_condition(field, values, None, None))
        ids = [] if like is None else like if pd.api.types.is_list_like(like) else [like]
        return cls(str(text or "").strip(), tuple(map(visible.dataset.row, ids)), tuple(conditions))


def checked_condition(field: str, values: Any, low: Any, high: Any) -> Condition:
    if not all(map(pd.api.types.is_scalar, [*(values or ()), low, high])):
        raise InputError(f"The filter on {field!r} takes single values, or a pair of bounds.")
    return Condition(field, None if values is None else tuple(values), low, high)
