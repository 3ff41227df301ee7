from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import click

from jgcviz.cli import options
from jgcviz.cli.progress_bar import progress_bar, settle


@click.command()
@click.argument("project", type=options.PATH)
@options.sources
@options.output
@click.option(
    "--by",
    type=click.Choice(["neighbours", "projection"]),
    default="neighbours",
    help="By their neighbours in the graph (the default), or by the linear scores xQ + b.",
)
@options.layout
def predict(
    project: Path,
    sources: tuple[Path, ...],
    output: Path,
    probabilities: bool,
    by: Literal["neighbours", "projection"],
    **reading: Any,
) -> None:
    """Label unseen samples with a project's model, without refitting."""
    from jgcviz.datasets.export import write_table
    from jgcviz.datasets.reading import read_dataset
    from jgcviz.service.exporting import TABLE_FORMATS, format_of
    from jgcviz.service.predictor import Predictor
    from jgcviz.service.workspace import Workspace

    format = format_of(output, TABLE_FORMATS)
    options.require_other_file(output, sources)
    with closing(Workspace(project, writable=False)) as workspace:
        predictor = Predictor.of(workspace, settle(workspace), by, probabilities)
    with progress_bar() as progress:
        new = read_dataset(sources, predictor.read_options(reading), progress)
        write_table(predictor.table(new), output, format)
