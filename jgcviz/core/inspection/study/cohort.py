"""The samples that a study uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.cache import Cache
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.node_set import NodeSet, node_set_for
from jgcviz.datasets.joining import view_at
from jgcviz.errors import InputError
from jgcviz.progress import Progress
from jgcviz.schema import Dataset
from jgcviz.store.classes import LabelClass

MOST_SAMPLES: Final = 3000

NOT_FOR_TAGS = "A study compares methods that give one class a sample, so it cannot run on tags."


@dataclass(frozen=True)
class Cohort:
    dataset: Dataset  # ids and views only
    known: Array  # each sample's place in `classes`, or UNLABELED
    classes: tuple[LabelClass, ...]
    notes: tuple[str, ...]

    def node_set(self, choice: ModelChoice, cache: Cache, progress: Progress) -> NodeSet:
        """Every sample is a node, so that all models are judged on the same ones."""
        key = self.dataset.fingerprint()
        return node_set_for(self.dataset, key, choice, None, cache, progress, whole=True)


def cohort_of(
    dataset: Dataset,
    rows: Array,
    class_ids: Array,
    classes: Sequence[LabelClass],
    notes: Sequence[str],
) -> Cohort:
    """``class_ids`` has one entry a row of the data set. Classes with no sample are dropped."""
    used = set(class_ids[rows].tolist())
    kept = tuple(one for one in classes if one.id in used)
    place = {one.id: at for at, one in enumerate(kept)}
    known = np.array([place.get(class_id, UNLABELED) for class_id in class_ids[rows].tolist()])
    views = [view_at(rows, view) for view in dataset.views]
    return Cohort(Dataset([dataset.ids[row] for row in rows], views), known, kept, tuple(notes))


def truth_of(dataset: Dataset) -> tuple[Array, list[LabelClass]]:
    """Each row's true class id, and the classes, for data that is in no project."""
    if dataset.has_tags:
        raise InputError(NOT_FOR_TAGS)
    if not any(dataset.truth or ()):
        raise InputError(
            "A study simulates labeling against ground truth, and this data has none. "
            "Give it with --truth."
        )
    ids = {name: at for at, name in enumerate(dataset.classes)}
    truth = np.array([ids.get(name or "", UNLABELED) for name in dataset.truth or ()])
    return truth, [LabelClass(at, name, at) for name, at in ids.items()]


def cohort_with_truth(
    dataset: Dataset, truth: Array, classes: Sequence[LabelClass], first_classes: int | None
) -> Cohort:
    used = set(truth.tolist())
    present = [one for one in classes if one.id in used]
    if len(present) < 2:
        raise InputError(f"A study needs two classes, and the ground truth has {len(present)}.")
    chosen = present[:first_classes]
    rows = np.flatnonzero(np.isin(truth, [one.id for one in chosen]))
    notes, described = [], dataset.described()[rows]
    if not described.all():
        notes.append(f"It leaves out the empty samples: {int((~described).sum()):,}.")
        rows = rows[described]
    if unknown := int((truth == UNLABELED).sum()):
        notes.append(f"It leaves out the samples without ground truth: {unknown:,}.")
    if len(chosen) < len(present):
        notes.append(f"It uses the first {len(chosen):,} of {len(present):,} classes.")
    if len(rows) > MOST_SAMPLES:
        notes.append(f"It uses {MOST_SAMPLES:,} of {len(rows):,} samples, drawn class by class.")
        rows = rows[in_proportion(truth[rows], MOST_SAMPLES)]
    return cohort_of(dataset, rows, truth, chosen, notes)


def in_proportion(classes: Array, most: int) -> Array:
    """A seeded, sorted draw that keeps the classes' shares, and two of each if there is room."""
    rank = ranks_within(classes, seed=0)
    _, codes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    turn = np.where(rank < 2, rank - 2, rank / sizes[codes])
    return np.sort(np.argsort(turn, kind="stable")[:most])


def ranks_within(classes: Array, seed: int) -> Array:
    """Each sample's place in a seeded shuffle of its class."""
    order = np.lexsort((np.random.default_rng(seed).random(len(classes)), classes))
    ranks = np.empty(len(classes), int)
    ranks[order] = np.arange(len(classes)) - np.searchsorted(classes[order], classes[order])
    return ranks
