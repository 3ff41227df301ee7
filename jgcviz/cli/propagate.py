import tempfile
from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.cli.settling import settle
from jgcviz.errors import InputError
from jgcviz.progress_bar import progress_bar


@click.command()
@options.sources
@options.output
@options.model
@options.reading
def propagate(
    sources: tuple[Path, ...], output: Path, probabilities: bool, model: Any, **reading: Any
) -> None:
    """Label everything from the given labels, with no browser."""
    from jgcviz.datasets.options import ReadOptions
    from jgcviz.datasets.reading import read_dataset
    from jgcviz.service.exporting import export_to_file, format_of
    from jgcviz.service.model_choice import ModelChoice
    from jgcviz.service.project import Project

    format_of(output)
    options.require_other_file(output, sources)
    choice = ModelChoice.parse(model)
    with progress_bar() as progress:
        dataset = read_dataset(sources, ReadOptions.of(**reading), progress)
    if not any(dataset.labels or ()):
        why = " A full label column counts as ground truth." if dataset.truth else ""
        raise InputError(f"There are no labels to start from.{why} Give them with --labels.")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Project.from_dataset(Path(scratch) / "work", dataset, choice) as project,
    ):
        snapshot = settle(project.workspace)
        export_to_file(project.workspace, snapshot, output, probabilities)
        accuracy = project.workspace.accuracy(snapshot)
    given = int(snapshot.human.sum())
    click.echo(f"Wrote {len(dataset):,} samples to {output}, from {given:,} labels.", err=True)
    if unreached := int((~snapshot.row_scores.reached).sum()):
        click.echo(f"No label reaches {unreached:,} of them, so they have no class.", err=True)
    if accuracy is not None:
        click.echo(f"{accuracy:.1%} of the predictions match the ground truth.", err=True)
