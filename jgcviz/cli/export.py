from pathlib import Path

import click

from jgcviz.cli import options


@click.command()
@click.argument("project", type=options.PATH)
@options.exporting
@click.option(
    "--audited", is_flag=True, help="The labels as the audit froze them, with their checks."
)
@click.option("--wide", is_flag=True, help="Add a column of 0 and 1 for each tag.")
@click.option(
    "--source",
    "sources",
    type=options.PATH,
    multiple=True,
    help="Where the photos or the .h5ad file are now, if they have moved. Repeatable.",
)
def export(
    project: Path,
    output: str,
    probabilities: bool,
    columns: bool,
    audited: bool,
    wide: bool,
    sources: tuple[Path, ...],
) -> None:
    """Write a project's labels (.csv, .tsv, .parquet, .xlsx, .jsonl, .h5ad), its photos by class
    (FOLDER/, .zip), a report (.html), its classifier (.jgcviz) or its model (.npz, .mat).

    Works while the project is being served. If its data is damaged, a table gets the human labels.
    """
    from jgcviz.core.rescuing import DamagedDataError, export_rescued
    from jgcviz.project import Project

    try:
        opened = Project.open(project, read_only=True)
    except DamagedDataError as error:
        options.say(export_rescued(output, error))
        return
    with opened:
        notes = opened.export(
            output,
            probabilities=probabilities,
            columns=columns,
            audited=audited,
            wide=wide,
            sources=sources,
        )
    options.say(notes)
