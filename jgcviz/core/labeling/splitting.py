"""The parts that a class's samples fall into, and the part that each old label is nearest to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Final

import numpy as np

from jgcviz.arrays import Array, sample_rows
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.search.traits import Traits
from jgcviz.core.visibility import Visible
from jgcviz.errors import InputError
from jgcviz.late_imports import importing
from jgcviz.schema import Dataset
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Origin
from jgcviz.words import counted

MOST_PARTS: Final = 8  # as many as have a key while old labels are sorted
SEEDS: Final = 15  # typical samples that are kept of each part
_MOST_UNASKED = 5  # parts
_SLACK = 0.1  # of the best silhouette, which alone tends to too many parts
_SURVEYED, _DIMENSIONS, _WORDS = 2000, 100, 4
_FEWEST_LABELS = 3  # a part with fewer has its typical samples checked too


@dataclass(frozen=True)
class ProposedPart:
    """A `Part` by ids."""

    ids: list[str]
    words: list[str]


@dataclass(frozen=True)
class Part:
    rows: list[int]  # the most typical first
    size: int
    labeled: int  # of those, by a person or by import
    words: list[str]  # that tell it from the other parts

    def by_ids(self, dataset: Dataset) -> ProposedPart:
        return ProposedPart([dataset.ids[row] for row in self.rows], self.words)


def require_one_class(labels: Labels) -> None:
    if labels.tags is not None:
        raise InputError(
            "A tag cannot be split. Add the new tags, and check each by the screenful."
        )


def proposed_parts(visible: Visible, class_id: int, count: int | None = None) -> list[Part]:
    """Of the samples that have the class, by label or by prediction. The largest first.

    With no ``count``, they are the fewest whose silhouette is nearly the best.
    """
    require_one_class(visible.labels)
    if count is not None and not (isinstance(count, Integral) and 2 <= count <= MOST_PARTS):
        raise InputError(f"A class can be split into 2 to {MOST_PARTS} parts, not {count!r}.")
    if (snapshot := visible.snapshot) is None:
        raise InputError("The model is not ready yet, so it can propose no parts.")
    nodes = np.flatnonzero(snapshot.assigned == class_id)
    points = snapshot.geometry.smoothed_points[nodes, :_DIMENSIONS]
    surveyed = sample_rows(len(nodes), _SURVEYED)
    if (distinct := len(np.unique(points[surveyed], axis=0))) <= (count or 2):
        has = counted(distinct, "distinct sample")
        raise InputError(f"The class has {has}, too few to propose {count or 2} parts.")
    centres = _centres(points[surveyed], count, min(_MOST_UNASKED, distinct - 1))
    distances = _distances(points, centres)
    nearest, rows = distances.argmin(axis=1), snapshot.rows[nodes]
    traits, parts = Traits.of(snapshot.dataset, rows[surveyed]), []
    for part in np.unique(nearest):
        members = np.flatnonzero(nearest == part)
        typical = members[np.argsort(distances[members, part], kind="stable")]
        words = [word for word, _ in traits.telling(nearest[surveyed] == part, _WORDS)]
        labeled = int(snapshot.human[nodes[members]].sum())
        parts.append(Part(rows[typical].tolist(), len(members), labeled, words))
    return sorted(parts, key=lambda part: -part.size)


def split_by_ids(
    book: LabelBook,
    dataset: Dataset,
    class_id: int,
    parts: Mapping[str, Iterable[str]] | Iterable[str],
    origin: Origin,
) -> None:
    """The old labels among each part's ids are sorted at once. Hold the book's lock."""
    require_one_class(book.labels)
    pairs = parts.items() if isinstance(parts, Mapping) else [(name, ()) for name in parts]
    if isinstance(parts, str) or any(isinstance(ids, str) for _, ids in pairs):
        raise InputError("parts must be a list of names, or map each name to a list of ids.")
    rows = {str(name): [*dict.fromkeys(map(dataset.row, ids))] for name, ids in pairs}
    every, counts = np.unique([row for own in rows.values() for row in own], return_counts=True)
    if (counts > 1).any():
        raise InputError(f"The sample {dataset.ids[every[counts.argmax()]]!r} is in two parts.")
    given = book.labels.of_row
    old: dict[str | None, list[int]] = {
        name: [row for row in own if given[row] == class_id] for name, own in rows.items()
    }
    book.split_class(class_id, {name: own[:SEEDS] for name, own in rows.items()}, origin, old)


def to_sort(visible: Visible, class_id: int) -> list[tuple[int, int]]:
    """Rows of a split class, each with the part that is proposed for it, part by part.

    They are its old labels, and typical samples of the parts that would have too few labels.
    """
    labels, snapshot = visible.labels, visible.snapshot
    if not (seeds := labels.classes.parts(class_id)) or snapshot is None:
        return []
    old = labels.unsorted(class_id)
    is_sorted = np.ones(len(labels.of_row), bool)
    is_sorted[old] = False
    given = {part: np.flatnonzero((labels.of_row == part) & is_sorted) for part in seeds}
    seeds = {part: [row for row in rows if row < len(is_sorted)] for part, rows in seeds.items()}
    unlabeled = {
        part: [row for row in rows if visible.shows(row) and not labels.evidence.has_answer[row]]
        for part, rows in seeds.items()
    }
    known = {part: np.union1d(given[part], rows).astype(int) for part, rows in seeds.items()}
    nearest, proposals = _nearest_parts(snapshot, old, known), []
    for part in seeds:
        own = old[nearest == part].tolist()
        lacking = max(0, _FEWEST_LABELS - len(own) - len(given[part]))
        proposals += [(row, part) for row in own + unlabeled[part][:lacking]]
    return proposals


def _centres(points: Array, count: int | None, most: int) -> Array:
    with importing:
        from sklearn.cluster import KMeans
        from sklearn.metrics import silhouette_score

    counts = [count] if count else range(2, most + 1)
    fits = [KMeans(one, n_init=4, random_state=0).fit(points) for one in counts]
    scores = np.array([silhouette_score(points, fit.labels_) for fit in fits])
    fewest = np.argmax(scores >= scores.max() - _SLACK * abs(scores.max()))
    return np.asarray(fits[fewest].cluster_centers_)


def _distances(points: Array, centres: Array) -> Array:
    return np.column_stack([((points - centre) ** 2).sum(axis=1) for centre in centres])


def _nearest_parts(snapshot: Snapshot, rows: Array, known: dict[int, Array]) -> Array:
    """By the ``known`` rows of each part, or by the model while no two parts have any."""
    points, nodes = snapshot.geometry.smoothed_points[:, :_DIMENSIONS], snapshot.node_of[rows]
    own = {part: snapshot.nodes_of(rows) for part, rows in known.items()}
    centres = {part: points[at].mean(axis=0) for part, at in own.items() if len(at)}
    is_part = np.isin(snapshot.scores.classes, [*known])
    if len(centres) > 1:
        parts = np.array([*centres])
        return np.asarray(parts[_distances(points[nodes], np.array([*centres.values()])).argmin(1)])
    if is_part.any():
        best = snapshot.scores.values[nodes][:, is_part].argmax(axis=1)
        return np.asarray(snapshot.scores.classes[is_part][best])
    return np.full(len(rows), next(iter(known)))
