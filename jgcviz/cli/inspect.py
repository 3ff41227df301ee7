import json
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.progress_bar import progress_bar

_MOST_NAMES = 20


@click.command()
@options.sources
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.reading
def inspect(sources: tuple[Path, ...], as_json: bool, **reading: Any) -> None:
    """Say how the data, or a project, is read."""
    from jgcviz.datasets.options import ReadOptions
    from jgcviz.datasets.reading import read_dataset
    from jgcviz.service.summary import summarise
    from jgcviz.service.workspace import Workspace
    from jgcviz.store.folder import is_project

    if len(sources) == 1 and is_project(sources[0]):
        with closing(Workspace(sources[0], writable=False)) as workspace:
            summary = workspace.summary()
    else:
        with progress_bar() as progress:
            summary = summarise(read_dataset(sources, ReadOptions.of(**reading), progress))
    click.echo(json.dumps(summary, indent=1) if as_json else "\n".join(_lines(summary)))


def _lines(summary: dict[str, Any]) -> list[str]:
    lines = [
        f"Samples: {summary['samples']:,}, of which {summary['labeled']:,} are labeled "
        f"and {summary['truth']:,} have ground truth",
        f"Classes: {_listed(summary['classes'])}",
        f"Previews: {summary['previews'] or 'none'}",
        f"Other columns: {_listed(summary['other_columns'])}",
        "Views:",
    ]
    for view in summary["views"]:
        missing = f", missing from {view['missing']:,} samples" if view["missing"] else ""
        lines.append(f"  {view['name']}: {view['features']:,} features{missing}")
    lines += ["Notes:"] * bool(summary["notes"]) + [f"  - {note}" for note in summary["notes"]]
    # Names come from files, and must not be able to steer the terminal.
    return ["".join(c if c.isprintable() else "?" for c in line) for line in lines]


def _listed(names: list[str]) -> str:
    more = ", ..." if len(names) > _MOST_NAMES else ""
    return f"{len(names):,} ({', '.join(names[:_MOST_NAMES])}{more})" if names else "none"
