from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options


@click.command()
@click.argument("project", type=options.PATH)
@click.argument("sources", nargs=-1, type=options.PATH, metavar="SOURCE...")
@click.option("--dry-run", is_flag=True, help="Only say what would be added.")
@click.option("--undo", is_flag=True, help="Take the last addition out again.")
@click.option("--keep-repeats", is_flag=True, help="With no ids, also add rows like known ones.")
@options.reading
def add(
    project: Path, sources: tuple[Path, ...], dry_run: bool, undo: bool, **reading: Any
) -> None:
    """Add samples to a project, also while it is being served. Known ones are passed over.

    With only --labels FILE, it labels the samples that the project has.
    """
    from jgcviz.core.adding import add_labels, add_to, undo_addition

    if undo and (sources or dry_run):
        raise click.UsageError("--undo takes only the project.")
    if undo:
        options.say([undo_addition(project)])
    elif sources:
        options.say(add_to(project, sources, reading, dry_run=dry_run))
    elif reading["labels"] and not dry_run:
        options.say(add_labels(project, reading))
    else:
        raise click.UsageError("Missing argument 'SOURCE...'.")
