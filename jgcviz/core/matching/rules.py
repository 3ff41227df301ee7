"""A search that is saved as a rule: the samples that fit it get a weak label."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from jgcviz.arrays import Array
from jgcviz.core.matching.conditions import Condition, meets, own_column
from jgcviz.core.matching.words import by_text, searched_text
from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.store.ledger import Ledger
from jgcviz.store.weak import Said


@dataclass(frozen=True)
class Rule:
    """Only words and the user's own columns, so that it means the same for every later sample."""

    text: str
    where: tuple[Condition, ...]

    @classmethod
    def of_stored(cls, stored: dict[str, Any]) -> "Rule":
        return cls(stored["text"], tuple(Condition(**one) for one in stored["where"]))

    def stored(self, class_id: int) -> dict[str, Any]:
        return asdict(self) | {"class": class_id}

    def rows(self, dataset: Dataset) -> Array:
        fits = np.ones(len(dataset), bool)
        if self.text:
            fits &= by_text(searched_text(dataset), [], self.text).has_words
        for condition in self.where:
            column = own_column(dataset, condition.field)
            fits &= meets(pa.nulls(len(dataset), "str") if column is None else column, condition)
        return np.flatnonzero(fits)


def rules_of(ledger: Ledger) -> list[tuple[str, Rule, str]]:
    """Each with its source's name and its class's. Hold the book's lock."""
    classes = ledger.labels.classes
    return [
        (source.name, Rule.of_stored(source.rule), name)
        for source in ledger.weak_sources.values()
        if source.rule and (name := classes.names.get(classes.resolve(source.rule["class"])))
    ]


def said_by(rules: list[tuple[str, Rule, str]], batch: Dataset, start: int) -> list[Said]:
    """``start`` is the batch's first row in its project."""
    found = []
    for source, rule, name in rules:
        try:
            rows = (rule.rows(batch) + start).tolist()
        except InputError as error:
            raise InputError(
                f"The rule {source!r} does not fit the new samples: {error}"
            ) from error
        found += [Said(source, rows, [name] * len(rows))] * bool(rows)
    return found
