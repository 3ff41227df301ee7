"""One HTML file about a project, which needs no other file and runs no script."""

from base64 import b64encode
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from jgcviz.arrays import UNLABELED, sample_rows
from jgcviz.core.model.maps import Space
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.agreement import team_figures
from jgcviz.core.quality.counts import class_counts
from jgcviz.core.quality.report import Report
from jgcviz.core.visibility import Visible
from jgcviz.core.weak_labels import accounts
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.palette import NO_CLASS_COLOUR, colour_of
from jgcviz.schema import Dataset

_MOST_DOTS, _MOST_CAPTIONS, _LARGEST_MATRIX = 4000, 40, 40
_WIDTH, _HEIGHT, _MARGIN = 900, 520, 40
_LONGEST_TEXT, _LONGEST_EXAMPLE = 200, 500


def report_page(workspace: Workspace, snapshot: Snapshot, report: Report | None) -> bytes:
    dataset, labels = snapshot.dataset, snapshot.labels
    human, is_imported = labels.evidence.is_answered, labels.evidence.is_imported
    counts = (
        class_counts(labels, labels.evidence.where(~is_imported)),
        class_counts(labels, labels.evidence, snapshot.row_scores),
    )
    examples = labels.examples()
    classes = [
        vars(one)
        | {
            "colour": colour_of(one.colour),
            "human": counts[0][one.id + 1],
            "all": counts[1][one.id + 1],
            "examples": [_example(dataset, row) for row in examples[one.id]],
        }
        for one in labels.classes.by_group.values()
    ]
    source = files(__package__).joinpath("report_page.html").read_text("utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["number"] = "{:,}".format
    visible = Visible.everything(workspace, snapshot)
    page = environment.from_string(source).render(
        name=workspace.folder.path.resolve().name,
        made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        version=version("jgcviz"),
        dataset=dataset,
        sources=workspace.folder.sources,
        human=int((human & ~is_imported).sum()),
        imported=int((human & is_imported).sum()),
        partial=int(labels.evidence.is_partial.sum()),
        weak=accounts(visible),
        unlabeled=counts[1][0],
        classes=classes,
        flags=[(_example(dataset, row), one) for row, one in labels.remarks.flags.items()],
        team=team_figures(workspace.book),
        model=snapshot.fit.choice.spec(),
        picture=_picture(workspace, snapshot),
        hunt=visible.hunt,
        audit=report and _audit(dataset, report),
    )
    return page.encode()


def _example(dataset: Dataset, row: int) -> dict[str, str]:
    text, picture = dataset.texts[row] if dataset.texts else "", ""
    if found := thumbnail(dataset.pictures, row):
        picture = f"data:{found[1]};base64,{b64encode(found[0]).decode()}"
    cut = text[:_LONGEST_EXAMPLE] + "…" * (len(text) > _LONGEST_EXAMPLE)
    return {"id": dataset.ids[row], "text": cut, "picture": picture}


def _audit(dataset: Dataset, report: Report) -> dict[str, Any]:
    names, cells, is_tags = report.names, report.cells(), dataset.has_tags
    errors = [
        {
            "id": dataset.ids[row],
            "text": dataset.texts[row][:_LONGEST_TEXT] if dataset.texts else "",
            "labels": report.contrast(said, answer),
        }
        for said, answer, rows in cells
        for row in rows
        if said != answer
    ]
    counts = {(said, answer): len(rows) for said, answer, rows in cells}
    matrix = [(name, [counts.get((said, one), 0) for one in names]) for said, name in names.items()]
    return {
        **report.words(),
        "is_reached": report.proof is not None,
        "basis": report.class_basis(),
        "heads": report.heads,
        "classes": report.class_words(),
        "matrix": matrix if cells and not is_tags and len(names) <= _LARGEST_MATRIX else [],
        "errors": errors,
    }


def _picture(workspace: Workspace, snapshot: Snapshot) -> dict[str, Any] | None:
    workspace.maps.current(Space.LABELS, snapshot)
    workspace.maps.drawing.wait(timeout=120)
    if (found := workspace.maps.current(Space.LABELS, snapshot)) is None:
        return None
    is_known = found.rows < len(snapshot.dataset)  # samples may have been added meanwhile
    nodes, living = snapshot.node_of[found.rows[is_known]], snapshot.labels.classes.living
    places = found.positions[is_known] - found.positions.min(axis=0)
    size = np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN
    places = (_MARGIN + size * places / np.maximum(places.max(axis=0), 1e-9)).round().astype(int)
    assigned = np.where(nodes < 0, UNLABELED, snapshot.assigned[nodes])
    dots = [
        (*places[at], colour_of(living[one].colour) if one in living else NO_CLASS_COLOUR)
        for at in sample_rows(len(nodes), _MOST_DOTS)
        for one in [assigned[at]]
    ]
    captions: list[tuple[int, int, str]] = []
    for class_id in [one for one in living if one in assigned][:_MOST_CAPTIONS]:
        own, name = places[assigned == class_id], living[class_id].name
        x, y = own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()]
        half = 3.5 * len(name)  # of its width
        x = np.clip(x, half, _WIDTH - half)
        while any(abs(y - b) < 13 and abs(x - a) < half + 3.5 * len(n) for a, b, n in captions):
            y += 13
        captions.append((x, y, name))
    return {"dots": dots, "captions": captions, "width": _WIDTH, "height": _HEIGHT}
