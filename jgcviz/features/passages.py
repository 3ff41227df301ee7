"""Cut a long text into passages, and pool their vectors into one."""

import re
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from typing import Final, TypeAlias

import numpy as np

from jgcviz.arrays import Array, unit_rows

Span: TypeAlias = tuple[int, int]  # where a passage starts and ends in its text

# Stored vectors were made with these, and new samples must be read alike.
PASSAGE_CHARACTERS: Final = 400  # a few sentences
MOST_PASSAGES: Final = 40  # of one text, that are encoded
_PAGE_CHARACTERS: Final = 3000  # a text up to this, such as an abstract, is about one thing
_RIDGE: Final = 0.2

# Where to cut, the best first. Each matches up to the last such place.
_ENDS: Final = [
    re.compile(rf"(?s).*(?:{end})")
    for end in (r"\n\s*\n", r"[.!?][\"'”»)]?\s|[。।؟\uff01\uff1f]", r"\n", r"\s")
]
_FILLED: Final = re.compile(r"\S")


def passages_of(text: str, longest: int = PASSAGE_CHARACTERS) -> list[Span]:
    """Of like length, and without the blanks between them. They end with a sentence if they can."""
    spans, end, last = [], 0, len(text.rstrip())
    while found := _FILLED.search(text, end):
        start, end = found.start(), last
        if last - start > longest:
            even = ceil((last - start) / ceil((last - start) / longest))
            window = start + even * 2 // 3, start + min(longest, even * 4 // 3)
            cuts = (cut.end() for one in _ENDS if (cut := one.match(text, *window)))
            end = next(cuts, start + even)
        spans.append((start, start + len(text[start:end].rstrip())))
    return spans


def spread(spans: Sequence[Span], most: int) -> list[Span]:
    """At even steps, from the first to the last."""
    places = np.linspace(0, len(spans) - 1, min(most, len(spans))).round().astype(int)
    return [spans[at] for at in places]


def is_past_budget(text: str) -> bool:
    return len(text) > _PAGE_CHARACTERS and len(passages_of(text)) > MOST_PASSAGES


def encoded_spans(text: str, fits: Callable[[str], bool]) -> list[Span]:
    """What a model reads of a text. ``fits`` tells whether it reads a string to the end."""
    passages = passages_of(text)
    if len(passages) <= MOST_PASSAGES and fits(text):
        return [(0, len(text))]
    spans = [one for span in spread(passages, MOST_PASSAGES) for one in _fitting(text, span, fits)]
    return spans if len(text) > _PAGE_CHARACTERS else _joined(text, spans, fits)


def _fitting(text: str, span: Span, fits: Callable[[str], bool]) -> list[Span]:
    start, end = span
    if end - start < 2 or fits(text[start:end]):
        return [span]
    halves = passages_of(text[start:end], (end - start) * 2 // 3)
    return [one for a, b in halves for one in _fitting(text, (start + a, start + b), fits)]


def _joined(text: str, spans: Sequence[Span], fits: Callable[[str], bool]) -> list[Span]:
    """Into as few as the model can read."""
    joined = [spans[0]]
    for start, end in spans[1:]:
        if fits(text[joined[-1][0] : end]):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined


def pooled(text: str, vectors: Array, lengths: Array) -> Array:
    """One vector of unit length from those of a text's spans, which have these lengths.

    Up to a page, it is their mean. In a longer text the mean would be that of the boilerplate, so
    it is the vector that is equally similar to each span, by ridge regression. What a text says
    ten times then counts hardly more than what it says once (generalized max pooling).
    """
    if len(vectors) == 1:
        return np.asarray(vectors[0])
    weights = lengths / lengths.mean()
    if len(text) > _PAGE_CHARACTERS:
        similarities = vectors @ vectors.T + np.diag(_RIDGE / weights)
        weights = np.linalg.solve(similarities, np.ones(len(vectors)))
    return np.asarray(unit_rows((weights @ vectors)[None])[0], vectors.dtype)


def lengths_of(spans: Iterable[Span]) -> Array:
    return np.array([end - start for start, end in spans])
