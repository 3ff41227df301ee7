"""The fields that hold several tags a sample. Each function gives None for any other field."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.matching.conditions import PROBABILITY, Condition
from jgcviz.core.search.query import CLASS, SAID
from jgcviz.core.visibility import Visible
from jgcviz.tags import GIVEN, name_lists


def sole_tag(visible: Visible, where: Sequence[Condition]) -> int | None:
    """The one tag that a filter keeps to."""
    wanted = {value for one in where if one.field == CLASS for value in one.values or ()}
    return wanted.pop() if visible.labels.tags and len(wanted) == 1 else None


def fitting(visible: Visible, condition: Condition) -> Array | None:
    """A sample fits if it has any of the tags."""
    if (found := _has_tag(visible, condition.field)) is None:
        return None
    has_tag, keys = found
    return np.asarray(has_tag[:, [key in (condition.values or ()) for key in keys]].any(axis=1))


def counts(visible: Visible, field: str) -> list[tuple[str, int]] | None:
    """The commonest first."""
    if (found := _has_tag(visible, field)) is None:
        return None
    has_tag, keys = found
    sizes = has_tag[visible.shows(np.arange(len(has_tag)))].sum(axis=0).tolist()
    pairs = [(str(key), size) for key, size in zip(keys, sizes, strict=True) if size]
    return sorted(pairs, key=lambda pair: -pair[1])


def column(visible: Visible, field: str, tag: int | None) -> pa.Array | None:
    """The names, joined; or the probability of one tag."""
    tags = visible.snapshot.row_tags if visible.snapshot else None
    if field == PROBABILITY and tags and tag is not None and tag in tags.classes:
        return pa.array(tags.probability_of(tag).astype(float))
    if (found := _has_tag(visible, field)) is None:
        return None
    names = [*(visible.snapshot or visible).labels.classes.names.values()]
    return pa.array([", ".join(own) or None for own in name_lists(found[0][:, :-1], names)], "str")


def _has_tag(visible: Visible, field: str) -> tuple[Array, list[int] | list[str]] | None:
    """With a last column for the samples that have none, and what a filter calls each column."""
    labels = (visible.snapshot or visible).labels
    sources = {SAID + one.name: one for one in labels.evidence.weak}
    keys: list[int] | list[str]
    if labels.tags is None or field not in (CLASS, *sources):
        return None
    if field == CLASS:
        tags = visible.snapshot.row_tags if visible.snapshot else None
        has_tag = tags.has_tag if tags else labels.tags.cells() == GIVEN
        keys = [*labels.classes.living, UNLABELED]
    else:
        has_tag, keys = sources[field].has_tag, [*labels.classes.names.values(), ""]
    return np.column_stack([has_tag, ~has_tag.any(axis=1)]), keys
