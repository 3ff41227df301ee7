"""Warn that an accuracy target says little of a rare class."""

from jgcviz.core.quality.counts import class_counts
from jgcviz.core.quality.standing import Standing
from jgcviz.datasets.cells import listed
from jgcviz.evaluation.target import allowed_errors

_HALF = 2  # a class is at risk if the allowed errors could hold half of it
_SKEWED = 4  # the largest class over a rare one


def skew_warning(standing: Standing, accuracy: float) -> str | None:
    """The sizes are those of today's labels and predictions."""
    snapshot, labels = standing.snapshot, standing.snapshot.labels
    counts = class_counts(labels, labels.evidence, snapshot.row_scores)
    sizes = {name: counts[class_id + 1] for class_id, name in labels.classes.names.items()}
    total = len(standing.now)
    allowed = allowed_errors(accuracy, total)
    largest = total if labels.tags else max(sizes.values(), default=0)
    rare = sorted(
        (name for name, size in sizes.items() if size <= min(_HALF * allowed, largest / _SKEWED)),
        key=sizes.__getitem__,
    )
    if not rare or not allowed or standing.checked.all():
        return None
    return (
        f"An accuracy of {100 * accuracy:g}% allows {allowed:,} of the {total:,} labels to be "
        f"wrong, so it does not promise that most samples of {listed(rare, 3)} are found. "
        f"To find nearly all of one {labels.noun}, hunt it with a recall target."
    )
