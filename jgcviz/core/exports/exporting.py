"""Write a project's labels or its model, in the format that is asked for."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Any, Final

import numpy as np
import pandas as pd

from jgcviz.arrays import Array
from jgcviz.core.exports import ann_data, originals
from jgcviz.core.exports.audited import as_audited
from jgcviz.core.exports.own_table import own_table
from jgcviz.core.exports.remarked import with_groups_and_flags
from jgcviz.core.exports.report_page import report_page
from jgcviz.core.intake.summary import unjoined_warnings
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.prediction.classifier_file import ENDING, Saved
from jgcviz.core.prediction.results import Results, for_file, model_matrices, widened
from jgcviz.core.quality.collapse import collapse_warnings
from jgcviz.core.quality.report import Report
from jgcviz.core.quality.standing import Standing
from jgcviz.core.visibility import Visible
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.reading import describe_sources
from jgcviz.errors import InputError
from jgcviz.words import counted
from jgcviz.writers.matrices import MATRIX_FORMATS, write_matrices
from jgcviz.writers.tables import WRITERS, whole_file, write_table

FOLDERS: Final = "/"
TABLE_FORMATS: Final = tuple(WRITERS)
FORMATS: Final = (*TABLE_FORMATS, *MATRIX_FORMATS, "h5ad", "zip", "html", ENDING)


@dataclass(frozen=True)
class Contents:
    probabilities: bool = False
    columns: bool = False  # the user's own
    rows: Array | None = None  # only these
    sources: Sequence[Path] = ()  # where the user's files are now
    audited: bool = False
    wide: bool = False  # a column for each tag


def format_of(path: str | PathLike[str], formats: tuple[str, ...] = FORMATS) -> str:
    """Check an output's name before the work that fills it begins."""
    is_folder = os.fspath(path).endswith(("/", os.sep)) or (path := Path(path)).is_dir()
    path = Path(path)
    ending = FOLDERS if is_folder else path.suffix.lower().removeprefix(".") or "csv"
    if ending not in formats and not (is_folder and formats is FORMATS):
        endings = ", ".join(f".{known}" for known in formats)
        raise InputError(f"{path.name} must be a file that ends in one of {endings}.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
    return ending


def export_to_stream(
    workspace: Workspace,
    snapshot: Snapshot | None,
    stream: IO[bytes],
    format: str,
    contents: Contents,
) -> list[str]:
    """Returns what there is to say, with the statement on the hunt and the audits at the end."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Use {', '.join(FORMATS)}.")
    standing = Standing.of(workspace.book, snapshot) if snapshot else None
    report = Report.of(standing) if standing else None
    notes = [standing.lapse] if standing and standing.lapse and not report else []
    inputs = snapshot.inputs if snapshot else workspace.inputs()
    dataset, sources = inputs.dataset, contents.sources or workspace.folder.originals
    _require_table(format, contents)
    statement = report.statement(of_audited=contents.audited) if report else None
    if (hunt := Visible.everything(workspace, snapshot).hunt) and hunt.recall:
        statement = " ".join(filter(None, (str(hunt), statement)))
    if statement and contents.rows is not None and len(contents.rows) < len(dataset):
        statement = (
            f"This file holds {len(contents.rows):,} of the {len(dataset):,} samples. What follows "
            f"is of the whole project, and does not hold for a part of it. {statement}"
        )
    if format in TABLE_FORMATS:
        labels = for_file(_table(inputs, snapshot, contents, report), format)
        table = _chosen(own_table(inputs, labels, format) if contents.columns else labels, contents)
        write_table(table, stream, format, {"audit": statement} if statement else None)
    elif format == "zip":
        table = _chosen(_table(inputs, snapshot, contents), contents)
        notes += originals.sort_into_zip(dataset, table, sources, stream)
    elif contents.rows is not None:
        raise InputError(f"A .{format} file holds every sample, so it takes no filter.")
    elif format == "h5ad":
        table = for_file(_table(inputs, snapshot, contents), format)
        ann_data.copy_with_labels(dataset, table, sources, stream)
    elif snapshot is None:
        raise workspace.model.failure()
    elif format == "html":
        stream.write(report_page(workspace, snapshot, report))
    elif format == ENDING:
        Saved.of(snapshot).write(stream)
        statement = statement and f"{statement} No audit covers the classifier's later predictions."
    else:
        write_matrices(model_matrices(snapshot), stream, format)
    return [*notes, statement] if statement else notes


def export_to_file(
    workspace: Workspace, snapshot: Snapshot | None, path: str | PathLike[str], contents: Contents
) -> list[str]:
    format, path = format_of(path), Path(path)
    _require_table(format, contents)
    require_no_source(workspace, path, contents.sources)
    inputs = snapshot.inputs if snapshot else workspace.inputs()
    warnings = collapse_warnings(snapshot)
    if waiting := len(inputs.dataset.waiting):
        subject = counted(waiting, "sample has", "samples have")
        warnings.append(f"{subject} no prediction until the project is served and has encoded all.")
    said = [f"Warning: {one}" for one in warnings] + unjoined_warnings(inputs.dataset)
    if format == FOLDERS:
        sources = contents.sources or workspace.folder.originals
        table = _chosen(_table(inputs, snapshot, contents), contents)
        return said + originals.sort_into_folders(inputs.dataset, table, sources, path)
    with whole_file(path) as stream:
        return said + export_to_stream(workspace, snapshot, stream, format, contents)


def require_no_source(workspace: Workspace, path: Path, sources: Sequence[Path] = ()) -> None:
    folder = workspace.folder
    if is_source(path, [*sources, *folder.originals], folder.sources):
        raise InputError(f"{path} is one of the sources. Write to another file.")
    if folder.owns(path.resolve()):
        raise InputError(f"{path} is a part of the project. Write to another file.")


def is_source(path: Path, places: Iterable[Path], described: Iterable[Mapping[str, Any]]) -> bool:
    """A source is known by its place or, if it has moved, by its name and its bytes."""
    if path.resolve() in map(Path.resolve, places):
        return True
    namesakes = [one for one in described if one.get("name") == path.name and path.is_file()]
    return bool(namesakes) and describe_sources([path])[0] in namesakes


def _require_table(format: str, contents: Contents) -> None:
    if contents.audited and format not in TABLE_FORMATS:
        raise InputError("The audited labels are exported as a table, such as a .csv file.")


def _table(
    inputs: Inputs, snapshot: Snapshot | None, contents: Contents, report: Report | None = None
) -> pd.DataFrame:
    table = Results.of(inputs, snapshot).table(contents.probabilities)
    if contents.audited:
        table = as_audited(table, report)
    table = with_groups_and_flags(table, inputs.labels)
    return widened(table, inputs.labels) if contents.wide else table


def _chosen(table: Any, contents: Contents) -> Any:
    return table if contents.rows is None else table.take(np.sort(contents.rows))
