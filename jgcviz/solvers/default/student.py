"""Self-training: a discriminant that the other members teach on all surveyed samples.

So it sees each class whole, also the poses, sites or subtopics that the labels leave out.
"""

import numpy as np
from scipy.special import softmax

from jgcviz.arrays import UNLABELED, Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.discriminant import Discriminant
from jgcviz.solvers.default.learners import MemberFit
from jgcviz.solvers.default.sizes import sized
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.default.trial import Trial
from jgcviz.solvers.members import typical_margin_of

NAME, TITLE = "student", "likeness to predicted classes"


class School:
    """What the students of all folds share: the surveyed points and their shrunk covariance."""

    def __init__(self, training: Training) -> None:
        self._training = training
        surveyed = training.points[training.survey.nodes]
        self._centre = surveyed.mean(axis=0)
        self._surveyed = surveyed - self._centre
        covariance = (self._surveyed.T @ self._surveyed / len(surveyed)).astype(np.float64)
        ridge = covariance.diagonal().mean() * constants.SHRINKAGE / (1 - constants.SHRINKAGE)
        self._precision = np.linalg.inv(covariance + (ridge + 1e-20) * np.eye(len(covariance)))

    def fit(self, teacher: Trial, sizes: Array) -> MemberFit:
        """Each fold has its own student, whose teacher has not seen the fold's labels."""
        folds, points = self._training.folds, self._training.points
        held_out, by_fold = np.zeros(folds.targets.shape), []
        for held, z_scores in zip(folds.held(), teacher.by_fold, strict=True):
            directions = self._directions(sized(z_scores, sizes), folds.nodes[held])
            held_out[held] = (points[folds.nodes[held]] - self._centre) @ directions
            by_fold.append(self._surveyed @ directions)
        directions = self._directions(sized(teacher.whole, sizes), folds.nodes[:0])
        whole = Discriminant(self._centre, directions)
        return MemberFit(whole.at(points), held_out, whole, by_fold=by_fold)

    def _directions(self, scores: Array, without: Array) -> Array:
        """From the teacher's scores for the surveyed nodes, and the labels of all but some."""
        folds, class_count = self._training.folds, scores.shape[1]
        answers = np.full(len(self._training.labels), UNLABELED)
        answers[folds.nodes] = folds.targets.argmax(axis=1)
        answers[without] = UNLABELED
        answers = answers[self._training.survey.nodes]
        sharpness = np.log(constants.TEACHER_ODDS * (class_count - 1)) / typical_margin_of(scores)
        members = softmax(float(sharpness) * scores, axis=1)
        is_labeled = answers != UNLABELED
        members[is_labeled] = answers[is_labeled, None] == np.arange(class_count)
        counts = members.sum(axis=0) + 1e-6
        means = (self._surveyed.T @ members / counts).astype(np.float64)
        # The covariance within classes is the whole one less B B'. Woodbury's identity inverts it.
        between = means * np.sqrt(counts / len(members))
        solved = self._precision @ between
        explained, axes = np.linalg.eigh(between.T @ solved)
        update = solved @ axes / np.sqrt(np.maximum(1 - explained, 1e-3))
        return np.asarray(self._precision @ means + update @ (update.T @ means), np.float32)
