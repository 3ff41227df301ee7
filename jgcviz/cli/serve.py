import sys
from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.cli.hosting import host_project


@click.command()
@click.argument("sources", nargs=-1, type=options.PATH)
@options.serving
@options.model
@options.reading
def serve(
    sources: tuple[Path, ...],
    folder: Path | None,
    host: str,
    port: int | None,
    allow_host: tuple[str, ...],
    prefix: str,
    allow_llm: tuple[str, ...],
    no_browser: bool,
    model: Any,
    **reading: Any,
) -> None:
    """Serve a project: create it from the sources, or resume it. With none, ask for data."""
    from jgcviz.core.adding import add_to
    from jgcviz.core.opening import GrownSourceError, open_to_serve

    try:
        project = open_to_serve(sources, reading, folder, model)
    except GrownSourceError as error:
        question = options.printable(f"{error.difference}. Add its new samples to {error.folder}?")
        if not (sys.stdin.isatty() and click.confirm(question, default=True, err=True)):
            raise
        options.say(add_to(error.folder, sources, reading))
        project = open_to_serve([error.folder], {}, None, model)
    host_project(project, folder, host, port, allow_host, allow_llm, no_browser, prefix)
