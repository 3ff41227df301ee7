"""A human label that is in doubt."""

from dataclasses import dataclass
from typing import NamedTuple


class Dispute(NamedTuple):
    row: int
    label: int
    preferred: int  # by the other labels; of a tag, whether it is given or denied
    carried: float  # see `jgcviz.solvers.disputes.Dispute`


@dataclass(frozen=True)
class Doubt:
    row: int
    label: int  # or the tag in doubt
    why: str
