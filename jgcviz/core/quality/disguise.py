"""The project as if the owner had never labeled an annotator's spot checks."""

from dataclasses import replace

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.fit import Fit
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.maps import Map, Space
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.spot_checks import SpotChecks
from jgcviz.graph.neighbours import nearest
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.model import TagModel
from jgcviz.store.ledger import summed
from jgcviz.store.tag_sheet import ONE_CLASS
from jgcviz.tags import OPEN


def disguised_inputs(inputs: Inputs, checks: SpotChecks) -> Inputs:
    """A check has the annotator's own answer, or none."""
    labels, size = inputs.labels, len(inputs.labels.of_row)
    evidence = labels.evidence.where(~np.isin(np.arange(size), checks.rows))
    entry_ids, said = labels.entry_ids.copy(), {}
    for row, newest_first in checks.answered.items():
        votes = [vote for vote in newest_first if vote.entry.id <= labels.revision]
        if row < size and (decisions := summed(votes, labels.classes)):
            entry_ids[row], said[row] = votes[0].entry.id, decisions
    if said:
        tags = labels.tags
        items = [
            [one.get(tag, OPEN) for tag in tags.tags] if tags else one[ONE_CLASS]
            for one in said.values()
        ]
        evidence = evidence.joined(np.array([*said]), np.array(items))
    annotated = labels.annotated.copy()
    annotated[[*said]] = True
    last = None if labels.last_row in checks.waiting else labels.last_row
    labels = replace(
        labels, evidence=evidence, entry_ids=entry_ids, last_row=last, annotated=annotated
    )
    return replace(inputs, labels=labels)


def disguised_snapshot(snapshot: Snapshot, checks: SpotChecks) -> Snapshot:
    inputs = disguised_inputs(snapshot.inputs, checks)
    evidence = inputs.labels.evidence.at(snapshot.rows)
    nodes = snapshot.nodes_of([row for row in checks.rows if row < len(snapshot.dataset)])
    scores = _held_out(snapshot.scores, snapshot.fit, nodes).answered_by(evidence)
    return replace(snapshot, inputs=inputs, evidence=evidence, scores=scores)


def plausible_check(
    checks: SpotChecks, snapshot: Snapshot, skipped: list[int], sought: int | None
) -> int | None:
    """The next one that would not stand out: by having no prediction, or by not being sought."""
    rows = [row for row in checks.waiting if row not in skipped and row < len(snapshot.dataset)]
    nodes, scores = snapshot.nodes_of(rows), snapshot.scores
    if snapshot.fit.choice.name == "default" and scores.has_borders:
        nodes = nodes[scores.reached[nodes]]
    if sought in scores.classes.tolist():
        chances = scores.of_rows(nodes).shares()[:, scores.classes == sought][:, 0]
        nodes = nodes[np.argsort(-chances, kind="stable")]
    return int(snapshot.rows[nodes[0]]) if len(nodes) else None


def disguised_positions(shown: Map, snapshot: Snapshot, checks: SpotChecks) -> Array:
    """A label draws its sample into its class, so a check lies where it would without the owner's.

    That is by its held-out scores or, once answered, among the other labels of that answer.
    """
    nodes, positions = snapshot.node_of[shown.rows], shown.positions.copy()
    is_check = np.isin(shown.rows, checks.rows) & (nodes >= 0)
    if shown.shown is not Space.LABELS or not is_check.any():
        return np.asarray(positions)
    given, tags = snapshot.given[nodes], snapshot.tags
    scores = (tags.probabilities if tags else snapshot.scores.values)[nodes].astype(np.float32)
    for class_id in np.unique(given[is_check]).tolist():
        hosts = np.flatnonzero(~is_check & (nodes >= 0) & (given == class_id))
        if len(hosts):
            guests = is_check & (given == class_id)
            likest = nearest(scores[hosts], 2, scores[guests]).indices
            positions[guests] = positions[hosts[likest]].mean(axis=1)
    return np.asarray(positions)


def _held_out(scores: Scores, fit: Fit, nodes: Array) -> Scores:
    """A labeled node's scores repeat its label, so it gets those that the other labels give it.

    Only the default model has these. Under another, a check has no prediction.
    """
    values, reached = scores.values.copy(), scores.reached.copy()
    values[nodes], reached[nodes] = 0, False
    if found := _cross_validated(fit):
        known, classes, logits = found
        asked, items, _ = np.intersect1d(known, nodes, return_indices=True)
        column_of = dict(zip(classes.tolist(), range(len(classes)), strict=True))
        columns = [column_of.get(one, UNLABELED) for one in scores.classes.tolist()]
        # A class that is newer than the fit is the least likely.
        padded = np.pad(logits[items], ((0, 0), (0, 1)), constant_values=logits.min(initial=0))
        values[asked], reached[asked] = padded[:, columns], True
        if not isinstance(fit.learned, TagModel):
            unit = replace(scores.of_rows(asked), values=np.ones((len(asked), 1)))
            values[asked] /= unit.logits()
    return scores.for_others(values, reached, scores.support, scores.remote)


def _cross_validated(fit: Fit) -> tuple[Array, Array, Array] | None:
    """Nodes, classes and logits."""
    if isinstance(model := fit.learned, TagModel):
        return fit.learned_from.samples, model.classes, model.held_out
    if (held_out := fit.held_out) is None or model.fitted is None:
        return None
    return model.fitted.folds.nodes, held_out.classes, held_out.scores * held_out.sharpness
