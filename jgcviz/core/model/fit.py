"""A learned model: the graph, the ensemble's members, and what the classes' names say."""

import itertools
from dataclasses import dataclass, field, replace

import numpy as np

from jgcviz.arrays import UNLABELED
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.model.node_set import NodeSet
from jgcviz.evidence import Evidence, TagEvidence
from jgcviz.schema import Dataset
from jgcviz.solvers.disputes import HeldOut
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.names import NamePrior, says_something
from jgcviz.solvers.tags.follower import TagFollower
from jgcviz.solvers.tags.model import TagModel
from jgcviz.solvers.weak.model import WeakModel
from jgcviz.solvers.weak.spread import Spread

Named = tuple[tuple[int, str], ...]  # classes with a meaningful name or description, and that text
_numbers = itertools.count(1)


@dataclass(frozen=True)
class Fit:
    choice: ModelChoice
    node_set: NodeSet
    learned: Learned
    learned_from: Evidence  # of the nodes
    final: bool  # False for the quick start, and while added samples are outside the graph
    named: Named = ()
    names: NamePrior | None = None  # made from `named`
    weak: WeakModel | None = None  # made from the weak labels in `learned_from`
    unfamiliar: tuple[int, ...] = ()  # the unfamiliar nodes of the last added batch
    number: int = field(default_factory=_numbers.__next__)  # tells one fit from another

    def follower(self) -> Follower:
        learned, evidence = self.learned, self.learned_from
        if isinstance(learned, TagModel) and isinstance(evidence, TagEvidence):
            return TagFollower(learned, evidence)
        return Follower(self.node_set.geometry, learned, evidence.labels)

    def covering(self, dataset: Dataset) -> "Fit":
        """With the samples that were added since, attached to their neighbours in the graph."""
        nodes = self.node_set
        if len(dataset) <= nodes.fixed.row_count:
            return self
        fixed = nodes.fixed.grown(dataset)
        nodes = NodeSet(fixed.key, fixed, nodes.geometry, nodes.rows)
        return replace(self, node_set=nodes, final=False, number=next(_numbers))

    def with_names(self, named: Named, dataset: Dataset, meaning: Meaning) -> "Fit":
        prior = None
        if named:
            classes, words = zip(*named, strict=True)
            if cosines := [one[self.node_set.rows] for one in meaning.fits(dataset, words)]:
                prior = NamePrior.of(classes, cosines, self.learned.initial_affinity)
        return replace(self, named=named, names=prior)

    @property
    def held_out(self) -> HeldOut | None:
        """The scores of the labels in the model's folds, each from the others and the names."""
        if self.names and self.names.held_out:
            return self.names.held_out
        if (fitted := self.learned.fitted) is None or len(self.learned.classes) < 2:
            return None
        return HeldOut(self.learned.classes, fitted.held_out, fitted.sharpness, fitted.folds.nodes)

    def tested(self, earlier: "Fit | None" = None) -> "Fit":
        """With the names and the weak labels weighed by the labels. ``earlier`` saves work."""
        learned, evidence, geometry = self.learned, self.learned_from, self.node_set.geometry
        fit = replace(self, names=self.names and self.names.tested(learned, evidence))
        if not self.choice.reads_weak_labels or not any(
            (one.classes != UNLABELED).any() for one in evidence.weak
        ):
            return fit
        is_alike = earlier is not None and earlier.node_set is self.node_set
        spread = earlier.weak.spread if earlier and earlier.weak and is_alike else None
        if spread is None or spread.keys != tuple(one.key for one in evidence.weak):
            spread = Spread.of(geometry, evidence.weak)
        base = learned.scores(geometry.reached(evidence.labels))
        if fit.names and (blend := fit.names.blend(base, evidence, fit.names.classes.tolist())):
            base = blend.scores(base, fit.names.fit)
        folds = learned.fitted.folds.nodes if learned.fitted else np.zeros(0, int)
        return replace(fit, weak=WeakModel.of(spread, evidence, base, fit.held_out, folds))


def named_classes(inputs: Inputs, meaning: Meaning) -> Named:
    """Only the default model reads names, and it needs two."""
    if inputs.choice.name != "default" or not meaning.is_possible(inputs.dataset):
        return ()
    words = [
        (one.id, ": ".join(filter(says_something, (one.name, one.summary))))
        for one in inputs.labels.classes.living.values()
    ]
    named = tuple(one for one in words if one[1])
    return named if len(named) > 1 else ()
