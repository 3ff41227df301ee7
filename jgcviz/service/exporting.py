"""Write a project's labels or its model, in the format that is asked for."""

from pathlib import Path
from typing import IO, Final

from jgcviz.datasets.export import WRITERS, whole_file, write_table
from jgcviz.datasets.model_export import MATRIX_FORMATS, write_matrices
from jgcviz.errors import InputError
from jgcviz.service.auditing import latest_report
from jgcviz.service.results import model_matrices, prediction_table
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.workspace import Workspace

TABLE_FORMATS: Final = tuple(WRITERS)
FORMATS: Final = (*TABLE_FORMATS, *MATRIX_FORMATS)


def format_of(path: Path, formats: tuple[str, ...] = FORMATS) -> str:
    """Check an output's name before the work that fills it begins."""
    ending = path.suffix.lower().removeprefix(".") or "csv"
    if ending not in formats:
        endings = ", ".join(f".{known}" for known in formats)
        raise InputError(f"{path.name} must end in one of {endings}.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
    return ending


def audit_statement(workspace: Workspace, snapshot: Snapshot | None) -> str | None:
    report = latest_report(workspace.book, snapshot)
    return report.statement() if report else None


def export_to_stream(
    workspace: Workspace,
    snapshot: Snapshot | None,
    stream: IO[bytes],
    format: str,
    probabilities: bool,
) -> None:
    if format not in MATRIX_FORMATS:
        table = prediction_table(workspace, snapshot, probabilities=probabilities)
        audit = audit_statement(workspace, snapshot)
        write_table(table, stream, format, {"audit": audit} if audit else None)
    elif snapshot is None:
        raise workspace.model.failure()
    else:
        write_matrices(model_matrices(workspace, snapshot), stream, format)


def export_to_file(
    workspace: Workspace, snapshot: Snapshot | None, path: Path, probabilities: bool
) -> None:
    with whole_file(path) as stream:
        export_to_stream(workspace, snapshot, stream, format_of(path), probabilities)
