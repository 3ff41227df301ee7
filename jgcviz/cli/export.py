from contextlib import closing
from pathlib import Path

import click

from jgcviz.cli import options


@click.command()
@click.argument("project", type=options.PATH)
@click.option("-o", "--output", required=True, type=options.PATH, help="The file to write.")
def export(project: Path, output: Path) -> None:
    """Write a project's labels, also while it is being served."""
    from jgcviz.datasets.export import write_table
    from jgcviz.service.results import prediction_table
    from jgcviz.service.workspace import Workspace

    with closing(Workspace(project, writable=False)) as workspace:
        write_table(prediction_table(workspace, workspace.model.settled()), output)
