"""How many predictions each recent label changed, and whether an audit is due."""

from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.cache import Cache
from jgcviz.core.model.snapshot import Snapshot

_KEPT_STEPS = 30
_FLAT_STEPS = 10
_QUIET_LABELS = 20  # at least, since the last class was found
_FLAT_SHARE = 0.005  # of the predictions, changed by the mean step


@dataclass(frozen=True)
class Step:
    labels: int  # more than one for a lasso, or for keys that came between two frames
    changed: int


_Kept = tuple[tuple[Step, ...], bool, int, int, int]
_NOTHING: _Kept = (), False, 0, 0, 0


class Churn:
    """A step's count follows the model until the next label, so it includes the re-learning.

    Only the solver thread changes it.
    """

    is_due: bool
    _classes: int
    _samples: int

    def __init__(self, cache: Cache | None = None, *key: object) -> None:
        """With a cache, it goes on where it was before a restart."""
        self._cache, self._key = cache, ("churn", *key)
        kept: _Kept | None = cache.get(*self._key) if cache else None
        self._restore(kept or _NOTHING)
        self._last: Snapshot | None = None
        self._before: Array | None = None  # the predictions before the newest step

    def see(self, snapshot: Snapshot) -> None:
        """An audit is due once little changes and no class has turned up for long.

        It then stays due, until another class is found or samples are added.
        """
        if len(snapshot.dataset) != self._samples:
            self._restore(_NOTHING)
            self._samples, self._last = len(snapshot.dataset), None
        self._count(snapshot)
        before = self.is_due, self._classes
        labels, classes = len(snapshot.evidence.samples), len(snapshot.own.classes)
        if classes > self._classes:
            self.is_due, self._found_at = False, labels
        self._classes = classes
        is_long = labels - self._found_at >= max(_QUIET_LABELS, 2 * classes, self._found_at / 2)
        are_all_met = classes == len(snapshot.labels.classes.living)
        self.is_due = self.is_due or (is_long and are_all_met and self.is_flat())
        if before != (self.is_due, classes):
            self.keep()

    def keep(self) -> None:
        if self._cache:
            kept: _Kept = self._steps, self.is_due, self._classes, self._found_at, self._samples
            self._cache.set(kept, *self._key)

    def _restore(self, kept: _Kept) -> None:
        self._steps, self.is_due, self._classes, self._found_at, self._samples = kept

    def _count(self, snapshot: Snapshot) -> None:
        last, self._last = self._last, snapshot
        if last is None or not _are_comparable(last, snapshot):
            self._before = None
            return
        steps, relabeled = self.steps(), snapshot.evidence.differs_from(last.evidence)
        if (relabeled & ~snapshot.evidence.has_answer).any():  # taken back, which is no new label
            self._before = None
        elif relabeled.any():
            self._before = _predictions(last)
            steps.append(Step(int(np.count_nonzero(relabeled)), 0))
        if self._before is not None:
            changed = (_predictions(snapshot) != self._before).any(axis=1) & ~snapshot.human
            steps[-1] = replace(steps[-1], changed=int(np.count_nonzero(changed)))
        self._steps = tuple(steps[-_KEPT_STEPS:])

    def steps(self) -> list[Step]:
        return list(self._steps)

    def is_flat(self) -> bool:
        """A reason to suggest an audit, and no evidence of accuracy."""
        recent, last = self.steps()[-_FLAT_STEPS:], self._last
        if last is None or len(recent) < _FLAT_STEPS or not last.scores.has_borders:
            return False
        predictions = np.count_nonzero(last.scores.reached & ~last.human)
        return bool(np.mean([step.changed for step in recent]) < _FLAT_SHARE * predictions)


def _predictions(snapshot: Snapshot) -> Array:
    return snapshot.tags.has_tag if snapshot.tags else snapshot.scores.predicted[:, None]


def _are_comparable(earlier: Snapshot, later: Snapshot) -> bool:
    """Not across another model, a merge or a deletion, which change predictions by themselves."""
    return (
        earlier.fit.choice == later.fit.choice
        and earlier.labels.classes.living.keys() <= later.labels.classes.living.keys()
        and (not later.tags or np.array_equal(earlier.own.classes, later.own.classes))
        and np.array_equal(earlier.rows, later.rows)
    )
