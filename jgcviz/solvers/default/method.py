"""The default model: JGC-MFME's graph in an ensemble with the other members of `LEARNERS`."""

from dataclasses import dataclass, replace

from jgcviz.blas import one_blas_thread
from jgcviz.evidence import Evidence
from jgcviz.features.preparation import Recipe
from jgcviz.progress import Progress, silent, within
from jgcviz.solvers.alternation import JgcMfme
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.ensemble import Ensemble
from jgcviz.solvers.default.fitted import FittedModel
from jgcviz.solvers.default.learners import LEARNERS
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.geometry import HUB_DISCOUNT, Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.method import count, recipe, switch, weight


@dataclass(frozen=True, kw_only=True)
class Default(JgcMfme):
    name, title, knows_kinds, linear_rank = "default", "JGC-MFME, extended", True, 64

    preprocess: Recipe = recipe("ensemble")  # noqa: RUF009
    weigh_views: bool = switch(True, "Weigh the views")
    centre: bool = switch(True, "Even out the classes")
    max_iter: int = count(3, "Rounds of graph learning", 0, 1000)
    # The scaled feedback is not in the objective, so that cannot say when to stop.
    tol: float = weight(0.0, "Least gain of a round")
    feedback: float = weight(0.3, "Feedback from predictions")
    hub_discount: float = weight(HUB_DISCOUNT, "Discount for hub samples")
    learn_metric: bool = switch(True, "Learn distances from labels")
    kernel: bool = switch(True, "Use likeness to labels")
    trees: bool = switch(True, "Grow trees on tables")
    self_training: bool = switch(True, "Learn from its own predictions")

    @one_blas_thread()
    def learn(self, geometry: Geometry, evidence: Evidence, progress: Progress = silent) -> Learned:
        training = Training.of(self, geometry, evidence.labels, within(progress, 0, 3))
        ensemble = Ensemble.fit(LEARNERS, training, within(progress, 1, 3))

        # S gets a layer from the weighted features, and then follows the ensemble's scores.
        progress("Learning the graph", 2 / 3)
        metric = training.metric
        if constants.METRIC and self.learn_metric and training.alternation.rounds_left:
            from jgcviz.solvers.metric import _whitening
            nodes = training.survey.nodes
            guess = ensemble.scores_with(ensemble.members[0], training.survey)[nodes].argmax(axis=1)
            metric = _whitening(training.inputs.features[nodes], guess, geometry.preparation.sphericity, constants.SHRINKAGE)
            metric = metric and replace(metric, share=constants.METRIC)
        training.alternation.metric_round(metric, training.inputs.features)
        training.alternation.label_rounds(lambda graph: ensemble.scores_with(graph, training.survey))
        graph = training.alternation.result(centred=False)

        progress("Calibrating", 0.9)
        fitted = FittedModel(
            relevance=training.relevance,
            predictors=ensemble.predictors,
            forest=training.forest,
            folds=training.folds,
            held_out=ensemble.held_out,
            sharpness=ensemble.sharpness,
            survey=training.survey,
            sizes=ensemble.sizes,
        )
        return replace(graph, members=ensemble.with_graph(graph.members[0]), fitted=fitted)
