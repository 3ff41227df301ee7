"""What a program sends. A field, once released, keeps its name and its meaning."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from jgcviz.core.exports.exporting import FORMATS

MOST_ITEMS = 10_000  # on a page
Author = Annotated[str, Field(description="The name that the action is saved under.")]
Seed = Annotated[int | None, Field(ge=0, description="For tests. Leave it out of a real audit.")]


class Body(BaseModel):
    """Nothing is converted, and a misspelt field is refused."""

    model_config = ConfigDict(strict=True, extra="forbid")


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")


class InProject(BaseModel):
    project: str = Field(description="Its name or its id.")


class OfSource(InProject):
    name: str = Field(description="Of the source of weak labels.")


class InUpload(BaseModel):
    upload: str


class FileName(Parameters):
    name: str = Field(description="With its ending, and perhaps with folders: cats/1.jpg.")


class Paging(Parameters):
    offset: int = Field(0, ge=0)
    limit: int = Field(1000, ge=1, le=MOST_ITEMS)


class Search(Paging):
    q: str | None = Field(None, description="Words to search for. The best fits come first.")


class OneSample(Parameters):
    id: str


class PredictionsWanted(Paging):
    id: list[str] = Field([], description="Only these samples.")
    source: Literal["human", "partial", "model", "none"] | None = None
    probabilities: bool = False
    wait: bool = Field(True, description="Until the model has learned from all labels so far.")


class SuggestionsWanted(Parameters):
    count: int = Field(10, ge=1, le=1000)
    strategy: Literal["influence", "margin", "entropy", "random"] = "influence"
    seeking: str | None = Field(None, description="A class, whose likeliest members are wanted.")


class ExportWanted(Parameters):
    format: str = Field("csv", json_schema_extra={"enum": [*FORMATS]})
    probabilities: bool = False
    columns: bool = Field(False, description="Your own table, with the labels beside it.")
    audited: bool = Field(False, description="The labels as the audit froze them.")
    wide: bool = Field(False, description="A column for each tag.")


class ByAuthor(Parameters):
    author: Author = ""


class Authored(Body):
    author: Author = ""


class Samples(Body):
    """Exactly one of `samples`, `files` and `upload`."""

    samples: list[dict[str, Any] | str | list[float | None]] | None = Field(
        None, min_length=1, description="Rows of a table, texts, or rows of an array."
    )
    files: dict[str, str] | None = Field(
        None, min_length=1, description="Each file's name, and its content in base64."
    )
    upload: str | None = Field(None, description="The key of an upload.")
    options: dict[str, Any] = Field({}, description="Reading options, such as id_column.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if [self.samples, self.files, self.upload].count(None) != 2:
            raise ValueError("Send exactly one of samples, files and upload")
        return self


class NewProject(Samples):
    name: str = Field(min_length=1)


class MoreSamples(Samples, Authored):
    dry_run: bool = Field(False, description="Only say what would be added.")


class UnseenSamples(Samples):
    probabilities: bool = True


class NewClass(Authored):
    name: str
    description: str | None = None


class NewLabels(Authored):
    labels: dict[str, str | list[str] | dict[str, bool] | None] = Field(
        description="By id: a class, or null to clear. With tags, a list or each tag's yes or no."
    )
    add_classes: bool = Field(False, description="Whether a new name creates its class.")

    def class_names(self) -> list[str]:
        said = ([one] if isinstance(one, str) else one or () for one in self.labels.values())
        return [*dict.fromkeys(name.strip() for names in said for name in names)]


class NewWeakLabels(Authored):
    labels: dict[str, str | list[str] | None]
    confidence: dict[str, float | None] | None = None


class NewAudit(Body):
    size: int = Field(ge=1)
    seed: Seed = None


class Target(Body):
    """Either an `accuracy`, or a `recall` `of` one class."""

    accuracy: float | None = None
    recall: float | None = None
    of: str | None = None
    confidence: float = 0.95
    seed: Seed = None
