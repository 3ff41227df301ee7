"""ASReview's order and buscarpy's stop. Each is the library's own code."""

import numpy as np

from benchmarks.screening_protocol import BATCH, CONFIDENCE, RECALL


def asreview(table, features=None):
    """Its default model, as a function from the rows read to the next ones."""
    from asreview import ActiveLearningCycle
    from asreview.models.models import get_ai_config

    cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    if features is None:
        features = cycle.transform(table[["title", "abstract"]])
    answers = (table.truth == "relevant").to_numpy(int)

    def ask(read):
        cycle.fit(features[read], answers[read])
        unread = np.delete(np.arange(len(table)), read)
        return unread[cycle.rank(features[unread])[:BATCH]].tolist()

    return ask


def buscarpy_stop(is_find):
    """How many of a whole order are read when its test first passes."""
    from buscarpy import calculate_h0

    total = len(is_find)
    for read in range(BATCH, total, BATCH):
        if calculate_h0(is_find[:read].astype(int), total, RECALL) < 1 - CONFIDENCE:
            return read
    return total
