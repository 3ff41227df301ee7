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
    """Add samples to a project, also while it is being served. Known ones are passed over."""
    from jgcviz.core.opening import add_to, undo_addition

    if undo and (sources or dry_run):
        raise click.UsageError("--undo takes only the project.")
    if not undo and not sources:
        raise click.UsageError("Missing argument 'SOURCE...'.")
    options.say(
        [undo_addition(project)] if undo else add_to(project, sources, reading, dry_run=dry_run)
    )
