from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.errors import InputError, cause_of


@click.command()
@options.sources
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Where the report and its numbers go.",
)
@options.models
@click.option("--counts", metavar="N,...", help="Labels a class; 1,2,3,5,10 by default.")
@click.option("--splits", metavar="N", type=int, help="Random starts; 3 by default.")
@click.option("--first-classes", metavar="N", type=int, help="Use only the first N classes.")
@click.option("--compare", is_flag=True, help="Count the labels saved over logistic regression.")
@click.option("--maps", type=click.Choice(["projection", "scores"]), help="What the maps lay out.")
@options.scheduler
@options.reading
def study(
    sources: tuple[Path, ...], output: Path, models: list[Any], scheduler: str | None, **given: Any
) -> None:
    """Simulate labeling against the truth; write the figures and their numbers.

    SOURCE may also be a project, or the name of a demo.
    """
    from jgcviz.core import jobs
    from jgcviz.core.inspection.study.plan import parse_counts
    from jgcviz.web.figures.study_words import conclusions
    from jgcviz.web.study_page.report import FILES, files_of

    counts = given.pop("counts")
    settings = {
        "counts": None if counts is None else parse_counts(counts),
        "splits": given.pop("splits"),
        "first_classes": given.pop("first_classes"),
        "compares": given.pop("compare"),
        "maps_projection": given.pop("maps") != "scores",
    }
    label_files = [Path(given[role]) for role in ("labels", "truth") if given[role]]
    for file in FILES:
        options.require_other_file(output / file, (*sources, *label_files))
    findings, notes = jobs.study(sources, given, models, settings, scheduler)
    files = files_of(findings, sources[0].resolve().stem)
    try:
        output.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (output / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write to the folder {output}: {cause_of(error)}.") from error
    wrote = f"Wrote {', '.join(files)} to {output}."
    options.say([*notes, wrote, *conclusions(findings), *findings.notes])
