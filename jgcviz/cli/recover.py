from pathlib import Path

import click

from jgcviz.cli import options


@click.command()
@click.argument("project", type=options.PATH)
def recover(project: Path) -> None:
    """Check a project, mend its label log, and rescue the labels if its data is damaged."""
    from jgcviz.core.recovering import recover_project

    for line in recover_project(project):
        click.echo(options.printable(line))
