"""One split of one model and one way of asking: a pure function of picklable arguments."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.inspection.study.cohort import ranks_within
from jgcviz.core.model.asking import situation_of, wanted_pool
from jgcviz.evaluation.collapse import top_class
from jgcviz.evaluation.separation import separation
from jgcviz.evidence import Evidence
from jgcviz.progress import Progress, silent
from jgcviz.queries.coverage import Coverage
from jgcviz.queries.queue import Strategy, build_queue
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.method import Method
from jgcviz.solvers.scores import Scores

_MOST_BATCHES = 4  # between two counts


class Asking(StrEnum):
    RANDOM = "random"
    BORDER = "border"
    QUEUE = "queue"
    HISTORY = "history"  # not simulated: the order in which people gave their labels


@dataclass(frozen=True)
class Trial:
    geometry: Geometry
    method: Method
    truth: Array  # a class from 0 to C - 1 for every sample
    counts: tuple[int, ...]
    asking: Asking
    split: int  # the seed; every model and way of asking starts a split from the same labels
    is_mapped: bool = False


@dataclass(frozen=True)
class Checkpoint:
    labeled: Array
    accuracy: float
    separation: float
    top_share: float  # of the predictions, in the class that has most
    scores: Array | None  # this and the projection only where they will be mapped
    projection: Array | None


def run_trial(trial: Trial, progress: Progress = silent) -> list[Checkpoint]:
    """A checkpoint for each count, with the graph learned afresh for its labels."""
    geometry, truth = trial.geometry, trial.truth
    ranks, sizes = ranks_within(truth, trial.split), np.bincount(truth)[truth]
    learned: Learned | None = None
    labels, checkpoints = np.full(len(truth), UNLABELED), []
    for count in sorted({1, *trial.counts}):
        drawn = ranks < np.clip(sizes - 1, 1, count)  # a class keeps one sample to be judged on
        if learned is None or trial.asking is Asking.RANDOM:
            labels = np.where(drawn, truth, UNLABELED)
        else:
            labels = _ask_until(int(drawn.sum()), trial, learned, labels, progress)
        learned = trial.method.learn(geometry, Evidence.of_labels(labels), progress)
        if count in trial.counts:
            projection = projection_of(geometry, learned) if trial.is_mapped else None
            scores = learned.scores(geometry.reached(labels))
            checkpoints.append(judge(scores, labels, truth, projection))
        progress("Measuring", 1)
    return checkpoints


def projection_of(geometry: Geometry, learned: Learned) -> Array:
    """``Q'x + b`` of every sample, the paper's equation 16."""
    projection = learned.linear_term.projection(learned.soft_labels)
    return projection.scores(geometry.points).astype(np.float32)


def judge(scores: Scores, labels: Array, reference: Array, projection: Array | None) -> Checkpoint:
    """Only unlabeled samples count. One that no label reaches is wrong, and has no scores."""
    judged = (labels == UNLABELED) & (reference != UNLABELED)
    values = (scores.values * scores.reached[:, None]).astype(np.float32)
    right = (scores.predicted == reference)[judged]
    return Checkpoint(
        labeled=labels != UNLABELED,
        accuracy=float(right.mean()) if len(right) else math.nan,
        separation=separation(values[judged], reference[judged]),
        top_share=top_class(scores.predicted[judged])[1],
        scores=None if projection is None else values,
        projection=projection,
    )


def _ask_until(
    total: int, trial: Trial, learned: Learned, labels: Array, progress: Progress
) -> Array:
    """Ask in batches, with F updated on the fixed graph after each."""
    geometry, labels = trial.geometry, labels.copy()
    follower = Follower(geometry, learned, labels)
    coverage = Coverage(geometry.points)
    strategy = Strategy.INFLUENCE if trial.asking is Asking.QUEUE else Strategy.MARGIN
    missing = total - int((labels != UNLABELED).sum())
    batch = max(len(learned.classes), math.ceil(missing / _MOST_BATCHES))
    while missing > 0:
        progress("Asking", 0)
        scores, askable = follower.follow(labels), labels == UNLABELED
        if strategy is Strategy.INFLUENCE:
            follower.prepare(wanted_pool(scores, askable))
        situation = situation_of(geometry, coverage, follower, scores, askable)
        nodes = [one.node for one in build_queue(situation, min(batch, missing), strategy)]
        if not nodes:  # only copies of labeled samples are left
            break
        labels[nodes] = trial.truth[nodes]
        missing -= len(nodes)
    return labels
