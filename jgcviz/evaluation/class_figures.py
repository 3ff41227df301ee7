"""What an audit says of each class. Every bound takes the worst case for the skips."""

import math
from typing import Final

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evaluation.audit import lower_bound
from jgcviz.evaluation.counting import at_least, at_most

_TAIL: Final = 0.025
COLUMNS: Final = tuple(
    name + end
    for name in ("share", "precision", "recall", "unfound")
    for end in ("", "_low", "_high")
)

Estimate = tuple[float, float, float]  # with its lower and upper bound


def class_figures(
    class_id: int, frozen: Array, drawn: Array, answers: Array, now: Array, human: Array
) -> list[float]:
    """The `COLUMNS`. Precision and recall are those of the frozen predictions."""
    covered, inside, is_given = frozen != UNLABELED, frozen == class_id, now == class_id
    was_said, is_member, skipped = inside[drawn], answers == class_id, answers == UNLABELED
    hits = _count(is_member[was_said], skipped[was_said], int(inside.sum()), 1.0)
    missed = _count(is_member[~was_said], skipped[~was_said], int((covered & ~inside).sum()), 0.0)

    # The two counts come from different samples, so their margins add in quadrature.
    estimate = hits[0] + missed[0]
    below, above = (math.hypot(hits[0] - hits[at], missed[0] - missed[at]) for at in (1, 2))
    outside, unknown = ~covered, int((~covered & ~human).sum())
    known = int((outside & human & is_given).sum())
    members = np.array([
        estimate + int((outside & is_given).sum()),
        math.floor(estimate - below) + known,
        math.ceil(estimate + above) + known + unknown,
    ])  # fmt: skip
    members = members.clip((human & is_given).sum(), len(now) - (human & ~is_given).sum())

    elsewhere = ~is_given & ~human
    found_since = covered & ~inside & is_given
    unfound = np.array([
        missed[0] - found_since.sum(),
        missed[1] - found_since.sum(),
        missed[2] - (found_since & human).sum() + (elsewhere & (inside | outside)).sum(),
    ]).clip(0, elsewhere.sum())  # fmt: skip
    precision = np.array(hits) / inside.sum() if inside.any() else np.array([np.nan, 0, 1])
    precision[0] = precision[0] if (was_said & ~skipped).any() else np.nan
    recall = _recall(was_said, is_member, skipped)
    return [*(members / len(now)), *precision, *recall, *unfound.round()]


def _count(is_member: Array, skipped: Array, population: int, unseen: float) -> Estimate:
    """The class's members in one stratum. ``unseen`` is their share if none was answered."""
    found, drawn, skips = int(is_member.sum()), len(is_member), int(skipped.sum())
    low = at_least(found, drawn, population, _TAIL)
    high = at_most(found + skips, drawn, population, _TAIL)
    share = found / (drawn - skips) if drawn > skips else unseen
    return min(max(share * population, low), high), low, high


def _recall(was_said: Array, is_member: Array, skipped: Array) -> Estimate:
    """The drawn members are a uniform sample of all members."""
    found, lost = int((is_member & was_said).sum()), int((is_member & ~was_said).sum())
    maybe_found, maybe_lost = int((skipped & was_said).sum()), int((skipped & ~was_said).sum())
    return (
        found / (found + lost) if found + lost else np.nan,
        lower_bound(found, found + lost + maybe_lost, _TAIL),
        1 - lower_bound(lost, found + lost + maybe_found, _TAIL),
    )
