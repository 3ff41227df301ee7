"""Without ground truth: learn again from the labels as they stood at earlier moments."""

from functools import partial

import numpy as np

from jgcviz.arrays import UNLABELED, Array, sample_rows
from jgcviz.core.inspection.study.cohort import MOST_SAMPLES, Cohort, cohort_of, in_proportion
from jgcviz.core.inspection.study.findings import Findings, draw_panels, measurements_of
from jgcviz.core.inspection.study.plan import Plan, title_of
from jgcviz.core.inspection.study.trial import Asking, judge, projection_of
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.evidence import Evidence
from jgcviz.progress import Progress, silent, within
from jgcviz.solvers.scores import Scores
from jgcviz.store.log import Kind

_MOMENTS = 5


def replay(
    workspace: Workspace, progress: Progress = silent, *, maps_projection: bool = True
) -> Findings:
    """Only the labels that still stand are replayed, each at the action that gave it."""
    cohort, given_at = _history(workspace)
    choice, cache = workspace.model.choice, workspace.model.cache
    node_set = cohort.node_set(choice, cache, lambda step, _: progress(step, 0))
    stages = [
        np.where(given_at <= at, cohort.known, UNLABELED) for at in _moments(cohort, given_at)
    ]

    def result_after(done: int) -> tuple[Scores, Array]:
        def report(*_: object) -> None:
            progress("Replaying the labels", done / len(stages) / 2)

        report()
        learned = choice.method.learn(node_set.geometry, Evidence.of_labels(stages[done]), report)
        scores = learned.scores(node_set.geometry.reached(stages[done]))
        return scores, projection_of(node_set.geometry, learned)

    results = [
        cache.fetch(partial(result_after, done), "replay", node_set.key, choice.method, labels)
        for done, labels in enumerate(stages)
    ]
    reference = np.where(cohort.known != UNLABELED, cohort.known, results[-1][0].predicted)
    checkpoints = [
        judge(scores, labels, reference, projection)
        for (scores, projection), labels in zip(results, stages, strict=True)
    ]
    counts = [int(one.labeled.sum()) for one in checkpoints]
    drawn, panels = draw_panels(
        counts,
        checkpoints,
        reference,
        cache,
        within(progress, 1, 2),
        maps_projection=maps_projection,
    )
    return Findings(
        is_replay=True,
        plan=Plan((choice,), maps_projection=maps_projection),
        samples=len(cohort.dataset),
        classes=cohort.classes,
        measurements=measurements_of(title_of(choice), Asking.HISTORY, 0, counts, checkpoints),
        panels=panels,
        drawn_ids=[cohort.dataset.ids[node] for node in drawn],
        drawn_classes=reference[drawn],
        notes=(*_unordered(workspace, cohort, given_at), *cohort.notes),
    )


def _history(workspace: Workspace) -> tuple[Cohort, Array]:
    """The samples with their labels, and for each the number of the action that labeled it."""
    book = workspace.book
    with book.lock:
        labels = book.labels
        described = workspace.dataset.described(
            workspace.model.choice.views_used(workspace.dataset)
        )
        human = np.flatnonzero(described & (labels.of_row != UNLABELED))
        others = np.flatnonzero(described & (labels.of_row == UNLABELED))
        room = max(MOST_SAMPLES // 2, MOST_SAMPLES - len(others))
        used = human[in_proportion(labels.of_row[human], room)]
        rows = np.union1d(used, others[sample_rows(len(others), MOST_SAMPLES - len(used))])
        votes = [book.ledger.deciding_vote(row) for row in rows.tolist()]
    notes = []
    if len(rows) < len(labels.of_row):
        notes.append(
            f"It uses {len(rows):,} of {len(labels.of_row):,} samples, "
            f"and {len(used):,} of {len(human):,} labels."
        )
    classes = list(labels.classes.living.values())
    cohort = cohort_of(workspace.dataset, rows, labels.of_row, classes, notes)
    if len(cohort.classes) < 2:
        raise InputError("There is nothing to replay yet. Label samples of two classes first.")
    return cohort, np.array([vote.entry.id if vote else 0 for vote in votes])


def _unordered(workspace: Workspace, cohort: Cohort, given_at: Array) -> list[str]:
    actions, entries = given_at[cohort.known != UNLABELED].tolist(), workspace.book.ledger.entries
    if imported := sum(entries[action].kind in (Kind.START, Kind.ADD) for action in actions):
        return [f"Labels that came with the data have no order, so {imported:,} count at once."]
    return ["The labels were given at once, so they have no order."] * (len(set(actions)) == 1)


def _moments(cohort: Cohort, given_at: Array) -> Array:
    """Actions from the first with two classes to the last, at evenly multiplying counts."""
    human = cohort.known != UNLABELED
    order = np.argsort(given_at[human], kind="stable")
    actions, classes = given_at[human][order], cohort.known[human][order]
    second_class = int((classes != classes[0]).argmax())
    first = np.searchsorted(actions, actions[second_class], side="right")
    counts = np.geomspace(first, len(actions), _MOMENTS).round().astype(int)
    return np.unique(actions[counts - 1])
