"""Write the human labels of a project whose data is damaged."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from jgcviz.core.exports.exporting import TABLE_FORMATS, format_of, is_source
from jgcviz.datasets.tables.identity import ANSWERED
from jgcviz.errors import InputError
from jgcviz.store.damage import DamagedDataError, named
from jgcviz.store.layout import belongs_to
from jgcviz.store.ledger import Labels
from jgcviz.store.rescue import Rescue, rescue
from jgcviz.tags import BAR, Tags
from jgcviz.words import counted
from jgcviz.writers.tables import write_table

__all__ = ["DamagedDataError", "export_rescued", "write_rescued"]


def export_rescued(output: str | PathLike[str], error: DamagedDataError) -> list[str]:
    """In place of an export that ``error`` has stopped. Returns what there is to say."""
    if format_of(output) not in TABLE_FORMATS:
        raise error
    found, path = rescue(error.project), Path(output)
    if belongs_to(error.project, path.resolve()):
        raise InputError(f"{path} is a part of the project. Write to another file.")
    if _is_source(found, path):
        raise InputError(f"{path} is one of the sources. Write to another file.")
    written, *about_ids = write_rescued(found, path)
    return [
        f"Warning: The project's data is damaged: {named(error.damage)}. "
        "The export has no predictions, no unlabeled samples and none of your columns.",
        *(f"Warning: {one}" for one in filter(None, [found.doubt])),
        written,
        *about_ids,
    ]


def write_rescued(found: Rescue, path: Path) -> list[str]:
    """As a table that ``--labels`` takes. Returns what there is to say."""
    labels = found.labels
    rows = labels.evidence.samples.tolist()
    entries = [labels.entries[labels.entry_ids[row]] for row in rows]
    columns = {
        "id": _ids_of(rows, found.ids),
        **_said(labels, rows),
        "author": [entry.origin.author or None for entry in entries],
        "time": [entry.time for entry in entries],
    }
    if found.texts:
        columns["text"] = [found.texts.get(row) for row in rows]
    write_table(pd.DataFrame(columns, dtype=object), path)
    said = [f"Wrote {counted(len(rows), 'human label')} to {path}."]
    if found.additions:
        batches = "; then ".join(
            ", ".join(names) or "a batch from Python" for names in found.additions
        )
        said.append(
            "Warning: Its ids may depend on how the project grew. Make the new project from the "
            f"first sources alone, `jgcviz add` {batches}, and end with "
            f"`jgcviz add PROJECT --labels {path}`."
        )
    if found.spare_sources:
        said.append(f"Ids were taken from {', '.join(map(str, found.spare_sources))}.")
    if nameless := sum(row not in found.ids for row in rows):
        said.append(
            f"Warning: {counted(nameless, 'label has', 'labels have')} a row number from 0 in "
            "place of the id, which is lost. Row numbers fit only the same samples in the same "
            "order, read with --id-column none."
        )
    return said


def _said(labels: Labels, rows: list[int]) -> dict[str, Sequence[str | None]]:
    texts = labels.texts()
    if labels.tags is None:
        return {"label": [texts[row] for row in rows], "source": ["human"] * len(rows)}
    answers = [Tags.parse(texts[row] or "") for row in rows]
    return {
        "label": [BAR.join(one.given) for one in answers],
        "source": ["human" if one.denied is None else "partial" for one in answers],
        ANSWERED: [None if one.denied is None else BAR.join(one.names) for one in answers],
    }


def _ids_of(rows: list[int], ids: dict[int, str]) -> list[str]:
    """A row's number must not pass for another sample's id."""
    taken = set(ids.values())
    return [ids.get(row, f"row {row}" if str(row) in taken else str(row)) for row in rows]


def _is_source(found: Rescue, path: Path) -> bool:
    places, described = [], []
    for description in found.descriptions:
        reading = description.get("reading", {})
        places += [*map(Path, reading.get("paths", ()))]
        described += [*description.get("sources", ()), *reading.get("label_files", ())]
    return path.is_file() and is_source(path, places, described)
