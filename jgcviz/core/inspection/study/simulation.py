"""Run every trial of a plan, and gather what they found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np
import pandas as pd

from jgcviz.core.inspection.study.cohort import Cohort
from jgcviz.core.inspection.study.comparison import own_curve, peer_curves
from jgcviz.core.inspection.study.findings import Findings, draw_panels, measurements_of
from jgcviz.core.inspection.study.plan import Plan, title_of
from jgcviz.core.inspection.study.trial import Asking, Checkpoint, Trial, run_trial
from jgcviz.core.model.cache import Cache
from jgcviz.errors import InputError
from jgcviz.evaluation.collapse import has_collapsed
from jgcviz.progress import Progress, silent

Mapper: TypeAlias = Callable[
    [Callable[[Trial], list[Checkpoint]], Sequence[Trial]], Iterable[list[Checkpoint]]
]
"""Like `map`: it gives the results in order, wherever it computes them."""

_SIMULATED = (Asking.RANDOM, Asking.BORDER, Asking.QUEUE)
_TRIALS_SHARE = 0.8  # of the progress; the maps have the rest


def simulate(
    cohort: Cohort, plan: Plan, cache: Cache, progress: Progress = silent, mapper: Mapper = map
) -> Findings:
    """The maps show the first split of the first model, with random labels."""
    counts, notes = _possible_counts(cohort, plan.counts)
    titles: list[str] = []
    trials: list[Trial] = []
    keys: list[tuple[object, ...]] = []
    for choice in plan.models:
        node_set = cohort.node_set(choice, cache, lambda step, _: progress(step, 0))
        for asking, split in product(_SIMULATED, range(plan.splits)):
            what = choice.method, cohort.known, counts, asking, split, not trials
            titles.append(title_of(choice))
            trials.append(Trial(node_set.geometry, *what))
            keys.append(("study trial", node_set.key, *what))
    outcomes = list(_outcomes(trials, keys, cache, progress, mapper))
    measurements = pd.concat(
        measurements_of(title, trial.asking, trial.split, counts, outcome)
        for title, trial, outcome in zip(titles, trials, outcomes, strict=True)
    )

    def mapping(step: str, share: float) -> None:
        progress(step, _TRIALS_SHARE + share * (1 - _TRIALS_SHARE))

    comparison = None
    if plan.compares:
        own = own_curve(measurements, len(cohort.known))
        goal = trials[0].geometry.points, cohort.known, plan.splits, float(own["right"].iloc[-1])
        peers = cache.fetch(
            lambda: peer_curves(*goal, lambda step, _: mapping(step, 0)), "study peers", *goal
        )
        comparison = pd.concat([own, peers], ignore_index=True)
    drawn, panels = draw_panels(
        counts, outcomes[0], cohort.known, cache, mapping, maps_projection=plan.maps_projection
    )
    return Findings(
        is_replay=False,
        plan=plan,
        samples=len(cohort.dataset),
        classes=cohort.classes,
        measurements=measurements.reset_index(drop=True),
        panels=panels,
        drawn_ids=[cohort.dataset.ids[node] for node in drawn],
        drawn_classes=cohort.known[drawn],
        notes=(*_collapses(titles, trials, outcomes, cohort), *cohort.notes, *notes),
        comparison=comparison,
    )


def _outcomes(
    trials: Sequence[Trial],
    keys: Sequence[tuple[object, ...]],
    cache: Cache,
    progress: Progress,
    mapper: Mapper,
) -> Iterator[list[Checkpoint]]:
    """Each trial is cached by itself, so a study that is cancelled or widened loses nothing."""
    kept = [cache.get(*key) for key in keys]
    missing = [trial for trial, outcome in zip(trials, kept, strict=True) if outcome is None]
    done = 0

    def report(*_: object) -> None:
        progress(f"Run {done + 1} of {len(missing)}", _TRIALS_SHARE * done / len(missing))

    # Only in this process can a trial be interrupted halfway.
    work = partial(run_trial, progress=report) if mapper is map else run_trial
    fresh = iter(mapper(work, missing))
    for key, outcome in zip(keys, kept, strict=True):
        if outcome is not None:
            yield outcome
            continue
        report()
        cache.set(computed := next(fresh), *key)
        done += 1
        yield computed


def _collapses(
    titles: list[str], trials: list[Trial], outcomes: list[list[Checkpoint]], cohort: Cohort
) -> list[str]:
    """Judged at the last count of the random labels."""
    commonest, notes = np.bincount(cohort.known).max() / len(cohort.known), []
    for title in dict.fromkeys(titles):
        shares = [
            outcome[-1].top_share
            for own, trial, outcome in zip(titles, trials, outcomes, strict=True)
            if own == title and trial.asking is Asking.RANDOM
        ]
        if has_collapsed(share := float(np.mean(shares)), commonest):
            notes.append(
                f"Warning: {title} has collapsed. It puts {share:.0%} of the samples into one "
                f"class, and the largest true class has {commonest:.0%}."
            )
    return notes


def _possible_counts(cohort: Cohort, wanted: tuple[int, ...]) -> tuple[tuple[int, ...], list[str]]:
    sizes = np.bincount(cohort.known)
    typical = int(np.ceil(np.median(sizes)))
    counts = tuple(count for count in wanted if count < typical)
    if not counts:
        raise InputError(
            f"A label count of {wanted[0]:,} leaves nothing to predict, as the typical class has "
            f"a size of {typical:,} here. Use smaller counts or fewer classes."
        )
    notes = []
    if len(counts) < len(wanted):
        notes.append(f"Counts from {typical:,}, the size of a typical class, are left out.")
    if small := int((sizes <= counts[-1]).sum()):
        notes.append(f"Classes too small for the last count give fewer labels: {small:,} of them.")
    return counts, notes
