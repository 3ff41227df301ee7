"""What somebody is looking for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

import pandas as pd
from pydantic import Field

from jgcviz.core.matching.conditions import PROBABILITY, Condition
from jgcviz.core.visibility import Visible
from jgcviz.errors import InputError
from jgcviz.validation import Request, Rows

CLASS, SOURCE, AUTHOR = "@class", "@source", "@author"
SAID, DISPUTED = "@said:", "@disputed:"  # each before the name of a source of weak labels
DUE = "@due"  # "yes" for the rows whose checks would reach the target with no further audit
NEXT = "@next"  # "yes" for those that the cheapest way to it has checked next
_LONGEST_SEARCH = 1000  # characters
_IN_PYTHON: Final = {
    "label": CLASS,
    "class": CLASS,
    "source": SOURCE,
    "author": AUTHOR,
    "probability": PROBABILITY,
    "confidence": PROBABILITY,
}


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
        fields = {one.name: SAID + one.name for one in visible.labels.evidence.weak} | _IN_PYTHON
        for name, wanted in (where or {}).items():
            field = name if name in visible.dataset.shown else fields.get(name, name)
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


class ConditionFields(Request):
    field: str
    values: list[Any] | None = None
    low: Any = None
    high: Any = None


class QueryFields(Request):
    """As a page sends it."""

    text: str = ""
    like: Rows = Field(default_factory=list)
    where: list[ConditionFields] = Field(default_factory=list)

    def parsed(self) -> Query:
        where = (checked_condition(one.field, one.values, one.low, one.high) for one in self.where)
        return Query(self.text.strip()[:_LONGEST_SEARCH], tuple(self.like), tuple(where))
