"""What the tags' names say of a project's nodes."""

from dataclasses import dataclass

from jgcviz.arrays import Array
from jgcviz.core.model.fit import Named
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.model.node_set import NodeSet
from jgcviz.solvers.names import says_something
from jgcviz.solvers.tags.names import NameReader, words_in


@dataclass(frozen=True)
class TagNames:
    node_set: NodeSet
    named: Named
    reader: NameReader
    terms: Array

    @classmethod
    def of(cls, inputs: Inputs, node_set: NodeSet, meaning: Meaning | None) -> "TagNames":
        """Without ``meaning`` it goes by the letters alone, and waits for no encoder."""
        tags = inputs.labels.classes.living.values()
        phrases = [": ".join(filter(says_something, (one.name, one.summary))) for one in tags]
        words = [words_in(one.name) for one in tags]
        texts = [*(one or "-" for one in phrases), *(word for own in words for word in own)]
        used = {view.name: view for view in node_set.fixed.views_used}
        found = meaning.vectors(inputs.dataset, texts) if meaning and any(phrases) else []
        vectors = {view.name: one for view, one in found if view.name in used}
        is_whole = len(node_set.rows) == node_set.fixed.row_count and not node_set.fixed.is_sampled
        views = {
            name: view.values if is_whole else view.values[node_set.rows]
            for name, view in used.items()
        }
        reader = NameReader.of(phrases, words, vectors, views)
        return cls(node_set, named_tags(inputs), reader, reader.terms(views))


def named_tags(inputs: Inputs) -> Named:
    tags = inputs.labels.classes.living.values()
    return tuple((one.id, f"{one.name}\n{one.summary}") for one in tags)
