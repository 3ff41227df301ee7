"""Fit the members, and weigh them by how well they predict held-out labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.progress import Progress
from jgcviz.solvers.default.inputs import Predictor
from jgcviz.solvers.default.learners import Learner
from jgcviz.solvers.default.shares import fit_shares, with_metric
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.members import Member, gains_of, weighted_sum


@dataclass(frozen=True)
class Ensemble:
    members: tuple[Member, ...]  # the graph comes first
    predictors: dict[str, Predictor]  # by the member's name
    held_out: Array  # the blended scores of each label in the folds, learned without its fold

    @classmethod
    def fit(cls, learners: Sequence[Learner], training: Training, progress: Progress) -> "Ensemble":
        members, priors, held_out, predictors = [], [], [], {}
        for done, learner in enumerate(learners):
            progress(f"Scoring by {learner.title}", done / (len(learners) + 1))
            if (fit := learner.fit(training)) is None:
                continue
            member = Member(learner.name, learner.title, fit.soft_labels, fit.system, fit.centring)
            members.append(member)
            priors.append(learner.prior(training))
            held_out.append(fit.held_out / member.typical_margin)
            if fit.predictor is not None:
                predictors[learner.name] = fit.predictor

        progress("Judging by held-out labels", len(learners) / (len(learners) + 1))
        shares = _shares(np.array(priors), held_out, training)
        weighed = (replace(one, share=share) for one, share in zip(members, shares, strict=True))
        return cls(tuple(weighed), predictors, weighted_sum(shares, held_out))

    def with_graph(self, graph: Member) -> tuple[Member, ...]:
        """The members, with a newer graph in place of the first one."""
        first, *others = self.members
        return replace(graph, share=first.share), *others

    def scores_with(self, graph: Member) -> Array:
        members = self.with_graph(graph)
        return weighted_sum(gains_of(members), [member.scores for member in members])


def _shares(priors: Array, held_out: list[Array], training: Training) -> list[float]:
    shares = fit_shares(priors / priors.sum(), np.array(held_out), training.folds)
    if training.metric:
        blend = weighted_sum(shares.tolist(), held_out)
        shares = with_metric(shares, training.metric, blend, training.folds)
    return [float(share) for share in shares]
