"""What the commands do in one go, from files to files."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from jgcviz.core.exports.exporting import (
    TABLE_FORMATS,
    Contents,
    export_to_file,
    format_of,
    require_no_source,
)
from jgcviz.core.inspection.study.cohort import cohort_with_truth, truth_of
from jgcviz.core.inspection.study.findings import Findings
from jgcviz.core.inspection.study.keeper import study_of
from jgcviz.core.inspection.study.plan import Plan
from jgcviz.core.inspection.study.simulation import simulate
from jgcviz.core.intake.pending import completed
from jgcviz.core.intake.summary import notes_of, unjoined_warnings
from jgcviz.core.model.cache import Cache
from jgcviz.core.model.choice import ModelChoice, ModelSpec
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.opening import require_no_options
from jgcviz.core.prediction.classifier_file import Saved, opened
from jgcviz.core.prediction.cluster import mapper_on
from jgcviz.core.prediction.predictor import Method, Predictor
from jgcviz.core.prediction.results import for_file
from jgcviz.core.truth import Truth
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.batches import read_batches
from jgcviz.datasets.demos import DEMO_MODELS, DEMOS, read_demo
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError
from jgcviz.parallel import in_threads
from jgcviz.progress_bar import progress_bar
from jgcviz.schema import Dataset
from jgcviz.store.folder import is_project
from jgcviz.writers.tables import write_tables
from jgcviz.writers.xlsx import XLSX_ROWS


def propagate(
    sources: Sequence[Path],
    reading: dict[str, Any],
    model: ModelSpec,
    output: str,
    probabilities: bool,
    columns: bool = False,
) -> list[str]:
    """Returns what there is to say about the result."""
    format_of(output)
    choice, dataset = ModelChoice.parse(model), _read(sources, reading, guesses_classes=True)
    if not any(dataset.labels or ()) and not dataset.weak:
        why = " A full label column counts as ground truth." if dataset.truth else ""
        raise InputError(f"There are no labels to start from.{why} Give them with --labels.")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Workspace.create(Path(scratch) / "work", dataset, choice)) as workspace,
    ):
        snapshot = _settled(workspace)
        said = export_to_file(workspace, snapshot, output, Contents(probabilities, columns))
    truth, given = Truth.of(snapshot.dataset, snapshot.labels), len(snapshot.evidence.samples)
    notes = [
        *notes_of(dataset),
        *said,
        f"Wrote {len(dataset):,} samples to {output}, from {given:,} labels.",
    ]
    if unreached := int((~snapshot.row_scores.reached).sum()):
        notes.append(f"No label reaches {unreached:,} of them, so they have no class.")
    if truth and (accuracy := truth.accuracy(snapshot)) is not None:
        notes.append(f"{accuracy:.1%} of the predictions match the ground truth.")
    return notes


def predict(
    folder: Path,
    sources: Sequence[Path],
    reading: dict[str, Any],
    output: Path,
    *,
    by: Method,
    probabilities: bool,
    scheduler: str | None,
    unfamiliar: bool = False,
) -> Sequence[str]:
    """``folder`` is a project or a saved classifier."""
    format, flagged = format_of(output, TABLE_FORMATS), []

    def counted(table: pd.DataFrame) -> pd.DataFrame:
        flagged.append(int(table["unfamiliar"].sum()) if unfamiliar else 0)
        return for_file(table, format)

    with mapper_on(scheduler) as mapper:
        predictor = replace(_predictor(folder, by, unfamiliar, output), probabilities=probabilities)
        with progress_bar() as progress:
            remotely = partial(completed, sources=sources, mapper=mapper, progress=progress)
            options, rows = predictor.read_options(reading), predictor.batch_rows
            new = read_batches(sources, options, rows, progress, remotely if scheduler else None)
            if format == "xlsx" and new.count > XLSX_ROWS:
                raise InputError(
                    f"An xlsx sheet holds at most {XLSX_ROWS:,} rows, and there are "
                    f"{new.count:,} samples. Write CSV or Parquet."
                )
            tables = predictor.tables(new, progress, mapper if scheduler else in_threads)
            write_tables(map(counted, tables), output, format)
    said = f"{sum(flagged):,} of {new.count:,} are unlike anything labeled."
    return [*new.notes, *unjoined_warnings(predictor.like), *[said] * unfamiliar]


def study(
    sources: Sequence[Path],
    reading: dict[str, Any],
    models: Sequence[ModelSpec],
    settings: dict[str, Any],
    scheduler: str | None,
) -> tuple[Findings, list[str]]:
    """Of files, a demo's name or a project, whose own model is the usual one."""
    plan = Plan.of(models or [None], **settings)
    only = sources[0] if len(sources) == 1 else None
    is_demo = only is not None and str(only) in DEMOS and not only.exists()
    with mapper_on(scheduler) as mapper:
        if only and (is_demo or is_project(only)):
            require_no_options(reading)
        if only and is_project(only):
            with closing(Workspace(only, writable=False)) as workspace, progress_bar() as progress:
                plan = plan if models else replace(plan, models=(workspace.inputs().choice,))
                return study_of(workspace, plan, progress, mapper), []
        if is_demo:
            dataset = read_demo(str(only))
            plan = Plan.of(models or [DEMO_MODELS.get(str(only))], **settings)
        else:
            dataset = _read(sources, reading, guesses_classes=True)
        cohort = cohort_with_truth(dataset, *truth_of(dataset), plan.first_classes)
        with progress_bar() as progress:
            return simulate(cohort, plan, Cache(), progress, mapper), notes_of(dataset)


def _predictor(source: Path, by: Method, flags: bool, output: Path) -> Predictor:
    if (is_file := source.is_file()) and by == "neighbours":
        with progress_bar() as progress:
            stored = Saved.read(source, progress).predictor
        return stored if flags else replace(stored, familiarity=None, ranges=[])
    with opened(source) if is_file else closing(Workspace(source, writable=False)) as workspace:
        require_no_source(workspace, output)
        return Predictor.of(_settled(workspace), by, False, flags=flags)


def _read(
    sources: Sequence[Path], reading: dict[str, Any], *, guesses_classes: bool = False
) -> Dataset:
    with progress_bar() as progress:
        return read_dataset(
            sources, replace(ReadOptions.of(**reading), guesses_classes=guesses_classes), progress
        )


def _settled(workspace: Workspace) -> Snapshot:
    with progress_bar() as progress:
        workspace.model.learned_so_far(progress)
    return workspace.model.settled()
