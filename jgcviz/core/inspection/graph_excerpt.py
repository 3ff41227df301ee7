"""The part of the initial, final and ideal graphs that the heatmaps show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from jgcviz.arrays import UNLABELED, Array, sample_rows
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.visibility import Visible
from jgcviz.evaluation.excerpt import neighbourhoods
from jgcviz.graph.laplacian import symmetric
from jgcviz.store.classes import LabelClass

SIZE = 100
MOST = 200
_GROUP = 20
_CHANGED = 64  # few enough that single cells can be seen
_CUT_WEIGHT = 3  # how much more a cut between classes counts than a new edge within one


@dataclass(frozen=True)
class Reference:
    """The classes that graphs are judged by: the truth, or else the current labels."""

    classes: Array  # a class id for each node
    is_truth: bool
    living: dict[int, LabelClass]
    has_tag: Array | None = None  # (nodes, tags); then `classes` has one of each node's tags

    @classmethod
    def of(cls, visible: Visible, snapshot: Snapshot) -> "Reference":
        living = snapshot.labels.classes.by_group
        truth = visible.truth
        if truth is None:
            has_tag = snapshot.tags.has_tag if snapshot.tags else None
            return cls(snapshot.assigned, False, living, has_tag)
        true_tags = visible.true_tags
        has_tag = None if true_tags is None else true_tags[snapshot.rows]
        return cls(truth[snapshot.rows], True, living, has_tag)

    @property
    def ideal(self) -> Array:
        """What the ideal graph is made of."""
        return self.classes if self.has_tag is None else self.has_tag

    @property
    def source(self) -> str:
        return "the ground truth" if self.is_truth else "the current labels"

    def name(self, class_id: int) -> str:
        if class_id in self.living:
            return self.living[class_id].name
        noun = "class" if self.has_tag is None else "tag"
        return f"no {noun}" if class_id == UNLABELED else f"deleted {noun}"

    def colour(self, class_id: int) -> int | None:
        return self.living[class_id].colour if class_id in self.living else None

    def ordered(self, nodes: Array) -> Array:
        """By class, in the order of the list; nodes with no class come last."""
        place = {class_id: at for at, class_id in enumerate(self.living)}
        keys = [
            place.get(c, len(place) + (c if c >= 0 else 10**9))
            for c in self.classes[nodes].tolist()
        ]
        return np.asarray(nodes[np.argsort(keys, kind="stable")])


def at_borders(snapshot: Snapshot) -> Array:
    """Neighbourhoods around the last label and the borders."""
    graphs = snapshot.fit.learned.initial_affinity, snapshot.fit.learned.affinity
    return neighbourhoods(graphs, _seeds(snapshot), _GROUP, SIZE)


def most_changed(snapshot: Snapshot, is_shown: Array) -> Array:
    """Groups that the initial graph tied across the model's classes, and learning has parted.

    They are chosen, and ordered, by the model's classes, so the truth plays no part.
    """
    learned, classes = snapshot.fit.learned, snapshot.assigned
    change = sparse.coo_array(symmetric(learned.affinity - learned.initial_affinity))
    is_across = classes[change.row] != classes[change.col]
    change.data = np.where(is_across, -_CUT_WEIGHT * change.data, change.data).clip(0)
    parted = np.bincount(change.row, change.data * is_across, len(classes))
    change = change.tocsr()
    change.eliminate_zeros()
    seeds = np.argsort(-(parted + change @ parted), kind="stable")[: 4 * SIZE].tolist()
    nodes = neighbourhoods([change], seeds, _CHANGED // 2, _CHANGED) if parted.any() else None
    nodes = at_borders(snapshot) if nodes is None else nodes
    nodes = nodes[is_shown[nodes]]
    return Reference(classes, False, snapshot.labels.classes.by_group).ordered(nodes)


def first_by_class(reference: Reference) -> Array:
    """As in the paper's Figure 3, but no class is given so many that it crowds out the others."""
    nodes = reference.ordered(np.arange(len(reference.classes)))
    starts = np.flatnonzero(np.diff(reference.classes[nodes], prepend=-2))
    places = np.arange(len(nodes)) - np.repeat(starts, np.diff(starts, append=len(nodes)))
    turns = np.maximum(places, _GROUP // 2 - 1)
    return np.asarray(nodes[np.sort(np.argsort(turns, kind="stable")[:SIZE])])


def of_classes(snapshot: Snapshot, reference: Reference, classes: Sequence[int]) -> Array:
    """A linked group from each class, grown from its most doubtful samples."""
    chosen = [np.zeros(0, int)]
    for class_id in classes[:SIZE]:
        members = np.flatnonzero(reference.classes == class_id)
        inside = snapshot.fit.learned.initial_affinity[members][:, members]
        seeds = np.argsort(snapshot.scores.margin[members], kind="stable").tolist()
        size = max(1, SIZE // len(classes))
        chosen.append(members[neighbourhoods([inside], seeds, size, size)])
    return np.concatenate(chosen)


def around(snapshot: Snapshot, nodes: Array) -> Array:
    learned = snapshot.fit.learned
    graphs = learned.initial_affinity, learned.affinity
    return neighbourhoods(graphs, nodes[:1].tolist(), SIZE // 2, SIZE // 2)


def _seeds(snapshot: Snapshot) -> Iterator[int]:
    """The last label, a border sample for each pair of rival classes, and then any sample."""
    last = snapshot.labels.last_row
    if last is not None and snapshot.node_of[last] >= 0:
        yield int(snapshot.node_of[last])
    borders = snapshot.borders(0.05)[:200]
    pairs = np.sort(snapshot.rivals(borders), axis=1)
    if len(borders):
        yield from borders[np.sort(np.unique(pairs, axis=0, return_index=True)[1])].tolist()
    yield from np.random.default_rng(0).permutation(sample_rows(len(snapshot.given), 400)).tolist()
