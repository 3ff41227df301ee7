"""Let the classes' names stand in for labels, until labels take over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from scipy.special import softmax

from jgcviz.arrays import UNLABELED, Array, Sparse, sample_rows
from jgcviz.evidence import Evidence
from jgcviz.graph.laplacian import symmetric, walk
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.calibration import Judge, unseen_share
from jgcviz.solvers.default.folds import labels_per_class
from jgcviz.solvers.disputes import HeldOut
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.members import typical_margin_of
from jgcviz.solvers.scores import Calibration, Scores

_STEPS: Final = np.arange(-5, 3)  # in deviations of the prior on the names' worth
_EMPTY_WORDS: Final = re.compile(
    r"(?i)misc(ellaneous)?|others?|rest|none|unknown|unsure|todo|yes|no|true|false|"
    r"class|cluster|group|label|category|topic|type|[a-z]"
)


def says_something(name: str) -> bool:
    """Unlike "3", "misc" or "class B"."""
    return not all(map(_EMPTY_WORDS.fullmatch, re.findall(r"[^\W\d_]+", name)))


@dataclass(frozen=True)
class NamePrior:
    classes: Array
    fit: Array  # (nodes, classes), in deviations
    worth: float = constants.NAMES_WORTH  # in labels a class
    sharpness: float = constants.NAMES_SHARPNESS  # the log odds for one deviation
    held_out: HeldOut | None = None

    @classmethod
    def of(cls, classes: Sequence[int], cosines: Sequence[Array], graph: Sparse) -> "NamePrior":
        own = np.zeros(cosines[0].shape, np.float32)
        for one in map(np.nan_to_num, cosines):
            # A name that fits everything is bland, but its class may also be large: take half off.
            centred = one - one.mean(axis=0) / 2
            centred -= centred.mean(axis=1, keepdims=True)
            own += centred / (centred.std() or 1)
        step, fit = walk(symmetric(graph)), own
        for _ in range(constants.NAMES_STEPS):
            fit = constants.NAMES_KEPT * own + (1 - constants.NAMES_KEPT) * (step @ fit)
        return cls(np.array(classes), np.asarray(fit / (fit.std() or 1), np.float32))

    def tested(self, learned: Learned, evidence: Evidence) -> "NamePrior":
        """With the worth and the sharpness that best predict the held-out labels."""
        usual, fitted = NamePrior(self.classes, self.fit), learned.fitted
        own = learned.scores(np.ones(len(self.fit), bool))
        blend = usual.blend(own, evidence, self.classes.tolist())
        if fitted is None or blend is None or len(own.classes) < 2:
            return usual
        folds = fitted.folds
        fit, is_alone = self.fit[folds.nodes], ~folds.is_held_out
        is_named = np.isin(own.classes, self.classes)[folds.targets.argmax(axis=1)]
        judge = Judge.of(folds, fitted.held_out, is_alone & is_named)
        by_name = replace(blend, worth=np.inf).mixed(fitted.held_out, fit)

        def mixed(worth: float) -> Array:
            with_labels = replace(blend, worth=worth).mixed(fitted.held_out, fit)
            return np.where(is_alone[:, None], by_name, with_labels)

        # The posterior mean, as the best of the steps would jump from one label to the next.
        worths = constants.NAMES_WORTH * np.exp(constants.NAMES_WORTH_SPREAD * _STEPS)
        costs = _STEPS**2 / 2 + [judge.best_loss(mixed(worth)) for worth in worths]
        worth = float(np.exp(softmax(-costs) @ np.log(worths)))
        scores = mixed(worth)
        sharpness = constants.NAMES_CAUTION * judge.sharpness(scores)
        held_out = HeldOut(blend.classes, scores, sharpness, folds.nodes[judge.rows])
        return replace(self, worth=worth, sharpness=sharpness, held_out=held_out)

    def blend(self, own: Scores, evidence: Evidence, living: Sequence[int]) -> "NameBlend | None":
        """How far the names count beside this evidence. None unless two classes have names."""
        kept = np.flatnonzero(np.isin(self.classes, living))
        if len(kept) < 2:
            return None
        unmet = kept[~np.isin(self.classes[kept], own.classes)]
        place = {class_id: at for at, class_id in enumerate(self.classes.tolist())}
        columns = np.array([place.get(one, -1) for one in own.classes.tolist()], int)
        labeled = np.flatnonzero(evidence.labels != UNLABELED)
        labeled = labeled[sample_rows(len(labeled), constants.SURVEYED)]
        _, given, counts = np.unique(
            evidence.labels[labeled], return_inverse=True, return_counts=True
        )
        by_name = softmax(self.fit[labeled] * constants.NAMES_SHARPNESS, axis=1)
        expected = np.minimum(1, constants.CROWD / counts[given]) @ by_name
        nearby = np.bincount(by_name.argmax(axis=1), minlength=len(self.classes))
        surveyed = sample_rows(len(self.fit), constants.SURVEYED)
        values = own.values[surveyed]
        free = values[evidence.labels[surveyed] == UNLABELED]
        free = free if len(free) > 1 else values
        blend = NameBlend(
            classes=np.concatenate([own.classes, self.classes[unmet]]).astype(int),
            columns=columns,
            unmet=unmet,
            handicap=np.log1p(expected[unmet]) / constants.NAMES_SHARPNESS,
            centre=float(free.mean()) if free.size else 0.0,
            deviation=float(free.var(axis=0).mean() ** 0.5 or 1) if free.size else 1.0,
            nearby=np.minimum(nearby, labels_per_class(counts)),
            worth=self.worth,
            sharpness=self.sharpness,
            unseen=constants.UNSEEN_WITH_NAMES * unseen_share(counts),
        )
        fit = self.fit[surveyed]
        share = 1 - float(blend.weights(fit).mean()) if len(columns) > 1 else 1.0
        return replace(blend, margin=typical_margin_of(blend.mixed(values, fit)), share=share)


@dataclass(frozen=True)
class NameBlend:
    """Mixes the names' fit into the labels' scores. It treats each sample by itself."""

    classes: Array  # those with labels, and then those with a name alone
    columns: Array  # in `NamePrior.fit`, of the classes with labels; -1 if the name says nothing
    unmet: Array  # the same, of the classes with a name alone
    handicap: Array  # of those, for the labels that should have been theirs
    centre: float  # of the labels' scores
    deviation: float
    nearby: Array  # for each name, the labels a class among the samples that it fits best
    worth: float  # see `NamePrior`
    sharpness: float
    unseen: float  # see `Calibration`
    margin: float = 1.0  # the typical one of the mixed scores
    share: float = 1.0  # the names' mean weight in them

    def scores(self, own: Scores, fit: Array, described: Array | bool = True) -> Scores:
        """Scaled as F is, so that doubt and the map mean the same with and without names."""
        values = self.mixed(np.where(own.reached[:, None], own.values, self.centre), fit)
        reached = np.ones(len(fit), bool) & described
        calibration = Calibration(self.sharpness * self.margin, 1.0, self.unseen)
        values /= self.margin
        return Scores(values, self.classes, reached, 1.0, 1.0, 0.0, calibration, own.remote)

    def weights(self, fit: Array) -> Array:
        """Of the labels. They count where they are: sixty in a corner say nothing of the rest."""
        labels = softmax(fit * constants.NAMES_SHARPNESS, axis=1) @ self.nearby
        return np.where(self.columns >= 0, (labels / (labels + self.worth))[:, None], 1)

    def mixed(self, own: Array, fit: Array) -> Array:
        """In deviations. ``own`` are the labels' scores."""
        by_name = fit[:, self.columns] * (self.columns >= 0)
        met, unmet = by_name, fit[:, self.unmet] - self.handicap
        if len(self.columns) > 1:
            met = by_name + self.weights(fit) * ((own - self.centre) / self.deviation - by_name)
            # Labels tell their own classes apart, and say nothing of a class that has none.
            unmet += (met.max(axis=1) - by_name.max(axis=1))[:, None]
        return np.hstack([met, unmet], dtype=np.float32)
