"""Self-training: linear discriminant analysis, taught by the other members on all surveyed samples.

So it sees each class whole, also the poses, sites or subtopics that the labels leave out.
"""

import numpy as np
from scipy.special import softmax

from jgcviz.arrays import UNLABELED, Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.discriminant import Discriminant
from jgcviz.solvers.default.learners import MemberFit
from jgcviz.solvers.default.sizes import sized
from jgcviz.solvers.default.survey import Standardised
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.default.trial import Trial
from jgcviz.solvers.members import typical_margin_of

NAME, TITLE = "student", "likeness to whole classes"


def prior(training: Training) -> float:
    shares = [constants.STUDENT, constants.STUDENT_ON_TABLES]
    return float(np.interp(training.relevance.tabular, [0, 1], shares))


class School:
    """What the students of all folds share: the surveyed points and their shrunk covariance."""

    def __init__(self, training: Training) -> None:
        self._training = training
        self._points = training.inputs.features[:, : training.geometry.points.shape[1]]
        self._raw = surveyed = self._points[training.survey.nodes]
        self._centre = surveyed.mean(axis=0)
        self._surveyed = surveyed - self._centre
        covariance = (self._surveyed.T @ self._surveyed / len(surveyed)).astype(np.float64)
        ridge = covariance.diagonal().mean() * constants.SHRINKAGE / (1 - constants.SHRINKAGE)
        self._precision = np.linalg.inv(covariance + (ridge + 1e-20) * np.eye(len(covariance)))

    def fit(self, teacher: Trial, sizes: Array) -> MemberFit:
        """Each fold has its own student, whose teacher has not seen the fold's labels."""
        folds = self._training.folds
        held_out, by_fold = np.zeros(folds.targets.shape), []
        for held, z_scores in zip(folds.held(), teacher.by_fold, strict=True):
            without = self._settled(z_scores, sizes, folds.nodes[held])
            held_out[held] = without.at(self._points[folds.nodes[held]])
            by_fold.append(without.at(self._raw))
        whole = self._settled(teacher.whole, sizes, folds.nodes[:0])
        return MemberFit(whole.scores(self._training.inputs), held_out, whole, by_fold=by_fold)

    def _settled(self, z_scores: Array, sizes: Array, without: Array) -> Discriminant:
        student = self._student(sized(z_scores, sizes), without)
        for _ in range(constants.INNER):
            z_scores = Standardised.of(student.at(self._raw)).values
            student = self._student(sized(z_scores, sizes), without)
        return student

    def _student(self, scores: Array, without: Array) -> Discriminant:
        """From the teacher's scores for the surveyed nodes, and the labels of all but some."""
        folds = self._training.folds
        answers = np.full(len(self._points), UNLABELED)
        answers[folds.nodes] = folds.targets.argmax(axis=1)
        answers[without] = UNLABELED
        answers = answers[self._training.survey.nodes]
        sharpness = np.log(constants.TEACHER_ODDS * (scores.shape[1] - 1))
        members = softmax(sharpness / typical_margin_of(scores) * scores, axis=1)
        is_labeled = answers != UNLABELED
        members[is_labeled] = answers[is_labeled, None] == np.arange(scores.shape[1])
        counts = members.sum(axis=0) + 1e-6
        means = (self._surveyed.T @ members / counts).astype(np.float64)
        # The covariance within classes is the whole one less B B'. Woodbury's identity inverts it.
        between = means * np.sqrt(counts / len(members))
        solved = self._precision @ between
        explained, axes = np.linalg.eigh(between.T @ solved)
        update = solved @ axes / np.sqrt(np.maximum(1 - explained, 1e-3))
        directions = self._precision @ means + update @ (update.T @ means)
        return Discriminant.of(directions, means, self._centre, self._raw, constants.SSOFT)
