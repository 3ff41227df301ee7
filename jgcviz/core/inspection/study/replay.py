"""Without ground truth: learn again from the labels as they stood at earlier moments."""

from dataclasses import replace
from functools import partial

import numpy as np

from jgcviz.arrays import UNLABELED, Array, sample_rows
from jgcviz.core.inspection.study.cohort import MOST_SAMPLES, Cohort, cohort_of, in_proportion
from jgcviz.core.inspection.study.findings import Findings, draw_panels, measurements_of
from jgcviz.core.inspection.study.plan import Plan, title_of
from jgcviz.core.inspection.study.trial import Asking, judge, projection_of
from jgcviz.core.model.fit import Fit, named_classes
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.live_model import LiveModel
from jgcviz.core.model.node_set import NodeSet
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.errors import InputError
from jgcviz.evidence import Source
from jgcviz.progress import Progress, silent, within
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.scores import Scores
from jgcviz.store.ledger import Labels, Ledger

_MOMENTS = 5
_NAMES = (
    "Every moment knows all of today's class names, so the early ones may do better than you saw."
)


def replay(
    model: LiveModel, progress: Progress = silent, *, maps_projection: bool = True
) -> Findings:
    """Only the labels that still stand are replayed, each at the action that first gave it.

    Every moment is compared with the project's present result, which is what an export holds.
    """
    if (today := model.learned_so_far(lambda step, _: progress(step, 0))) is None:
        raise model.failure()
    rows, cohort, choice = *_cohort(today), today.inputs.choice
    labels = replace(
        today.labels,
        evidence=today.labels.evidence.at(rows),
        entry_ids=_first_given(today.labels, rows),
        last_row=None,
    )
    node_set = cohort.node_set(choice, model.cache, lambda step, _: progress(step, 0))
    stages = [
        replace(labels, evidence=labels.evidence.where(labels.entry_ids <= action))
        for action in _moments(labels)
    ]
    place = np.full(labels.classes.next_id + 1, UNLABELED)
    place[[one.id for one in cohort.classes]] = np.arange(len(cohort.classes))
    checkpoints = []
    for done, stage in enumerate(stages):
        share = done / len(stages) / 2
        inputs = replace(today.inputs, dataset=cohort.dataset, labels=stage)
        scores, projection = model.cache.fetch(
            partial(_result, inputs, node_set, model, partial(_report, progress, share)),
            "replay",
            node_set.key,
            choice.method,
            stage.evidence.key,
            named_classes(inputs, model.meaning),
        )
        scores = replace(scores, classes=place[scores.classes])
        checkpoints.append(judge(scores, stage.of_row, cohort.known, projection))
    counts = [int(one.labeled.sum()) for one in checkpoints]
    drawn, panels = draw_panels(
        counts,
        checkpoints,
        cohort.known,
        model.cache,
        within(progress, 1, 2),
        maps_projection=maps_projection,
    )
    uses_names = bool(named_classes(today.inputs, model.meaning))
    return Findings(
        is_replay=True,
        plan=Plan((choice,), maps_projection=maps_projection),
        samples=len(cohort.dataset),
        classes=cohort.classes,
        measurements=measurements_of(title_of(choice), Asking.HISTORY, 0, counts, checkpoints),
        panels=panels,
        drawn_ids=[cohort.dataset.ids[node] for node in drawn],
        drawn_classes=cohort.known[drawn],
        notes=(*_unordered(labels), *[_NAMES] * uses_names, *cohort.notes),
    )


def _first_given(labels: Labels, rows: Array) -> Array:
    """The live ledger moves on, so this reads the log again up to the labels' revision."""
    log = list(labels.entries.values())
    ledger = Ledger(len(labels.of_row), (entry for entry in log if entry.id <= labels.revision))
    return np.array([ledger.labeled_since(row) for row in rows.tolist()])


def _report(progress: Progress, share: float, *_: object) -> None:
    progress("Replaying the labels", share)


def _result(
    inputs: Inputs, node_set: NodeSet, model: LiveModel, progress: Progress
) -> tuple[Scores, Array]:
    """By the live model's own path to the final scores."""
    progress("", 0)
    geometry, evidence = node_set.geometry, inputs.labels.evidence
    learned = inputs.choice.method.learn(geometry, evidence, progress)
    fit = Fit(inputs.choice, node_set, learned, evidence, final=True)
    fit = fit.with_names(named_classes(inputs, model.meaning), inputs.dataset, model.meaning)
    snapshot = Snapshot.of(fit.tested(), Follower(geometry, learned, evidence.labels), inputs)
    return snapshot.scores, projection_of(geometry, learned)


def _cohort(today: Snapshot) -> tuple[Array, Cohort]:
    """The rows that are replayed, and those samples with their present classes."""
    dataset, given = today.dataset, today.labels.of_row
    described = dataset.described(today.inputs.views_used)
    human = np.flatnonzero(described & (given != UNLABELED))
    others = np.flatnonzero(described & (given == UNLABELED))
    room = max(MOST_SAMPLES // 2, MOST_SAMPLES - len(others))
    used = human[in_proportion(given[human], room)]
    if len(set(given[used].tolist())) < 2:
        raise InputError("There is nothing to replay yet. Label samples of two classes first.")
    rows = np.union1d(used, others[sample_rows(len(others), MOST_SAMPLES - len(used))])
    notes = []
    if len(rows) < described.sum():
        notes.append(
            f"It uses {len(rows):,} of {len(given):,} samples, and {len(used):,} of "
            f"{len(human):,} labels, so even its last step can differ from today's result."
        )
    now = np.where(given == UNLABELED, today.row_scores.predicted, given)
    return rows, cohort_of(dataset, rows, now, list(today.labels.classes.living.values()), notes)


def _unordered(labels: Labels) -> list[str]:
    if imported := np.count_nonzero(labels.evidence.sources == Source.IMPORTED):
        return [f"Labels that came with the data have no order, so {imported:,} count at once."]
    if len(set(labels.entry_ids[labels.evidence.samples].tolist())) == 1:
        return ["The labels were given at once, so they have no order."]
    return []


def _moments(labels: Labels) -> Array:
    """Actions from the first with two classes to the last, at evenly multiplying counts."""
    human = labels.of_row != UNLABELED
    order = np.argsort(labels.entry_ids[human], kind="stable")
    actions, classes = labels.entry_ids[human][order], labels.of_row[human][order]
    second_class = int((classes != classes[0]).argmax())
    first = np.searchsorted(actions, actions[second_class], side="right")
    counts = np.geomspace(first, len(actions), _MOMENTS).round().astype(int)
    return np.unique(actions[counts - 1])
