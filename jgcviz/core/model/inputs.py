"""All that the model follows, as it stood at one moment."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jgcviz.core.model.choice import ModelChoice
from jgcviz.schema import Dataset
from jgcviz.store.folder import ProjectFolder
from jgcviz.store.ledger import Labels


@dataclass(frozen=True)
class Inputs:
    """Each change of any part is an entry in the log, so it also gives new `labels`."""

    dataset: Dataset
    data_key: str  # changes with the features
    labels: Labels
    model: dict[str, Any]

    @classmethod
    def of(cls, folder: ProjectFolder) -> "Inputs":
        book = folder.book
        with book.lock:
            return cls(folder.dataset, folder.fingerprint, book.labels, book.ledger.model)

    @cached_property
    def choice(self) -> ModelChoice:
        return ModelChoice.parse(self.model)

    @property
    def views_used(self) -> list[int]:
        return self.choice.views_used(self.dataset)
