"""What a program gets. Fields may be added, and none is ever taken away."""

from collections.abc import Sequence
from typing import Any, Literal, TypeVar

import pandas as pd
from pydantic import BaseModel, Field

from jgcviz.errors import Code
from jgcviz.web.v1.questions import Paging

Item = TypeVar("Item")
_PROBABILITY = "probability:"


class Error(BaseModel):
    error: str = Field(description="For people. Its words may change.")
    code: Code = Field(description="For programs. More may be added.")
    subject: str | None = Field(description="The id, class, column or field that is at fault.")


class Page(BaseModel):
    total: int
    next: int | None = Field(description="The offset of the next page, or null after the last.")


class ProjectName(BaseModel):
    id: str = Field(description="It stays when the project is renamed or moved.")
    name: str


class Projects(Page):
    items: list[ProjectName]


class ProjectState(ProjectName):
    samples: int
    labeled: int
    classes: list[str]
    tags: bool


class UploadKey(BaseModel):
    upload: str


class Added(BaseModel):
    ids: list[str] = Field(description="Of the new samples. A dry run has none.")
    new: int
    known: int = Field(description="Samples that the project has, which are passed over.")
    labels: int
    new_classes: list[str]
    notes: list[str]


class Ids(BaseModel):
    ids: list[str]


class Sample(BaseModel):
    id: str
    text: str | None
    cells: dict[str, str] = Field(description="The columns that the page shows beside it.")


class SamplePage(Page):
    items: list[Sample]


class ToLabel(BaseModel):
    items: list[Sample]


class Saved(BaseModel):
    labels: int
    new_classes: list[str]


class Turned(BaseModel):
    done: bool = Field(description="False if there was no action to turn.")


class Label(BaseModel):
    id: str
    label: str | list[str] | None
    author: str | None
    time: str


class LabelPage(Page):
    items: list[Label]


class Prediction(BaseModel):
    id: str
    label: str | list[str] | None
    source: Literal["human", "partial", "model", "none"]
    confidence: float | None
    margin: float | None
    probabilities: dict[str, float | None] | None = Field(description="By class, if asked for.")


class PredictionPage(Page):
    items: list[Prediction]


class UnseenPrediction(Prediction):
    unfamiliar: bool = Field(description="Whether it is unlike anything that the labels speak of.")


class UnseenPredictions(BaseModel):
    items: list[UnseenPrediction]
    notes: list[str] = Field(description="On how the samples were read.")


class WeakSource(BaseModel):
    name: str
    labels: int
    answered: int
    agreed: int
    right: float | None
    disputed: int | None


class WeakSources(BaseModel):
    items: list[WeakSource]


class AuditReport(BaseModel):
    statement: str
    accuracy: list[float] | None = Field(description="The 95% interval for the audited labels.")
    reached: bool = Field(description="Whether the project's target of accuracy is proven.")
    classes: dict[str, dict[str, float | None]]


class Audit(BaseModel):
    waiting: list[Sample] = Field(description="Those that an open audit needs labeled.")
    report: AuditReport | None
    hunt: str | None = Field(description="The statement on a target of recall.")


class ServedModel(BaseModel):
    classes: list[str]
    tags: bool
    text_columns: list[str]
    revision: int | None = Field(description="Of a project: it grows with each action.")
    warning: str | None = Field(description="Why the project's newest labels are not in use.")


def paged(items: Sequence[Item], asked: Paging) -> tuple[Sequence[Item], dict[str, Any]]:
    """The page's items, and the fields of `Page`."""
    end = asked.offset + asked.limit
    return items[asked.offset : end], {
        "total": len(items),
        "next": end if end < len(items) else None,
    }


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """JSON has no NaN."""
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def prediction_fields(table: pd.DataFrame) -> list[dict[str, Any]]:
    columns = {
        name.removeprefix(_PROBABILITY): name for name in table if name.startswith(_PROBABILITY)
    }
    return [
        row | {"probabilities": {name: row[column] for name, column in columns.items()} or None}
        for row in records(table)
    ]
