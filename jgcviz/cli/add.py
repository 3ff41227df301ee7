from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options


@click.command()
@click.argument("project", type=options.PATH)
@options.sources
@options.reading
def add(project: Path, sources: tuple[Path, ...], **reading: Any) -> None:
    """Add samples to a project, also while it is being served. Known ones are passed over."""
    from jgcviz.core.opening import add_to

    options.say(add_to(project, sources, reading))
