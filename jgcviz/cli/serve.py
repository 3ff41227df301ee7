from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.cli.hosting import host_project
from jgcviz.cli.progress_bar import progress_bar


@click.command()
@click.argument("sources", nargs=-1, type=options.PATH)
@options.serving
@options.reading
def serve(
    sources: tuple[Path, ...],
    folder: Path | None,
    host: str,
    port: int | None,
    allow_host: tuple[str, ...],
    no_browser: bool,
    **reading: Any,
) -> None:
    """Serve a project: create it from the sources, or resume it."""
    from jgcviz.datasets.options import ReadOptions
    from jgcviz.service.opening import open_sources
    from jgcviz.service.project import Project
    from jgcviz.store.folder import is_project

    if len(sources) == 1 and is_project(sources[0]):
        project = Project.open(sources[0])
    elif sources:
        with progress_bar() as progress:
            project = open_sources(sources, ReadOptions.of(**reading), folder, progress)
    elif folder:
        project = Project.open(folder)
    else:
        raise click.UsageError("Give the files to label, or a project folder.")
    host_project(project, host, port, allow_host, no_browser)
