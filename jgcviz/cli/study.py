from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.errors import InputError
from jgcviz.progress_bar import progress_bar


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
@options.scheduler
@options.reading
def study(
    sources: tuple[Path, ...], output: Path, models: list[Any], scheduler: str | None, **given: Any
) -> None:
    """Simulate labeling against the truth; write the figures and their numbers."""
    from jgcviz.datasets.options import ReadOptions
    from jgcviz.datasets.reading import read_dataset
    from jgcviz.service.cache import Cache
    from jgcviz.service.cluster import mapper_on
    from jgcviz.service.model_choice import ModelChoice
    from jgcviz.service.study.cohort import cohort_with_truth, truth_of
    from jgcviz.service.study.plan import Plan, parse_counts
    from jgcviz.service.study.simulation import simulate
    from jgcviz.web.study_page.report import FILES, write_report

    counts, splits = given.pop("counts"), given.pop("splits")
    plan = Plan(
        models=tuple(map(ModelChoice.parse, models or [None])),
        counts=Plan.counts if counts is None else parse_counts(counts),
        splits=Plan.splits if splits is None else splits,
        first_classes=given.pop("first_classes"),
    )
    label_files = [Path(given[role]) for role in ("labels", "truth") if given[role]]
    for file in FILES:
        options.require_other_file(output / file, (*sources, *label_files))
    with mapper_on(scheduler) as mapper, progress_bar() as progress:
        dataset = read_dataset(sources, ReadOptions.of(**given), progress)
        cohort = cohort_with_truth(dataset, *truth_of(dataset), plan.first_classes)
        findings = simulate(cohort, plan, Cache(), progress, mapper)
    try:
        output.mkdir(parents=True, exist_ok=True)
        write_report(findings, sources[0].resolve().stem, output)
    except OSError as error:
        raise InputError(f"Cannot write to the folder {output}: {error.strerror}.") from error
    click.echo(f"Wrote {', '.join(FILES)} to {output}.", err=True)
    for note in findings.notes:
        click.echo(note, err=True)
