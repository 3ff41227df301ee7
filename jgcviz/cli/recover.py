from pathlib import Path

import click

from jgcviz.cli import options


@click.command()
@click.argument("project", type=options.PATH)
def recover(project: Path) -> None:
    """Mend a damaged label log from its backups, and say what could not be had."""
    from jgcviz.core.recovering import recover_project

    for line in recover_project(project):
        click.echo(options.printable(line))
