"""What a page needs to know of a project before it shows anything."""

from typing import TypedDict

from jgcviz.core.quality.audits import LARGEST_AUDIT
from jgcviz.core.visibility import Visible
from jgcviz.core.workspace import Workspace

_MOST_COLUMNS = 96  # as many as a preview has


class ProjectFacts(TypedDict):
    uid: str
    name: str
    samples: int
    pictures: bool
    photos: bool  # the pictures are files, and no stack of small ones
    texts: bool
    truth: bool
    model: str
    annData: bool
    demo: bool
    meaning: bool
    columns: list[str]
    idWidth: int
    largestAudit: int
    withdrawal: int  # changes when an addition is undone, after which rows mean other samples


def facts_of(workspace: Workspace, visible: Visible) -> ProjectFacts:
    dataset, pictures = visible.dataset, visible.dataset.pictures
    some_ids = dataset.ids[:: max(1, len(dataset) // 1000)]
    return {
        "uid": workspace.folder.uid,
        "name": workspace.folder.path.resolve().name,
        "samples": len(dataset),
        "pictures": pictures is not None,
        "photos": pictures is not None and (pictures.offsets is not None or bool(pictures.load)),
        "texts": bool(dataset.texts),
        "truth": any(dataset.truth or ()),
        "model": visible.choice.name,
        "annData": any(one["name"].endswith(".h5ad") for one in dataset.sources),
        "demo": "demo" in dataset.reading,
        "meaning": workspace.model.meaning.is_possible(dataset),
        "columns": dataset.shown[:_MOST_COLUMNS],
        "idWidth": min(40, max(5, *map(len, some_ids)) + 2),
        "largestAudit": LARGEST_AUDIT,
        "withdrawal": workspace.book.ledger.withdrawal,
    }
