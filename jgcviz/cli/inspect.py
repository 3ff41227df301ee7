import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jgcviz.cli import options
from jgcviz.words import counted

if TYPE_CHECKING:
    from jgcviz.core.intake.summary import Summary

_MOST_NAMES = 20


@click.command()
@options.sources
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.reading
def inspect(sources: tuple[Path, ...], as_json: bool, **reading: Any) -> None:
    """Say how the data, or a project, is read."""
    from jgcviz.core import inspecting

    summary = inspecting.inspect(sources, reading)
    click.echo(json.dumps(summary, indent=1) if as_json else "\n".join(_lines(summary)))


def _lines(summary: "Summary") -> list[str]:
    lines = [
        f"Samples: {summary['samples']:,}, of which {summary['labeled']:,} are labeled "
        f"and {summary['truth']:,} have ground truth",
        f"{'Tags' if summary['tags'] else 'Classes'}: {_listed(summary['classes'])}",
        f"Previews: {summary['previews'] or 'none'}",
        f"Other columns: {_listed(summary['other_columns'])}",
        "Views:",
    ]
    for view in summary["views"]:
        missing = f", missing from {counted(view['missing'], 'sample')}" if view["missing"] else ""
        lines.append(f"  {view['name']}: {counted(view['features'], 'feature')}{missing}")
    lines += ["Notes:"] * bool(summary["notes"]) + [f"  - {note}" for note in summary["notes"]]
    return list(map(options.printable, lines))


def _listed(names: list[str]) -> str:
    more = ", ..." if len(names) > _MOST_NAMES else ""
    return f"{len(names):,} ({', '.join(names[:_MOST_NAMES])}{more})" if names else "none"
