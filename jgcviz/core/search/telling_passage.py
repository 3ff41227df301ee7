"""The passage of a long text without which the sample would be least like its class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from jgcviz.arrays import Array, Matrix, sample_rows
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.features.encoders.finding import cached_passages
from jgcviz.features.passages import MOST_PASSAGES, Span, passages_of, pooled, spread
from jgcviz.features.text import count_texts, count_words
from jgcviz.graph.neighbours import Searcher
from jgcviz.schema import Dataset, PartReading, View, ViewKind
from jgcviz.solvers.tags.unseen import TagScorer
from jgcviz.solvers.unseen import Attacher

_SURVEYED: Final = 2000
_MOST_BY_WORDS: Final = 24  # passages that are tried besides those that were encoded
_BATCH_CHARACTERS: Final = 500_000  # bounds the memory for the copies of a text's counts
_LEAST_LOSS: Final = 1e-6  # less is rounding
_ROUNDING: Final = 1e-2  # of a vector that was made on another machine


def telling_passage(snapshot: Snapshot, classes: Array, node: int) -> str | None:
    """None for a text of one passage, or if no passage speaks for the node's class."""
    dataset, row = snapshot.dataset, int(snapshot.rows[node])
    text = dataset.texts[row].strip() if dataset.texts else ""
    spans, part = passages_of(text), _text_part(dataset)
    if len(spans) < 2 or not part.get("plan", {}).get("text_views"):
        return None
    views = [v for v in dataset.views if v.name in part["views"] and v.kind is ViewKind.WORDS]
    all_scripts = part["plan"].get("all_scripts", False)
    if len(spans) > MOST_PASSAGES + _MOST_BY_WORDS:
        words = count_words((text[start:end] for start, end in spans), all_scripts=all_scripts)
        weights = _word_weights(views[0].values, snapshot.rows, classes, node)
        best = np.argsort(-(words.sign() @ weights), kind="stable")[:_MOST_BY_WORDS]
        spans = sorted({*spread(spans, MOST_PASSAGES), *(spans[at] for at in best)})
    spans = [(0, 0), *spans]  # to leave out; with the first, the sample is whole
    counts = count_texts([text[start:end] for start, end in spans], all_scripts=all_scripts)
    counted = dict(zip((view.name for view in views), counts.values(), strict=True))
    encoded = {
        view.name: vectors
        for view in dataset.views
        if (vectors := _vectors_without(view, row, text, spans)) is not None
    }
    fixed, leads = snapshot.fit.node_set.fixed, []
    batches = min(len(spans), 1 + len(text) // _BATCH_CHARACTERS)
    for batch in np.array_split(np.arange(len(spans)), batches):
        values, present = fixed.views(np.full(len(batch), row))
        for at, view in enumerate(fixed.views_used):
            if view.name in counted:
                values[at] = (values[at] - counted[view.name][batch]).maximum(0)
            elif view.name in encoded:
                values[at] = encoded[view.name][batch]
        leads += _leads(snapshot, int(classes[node]), values, present).tolist()
    start, end = spans[int(np.argmin(leads))]
    return text[start:end] if min(leads) < leads[0] - _LEAST_LOSS else None


def _text_part(dataset: Dataset) -> PartReading:
    parts = dataset.reading.get("parts", ())
    return next((part for part in parts if part.get("text_column")), PartReading())


def _word_weights(words: Matrix, rows: Array, classes: Array, node: int) -> Array:
    """How much more often the other samples of the node's class have each word than the rest."""
    nodes = np.setdiff1d(sample_rows(len(rows), _SURVEYED), [node])
    has, inside = words[rows[nodes]].sign(), classes[nodes] == classes[node]
    shares = [(group @ has) / max(1, group.sum()) + 0.02 for group in (inside, ~inside)]
    return np.asarray(np.log(shares[0] / shares[1]))


def _vectors_without(view: View, row: int, text: str, spans: Sequence[Span]) -> Array | None:
    """Without each span in turn. Encoding would take seconds, so only the cache is asked."""
    if len(found := cached_passages(view, text)) < 2:
        return None
    vectors, (starts, ends) = np.array([*found.values()]), np.array([*found]).T

    def without(start: int, end: int) -> Array:
        left = ends - starts - (np.minimum(ends, end) - np.maximum(starts, start)).clip(0)
        return pooled(text, vectors[left > 0], left[left > 0])

    if not np.allclose(without(0, 0), view.values[row], atol=_ROUNDING):
        return None  # the view is of another source's text
    return np.array([without(*span) for span in spans])


def _leads(snapshot: Snapshot, label: int, values: list[Matrix], present: Array) -> Array:
    """The score of a class above the classes' mean, or that of a tag, as for unseen samples."""
    preparation, scorer = snapshot.geometry.preparation, snapshot.for_unseen()
    points, described = preparation.transform(values, present)[0], np.ones(len(present), bool)
    if isinstance(scorer, TagScorer):
        names = (view.name for view in snapshot.fit.node_set.fixed.views_used)
        scorer = replace(scorer, attacher=_without_index(scorer.attacher))
        tags = scorer.scores(points, dict(zip(names, values, strict=True)), described)
        return np.asarray(tags.values @ (tags.classes == label))
    extension = replace(scorer.extension, attacher=_without_index(scorer.extension.attacher))
    columns = preparation.columns(values, present)
    scores = replace(scorer, extension=extension).scores(points, columns, described)
    return np.asarray(scores.values @ ((scores.classes == label) - 1 / len(scores.classes)))


def _without_index(attacher: Attacher) -> Attacher:
    """For a few queries, building one would take far longer than the search."""
    return replace(attacher, nodes=Searcher(attacher.nodes.points, exact=True))
