"""The classes' colours."""

import colorsys
from typing import Final

# Paul Tol's muted scheme and one orange: they stay apart under the common colour blindnesses.
HUES: Final = (
    *("#332288", "#E8601C", "#44AA99", "#CC6677", "#88CCEE"),
    *("#117733", "#DDCC77", "#882255", "#999933", "#AA4499"),
)
# For figures that have no markers.
SPARE_COLOURS: Final = (
    *("#0077FF", "#FFC400", "#111111", "#FFB3D1", "#00E0C8"),
    *("#7A4B12", "#B79CFF", "#E00000", "#7BE02A", "#00566B"),
)
NO_CLASS_COLOUR: Final = "#A9AFBC"
_LIGHTNESSES: Final = (0.3, 0.5, 0.7)
_MOST_SATURATED: Final = 0.55


def _shade(colour: str, number: int) -> str:
    """In one of the two lightnesses that are farthest from its own."""
    hue, own, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    lightness = sorted(_LIGHTNESSES, key=lambda one: abs(one - own))[number]
    parts = colorsys.hls_to_rgb(hue, lightness, min(saturation, _MOST_SATURATED))
    return "#" + bytes(round(255 * part) for part in parts).hex().upper()


# Beyond ten classes the hues repeat, in another shade and with another marker.
PALETTE: Final = (*HUES, *(_shade(colour, number) for number in (1, 2) for colour in HUES))


def colour_of(place: int | None) -> str:
    return NO_CLASS_COLOUR if place is None else PALETTE[place % len(PALETTE)]
