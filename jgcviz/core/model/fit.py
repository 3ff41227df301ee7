"""A learned model: the graph, the ensemble's members, and what the classes' names say."""

import itertools
from dataclasses import dataclass, field, replace

from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.model.node_set import NodeSet
from jgcviz.evidence import Evidence
from jgcviz.schema import Dataset
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.names import NamePrior, says_something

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
    unfamiliar: tuple[int, ...] = ()  # the unfamiliar nodes of the last added batch
    number: int = field(default_factory=_numbers.__next__)  # tells one fit from another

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


def named_classes(inputs: Inputs, meaning: Meaning) -> Named:
    """Only the default model reads names, and it needs two."""
    if inputs.choice.name != "default" or not meaning.is_possible(inputs.dataset):
        return ()
    words = [
        (one.id, ": ".join(filter(says_something, (one.name, one.description))))
        for one in inputs.labels.classes.living.values()
    ]
    named = tuple(one for one in words if one[1])
    return named if len(named) > 1 else ()
