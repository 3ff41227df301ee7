"""The classes' colours."""

from typing import Final

# Paul Tol's muted scheme and one orange: they stay apart under the common colour blindnesses.
# Beyond ten classes the colours repeat with another marker.
PALETTE: Final = (
    *("#332288", "#E8601C", "#44AA99", "#CC6677", "#88CCEE"),
    *("#117733", "#DDCC77", "#882255", "#999933", "#AA4499"),
)
# For figures that have no markers.
SPARE_COLOURS: Final = (
    *("#0077FF", "#FFC400", "#111111", "#FFB3D1", "#00E0C8"),
    *("#7A4B12", "#B79CFF", "#E00000", "#7BE02A", "#00566B"),
)
NO_CLASS_COLOUR: Final = "#A9AFBC"


def colour_of(place: int | None) -> str:
    return NO_CLASS_COLOUR if place is None else PALETTE[place % len(PALETTE)]
