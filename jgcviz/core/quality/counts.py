"""How many samples each class or tag has."""

import numpy as np

from jgcviz.arrays import UNLABELED
from jgcviz.evidence import Evidence, TagEvidence
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.store.ledger import Labels
from jgcviz.tags import GIVEN


def class_counts(labels: Labels, evidence: Evidence, scores: Scores | None = None) -> list[int]:
    """By class id plus one, of the evidence and any predictions. The first counts the rest."""
    if not isinstance(evidence, TagEvidence):
        ids = evidence.labels
        ids = np.where(ids == UNLABELED, scores.predicted, ids) if scores else ids
        return list(np.bincount(ids + 1, minlength=labels.classes.next_id + 1).tolist())
    counts = np.zeros(labels.classes.next_id + 1, int)
    has_tag = scores.has_tag if isinstance(scores, TagScores) else evidence.classes == GIVEN
    counts[np.array(evidence.tags, int) + 1] = has_tag.sum(axis=0)
    counts[0] = (~(evidence.has_answer | (scores.reached if scores else False))).sum()
    return list(counts.tolist())
