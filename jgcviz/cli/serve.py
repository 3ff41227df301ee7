from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.cli.hosting import host_project
from jgcviz.progress_bar import progress_bar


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
    no_browser: bool,
    model: Any,
    **reading: Any,
) -> None:
    """Serve a project: create it from the sources, or resume it. With none, ask for data."""
    from jgcviz.datasets.options import ReadOptions
    from jgcviz.service.model_choice import ModelChoice
    from jgcviz.service.opening import open_sources, resume
    from jgcviz.store.folder import is_project, require_vacant

    project, choice = None, ModelChoice.parse(model) if model else None
    if len(sources) == 1 and is_project(sources[0]):
        folder, sources = sources[0], ()
    if sources:
        with progress_bar() as progress:
            project = open_sources(sources, ReadOptions.of(**reading), folder, choice, progress)
    elif any(value not in (None, ()) for value in reading.values()):
        raise click.UsageError("Options for reading need sources to read.")
    elif folder and is_project(folder):
        project = resume(folder, choice)
    elif choice:
        raise click.UsageError("--model needs sources or a project.")
    elif folder:
        require_vacant(folder)
    host_project(project, folder, host, port, allow_host, no_browser)
