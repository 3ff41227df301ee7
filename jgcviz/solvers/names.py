"""Let the classes' names stand in for labels, until labels take over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from scipy.special import log_softmax, softmax

from jgcviz.arrays import UNLABELED, Array, Sparse
from jgcviz.evidence import Evidence
from jgcviz.graph.laplacian import symmetric, walk
from jgcviz.solvers.scores import Calibration, Scores

_EMPTY_WORDS: Final = re.compile(
    r"(?i)misc(ellaneous)?|others?|rest|none|unknown|unsure|todo|yes|no|true|false|"
    r"class|cluster|group|label|category|topic|type|[a-z]"
)
_STEPS, _KEPT = 3, 0.15  # of smoothing on the graph, and what a sample keeps of its own fit
_SHARPNESS: Final = np.linspace(0, 4, 41)  # log odds for one deviation of fit
_USUAL, _SPREAD = 2.0, 0.7  # of the sharpness, before labels test it
_HALVING = 4  # labels a class at which the names count half


def says_something(name: str) -> bool:
    """Unlike "3", "misc" or "class B"."""
    return not all(map(_EMPTY_WORDS.fullmatch, re.findall(r"[^\W\d_]+", name)))


@dataclass(frozen=True)
class NamePrior:
    classes: Array
    fit: Array  # (nodes, classes), in deviations

    @classmethod
    def of(cls, classes: Sequence[int], cosines: Sequence[Array], graph: Sparse) -> "NamePrior":
        own = np.zeros(cosines[0].shape, np.float32)
        for one in map(np.nan_to_num, cosines):
            # A name that fits everything is bland, but its class may also be large: take half off.
            centred = one - one.mean(axis=0) / 2
            centred -= centred.mean(axis=1, keepdims=True)
            own += centred / (centred.std() or 1)
        step, fit = walk(symmetric(graph)), own
        for _ in range(_STEPS):
            fit = _KEPT * own + (1 - _KEPT) * (step @ fit)
        return cls(np.array(classes), np.asarray(fit / (fit.std() or 1), np.float32))

    def blend(self, own: Scores, evidence: Evidence, living: Sequence[int]) -> "NameBlend | None":
        """How far the names count beside this evidence. None unless two classes have names."""
        kept = np.flatnonzero(np.isin(self.classes, living))
        if len(kept) < 2:
            return None
        classes, labels = self.classes[kept], evidence.labels
        place = {class_id: at for at, class_id in enumerate(classes.tolist())}
        sharpness = _tested_sharpness(self.fit[:, kept], labels, place)
        class_count = len(np.union1d(own.classes, classes))
        weight = 1 / (1 + np.count_nonzero(labels != UNLABELED) / (_HALVING * class_count))
        blend = NameBlend(classes, kept, sharpness, weight)
        surveyed = np.arange(0, len(labels), max(1, len(labels) // 4000))
        logs = blend.log_odds(own.of_rows(surveyed), self.fit[surveyed])
        runner_up = np.partition(logs, -2, axis=1)[:, -2]
        return replace(blend, margin=max(0.5, -float(np.median(runner_up))))


@dataclass(frozen=True)
class NameBlend:
    """Mixes the names' fit into the labels' scores. It treats each sample by itself."""

    classes: Array  # that have names
    columns: Array  # of those, in `NamePrior.fit`
    sharpness: float
    weight: float  # falls as labels are added
    margin: float = 1.0  # the typical log odds of the best class against the runner-up

    def scores(self, own: Scores, fit: Array, described: Array | bool = True) -> Scores:
        """Scaled as F is, so that doubt and the map mean the same with and without names."""
        logs = self.log_odds(own, fit)
        values = ((logs - logs.mean(axis=1, keepdims=True)) / self.margin).astype(np.float32)
        classes = np.concatenate([own.classes, self.classes[self._is_unlabeled(own)]]).astype(int)
        reached = np.ones(len(fit), bool) & described
        return Scores(values, classes, reached, 1.0, 1.0, 0.0, Calibration(self.margin, 1.0))

    def log_odds(self, own: Scores, fit: Array) -> Array:
        """Against the best class: of the classes of ``own``, and then of those with no label."""
        logits = fit[:, self.columns] * np.float32(self.sharpness)
        is_named, is_unlabeled = np.isin(own.classes, self.classes), self._is_unlabeled(own)
        labeled = np.zeros((len(fit), 0), np.float32)
        if len(own.classes):
            labeled = own.shares().astype(np.float32)
            labeled[~own.reached] = 1 / len(own.classes)
        if is_named.any():  # a class with no telling name keeps its share
            place = {class_id: at for at, class_id in enumerate(self.classes.tolist())}
            named = logits[:, [place[one] for one in own.classes[is_named].tolist()]]
            mixed = softmax(np.log(labeled[:, is_named] + 1e-30) + self.weight * named, axis=1)
            labeled[:, is_named] = mixed * labeled[:, is_named].sum(axis=1, keepdims=True)
        unnamed_share = float((~is_named).sum() / (len(own.classes) + is_unlabeled.sum()))
        by_name = softmax(logits, axis=1) * (1 - unnamed_share)
        # A sum of shares, since one minus the other classes' sum can round to below zero.
        labeled *= by_name[:, ~is_unlabeled].sum(axis=1, keepdims=True) + unnamed_share
        # A class that nobody has met yet is ever less likely to be large.
        unlabeled = by_name[:, is_unlabeled] * self.weight**2
        logs = np.log(np.hstack([labeled, unlabeled]) + 1e-12)
        return np.asarray(np.maximum(logs - logs.max(axis=1, keepdims=True), -12))

    def _is_unlabeled(self, own: Scores) -> Array:
        return np.asarray(~np.isin(self.classes, own.classes))


def _tested_sharpness(fit: Array, given: Array, place: dict[int, int]) -> float:
    """No label has shaped the names' fit, so every label is a fair test of it."""
    nodes = np.flatnonzero(np.isin(given, list(place)))[:300]
    answers = np.array([place[one] for one in given[nodes].tolist()], int)
    logs = log_softmax(_SHARPNESS[:, None, None] * fit[nodes], axis=2)
    likelihood = logs[:, np.arange(len(nodes)), answers].sum(axis=1)
    return float(_SHARPNESS[np.argmax(likelihood - ((_SHARPNESS - _USUAL) / _SPREAD) ** 2 / 2)])
