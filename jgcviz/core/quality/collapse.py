"""Warn when a published method has collapsed on a project's data."""

from jgcviz.core.model.snapshot import Snapshot
from jgcviz.evaluation.collapse import has_collapsed, top_class


def collapse_warnings(snapshot: Snapshot | None) -> list[str]:
    """The labels cannot tell it from data that really is that uneven, and the words say so."""
    if snapshot is None or snapshot.fit.choice.name == "default" or not snapshot.fit.final:
        return []
    top, share = top_class(snapshot.scores.predicted[~snapshot.human])
    given = snapshot.given[snapshot.human]
    if not len(given) or not has_collapsed(share, expected := float((given == top).mean())):
        return []
    return [
        f"{snapshot.fit.choice.method.title} puts {share:.0%} of the unlabeled samples into "
        f"{snapshot.labels.classes.names[top]!r}, which has {expected:.0%} of the labels. Unless "
        "the data is that uneven, the method has collapsed: try the default model."
    ]
