from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import click

from jgcviz.cli import options
from jgcviz.cli.settling import settle
from jgcviz.errors import InputError
from jgcviz.progress_bar import progress_bar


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
@options.scheduler
@options.layout
def predict(
    project: Path,
    sources: tuple[Path, ...],
    output: Path,
    probabilities: bool,
    by: Literal["neighbours", "projection"],
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Label unseen samples with a project's model, without refitting."""
    from jgcviz.datasets.batches import read_batches
    from jgcviz.datasets.export import XLSX_ROWS, write_tables
    from jgcviz.service.cluster import mapper_on
    from jgcviz.service.exporting import TABLE_FORMATS, format_of
    from jgcviz.service.predictor import Predictor
    from jgcviz.service.workspace import Workspace

    format = format_of(output, TABLE_FORMATS)
    options.require_other_file(output, sources)
    with mapper_on(scheduler) as mapper:
        with closing(Workspace(project, writable=False)) as workspace:
            predictor = Predictor.of(workspace, settle(workspace), by, probabilities)
        with progress_bar() as progress:
            read_options = predictor.read_options(reading)
            new = read_batches(sources, read_options, predictor.batch_rows, progress)
            if format == "xlsx" and new.count > XLSX_ROWS:
                raise InputError(
                    f"An xlsx sheet holds at most {XLSX_ROWS:,} rows, and there are "
                    f"{new.count:,} samples. Write CSV or Parquet."
                )
            write_tables(predictor.tables(new, progress, mapper), output, format)
