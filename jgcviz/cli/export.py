from contextlib import closing
from pathlib import Path

import click

from jgcviz.cli import options
from jgcviz.cli.settling import settle
from jgcviz.errors import ProjectError


@click.command()
@click.argument("project", type=options.PATH)
@options.output
def export(project: Path, output: Path, probabilities: bool) -> None:
    """Write a project's labels (.csv, .tsv, .parquet, .xlsx) or its model (.npz, .mat).

    Works while the project is being served.
    """
    from jgcviz.service.exporting import audit_statement, export_to_file, format_of
    from jgcviz.service.workspace import Workspace

    format_of(output)
    with closing(Workspace(project, writable=False)) as workspace:
        try:
            snapshot = settle(workspace)
        except ProjectError as error:
            click.echo(f"Warning: {error} Only they are exported.", err=True)
            snapshot = None
        export_to_file(workspace, snapshot, output, probabilities)
        if statement := audit_statement(workspace, snapshot):
            click.echo(statement, err=True)
