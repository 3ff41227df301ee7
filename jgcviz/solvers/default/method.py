"""The default model: JGC-MFME's graph in an ensemble with the other members of `LEARNERS`."""

from dataclasses import dataclass, replace

from jgcviz.blas import one_blas_thread
from jgcviz.evidence import Evidence
from jgcviz.features.preparation import Recipe
from jgcviz.progress import Progress, silent, within
from jgcviz.solvers.alternation import JgcMfme
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.ensemble import Ensemble
from jgcviz.solvers.default.learners import LEARNERS
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.geometry import HUB_DISCOUNT, Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.method import count, recipe, switch, weight
from jgcviz.solvers.metric import Metric, whitening


@dataclass(frozen=True, kw_only=True)
class Default(JgcMfme):
    name, title, knows_kinds, linear_rank = "default", "JGC-MFME, extended", True, 64

    preprocess: Recipe = recipe("ensemble")  # noqa: RUF009
    weigh_views: bool = switch(True, "Weigh the views")
    centre: bool = switch(True, "Estimate the classes' sizes")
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

        # S gets a layer from the predicted classes' metric, and then follows the scores.
        progress("Learning the graph", 2 / 3)
        alternation = training.alternation
        if self.learn_metric and alternation.rounds_left:
            alternation.metric_round(_metric(ensemble, training), training.inputs.features)
        alternation.label_rounds(ensemble.scores_with)
        graph = alternation.result(centred=False)
        return replace(graph, members=ensemble.with_graph(graph.members[0]), fitted=ensemble.fitted)


def _metric(ensemble: Ensemble, training: Training) -> Metric | None:
    """From predictions, which unlike the labels show every way in which a class varies."""
    nodes, sphericity = training.survey.nodes, training.geometry.preparation.sphericity
    predicted = ensemble.scores_with(ensemble.members[0])[nodes].argmax(axis=1)
    metric = whitening(training.inputs.features[nodes], predicted, sphericity, constants.SHRINKAGE)
    return metric and replace(metric, share=constants.METRIC_SHARE)
