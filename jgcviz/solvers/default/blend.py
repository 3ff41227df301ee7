"""From the members' soft labels to F: z-scores, weighed by the shares, scaled to the sizes."""

from collections.abc import Sequence
from dataclasses import dataclass

from jgcviz.arrays import Array
from jgcviz.solvers.default.sizes import indicator_deviation, sized
from jgcviz.solvers.default.survey import Standardised, Survey
from jgcviz.solvers.members import Member, typical_margin_of, weighted_sum


@dataclass(frozen=True)
class Blend:
    """F is the sum of the members' soft labels times their gains. The scores are F - offset."""

    gains: list[Array]  # for each member, one a class
    offset: Array

    @classmethod
    def of(cls, members: Sequence[Member], survey: Survey, sizes: Array) -> "Blend":
        """Scaled so that the median margin is 1."""
        shares = [member.share for member in members]
        parts = [survey.standardised(survey.of_nodes(member.soft_labels)) for member in members]
        mixed = Standardised.of(weighted_sum(shares, [part.values for part in parts]))
        margin = typical_margin_of(sized(mixed.values, sizes))
        scale = indicator_deviation(sizes) / mixed.deviation / margin
        gains = [scale * share / part.deviation for share, part in zip(shares, parts, strict=True)]
        return cls(gains, weighted_sum(gains, [part.mean for part in parts]) - sizes / margin)

    def soft_labels(self, members: Sequence[Member]) -> Array:
        return weighted_sum(self.gains, [member.soft_labels for member in members])
