"""`jgcviz inspect`. It stands apart from the other jobs, whose imports would double its time."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from jgcviz.core.intake.summary import Summary, summarise, summarise_project
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.progress_bar import progress_bar


def inspect(sources: Sequence[Path], reading: dict[str, Any]) -> Summary:
    if len(sources) == 1 and _is_project(sources[0]):
        from jgcviz.core.workspace import Workspace

        with closing(Workspace(sources[0], writable=False)) as workspace:
            return summarise_project(workspace.inputs())
    options = replace(ReadOptions.of(**reading), defers=True, is_dry=True)
    with progress_bar() as progress:
        return summarise(read_dataset(sources, options, progress))


def _is_project(source: Path) -> bool:
    if not source.is_dir():
        return False
    from jgcviz.store.folder import is_project

    return is_project(source)
