from pathlib import Path
from typing import Any, Literal

import click

from jgcviz.cli import options


@click.command()
@click.argument("project", type=options.PATH)
@options.sources
@options.output
@click.option(
    "--by",
    type=click.Choice(["neighbours", "projection"]),
    default="neighbours",
    help="By their neighbours in the graph (the default), or by the linear scores xQ + b.",
)
@click.option("--unfamiliar", is_flag=True, help="Flag the samples unlike anything labeled.")
@options.scheduler
@options.layout
def predict(
    project: Path,
    sources: tuple[Path, ...],
    output: Path,
    probabilities: bool,
    by: Literal["neighbours", "projection"],
    unfamiliar: bool,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Label unseen samples with a project or a saved classifier, which stays as it is."""
    from jgcviz.core.jobs import predict

    options.require_other_file(output, sources)
    notes = predict(
        project,
        sources,
        reading,
        output,
        by=by,
        probabilities=probabilities,
        scheduler=scheduler,
        unfamiliar=unfamiliar,
    )
    options.say(notes)
