from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options


@click.command()
@options.sources
@options.exporting
@options.model
@options.reading
def propagate(
    sources: tuple[Path, ...],
    output: str,
    probabilities: bool,
    columns: bool,
    model: Any,
    **reading: Any,
) -> None:
    """Label everything from the given labels, with no browser."""
    from jgcviz.core import jobs

    options.require_other_file(Path(output), sources)
    options.say(jobs.propagate(sources, reading, model, output, probabilities, columns))
