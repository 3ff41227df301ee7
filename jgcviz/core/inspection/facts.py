"""What a page needs to know of a project before it shows anything."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import TypedDict

from jgcviz.core.quality.audits import LARGEST_AUDIT
from jgcviz.core.visibility import Visible
from jgcviz.core.workspace import Workspace

_MOST_COLUMNS = 96  # as many as a preview has
_LONG_TEXT = 400  # characters
_FORMATS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), "xlsx"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    ".parquet": "parquet",
    ".tsv": "tsv",
}


class ProjectFacts(TypedDict):
    uid: str
    name: str
    samples: int
    pictures: bool
    photos: bool  # the pictures are files, and no stack of small ones
    texts: bool
    longTexts: bool  # whether a usual one is too long for the sample's card beside the map
    tags: bool  # whether a sample has any number of classes
    truth: bool
    model: str
    annData: bool
    format: str  # in which the user's table is handed back, unless another is chosen
    demo: bool
    meaning: bool
    columns: list[str]
    idWidth: int
    largestAudit: int
    llmServers: list[str]  # that the command has allowed
    withdrawal: int  # changes when an addition is undone, after which rows mean other samples


def facts_of(workspace: Workspace, visible: Visible, llm_servers: Sequence[str]) -> ProjectFacts:
    dataset, pictures = visible.dataset, visible.dataset.pictures
    step = max(1, len(dataset) // 1000)
    first = dataset.sources[0]["name"].removesuffix(".gz") if dataset.sources else ""
    return {
        "uid": workspace.folder.uid,
        "name": workspace.folder.path.resolve().name,
        "samples": len(dataset),
        "pictures": pictures is not None,
        "photos": pictures is not None and (pictures.offsets is not None or bool(pictures.load)),
        "texts": bool(dataset.texts),
        "longTexts": median(map(len, (dataset.texts or [""])[::step])) > _LONG_TEXT,
        "tags": dataset.has_tags,
        "truth": visible.spot_checks is None and any(dataset.truth or ()),
        "model": visible.choice.name,
        "annData": any(one["name"].endswith(".h5ad") for one in dataset.sources),
        "format": _FORMATS.get(Path(first).suffix.lower(), "csv"),
        "demo": "demo" in dataset.reading,
        "meaning": workspace.model.meaning.is_possible(dataset),
        "columns": dataset.shown[:_MOST_COLUMNS],
        "idWidth": min(40, max(5, *map(len, dataset.ids[::step])) + 2),
        "largestAudit": LARGEST_AUDIT,
        "llmServers": list(llm_servers),
        "withdrawal": workspace.book.ledger.withdrawal,
    }
