"""The given and denied tags that deserve a second look."""

from collections import defaultdict

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.labeling.doubt import Dispute, Doubt
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.evidence import Evidence
from jgcviz.solvers.default import constants
from jgcviz.solvers.tags.model import TagModel
from jgcviz.store.ledger import Labels
from jgcviz.store.tag_sheet import contested
from jgcviz.tags import GIVEN

_FEWEST_OF_A_TAG = 5


def disputed_tags(model: TagModel, evidence: Evidence, rows: Array) -> list[Dispute]:
    """Each answer's least likely tag. The first few of a tag surprise the model, and rightly so."""
    cells = evidence.classes
    support = model.support_of(cells)
    support[:, (cells == GIVEN).sum(axis=0) < _FEWEST_OF_A_TAG] = 1
    items, columns = np.nonzero(support < np.where(cells == GIVEN, *constants.TAG_DOUBTED))
    order = np.argsort(support[items, columns], kind="stable")
    return [
        Dispute(
            int(rows[evidence.samples[item]]), int(model.classes[at]), 1 - int(cells[item, at]), 0
        )
        for item, at in zip(items[order], columns[order], strict=True)
    ]


def suspect_tags(labels: Labels, snapshot: Snapshot, disputes: list[Dispute]) -> list[Doubt]:
    names, suspects = labels.classes.names, []
    by_original: defaultdict[int, list[int]] = defaultdict(list)
    for node in snapshot.evidence.samples.tolist():
        by_original[snapshot.geometry.original[node]].append(int(snapshot.rows[node]))
    for rows in (rows for rows in by_original.values() if len(rows) > 1):
        for tag in contested(*map(labels.decisions, rows))[:1]:
            why = f"an identical sample differs on {names[tag]}"
            suspects += [Doubt(row, tag, why) for row in rows if tag in labels.decisions(row)]
    for row, tag, preferred, _ in disputes:
        if row < len(labels.of_row) and labels.decisions(row).get(tag) == 1 - preferred:
            why = f"the other answers {'suggest' if preferred else 'speak against'} {names[tag]}"
            suspects.append(Doubt(row, tag, why))
    return suspects
