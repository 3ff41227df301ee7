"""What classes in a group have in common: a hue, and a place in lists."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from jgcviz.palette import HUES


def shared_hues(colours: Sequence[int], groups: Sequence[str]) -> list[int]:
    """A place in the palette for each class. No two are equal, if no two ``colours`` are.

    A group takes its first class's hue. A class in no group leaves such a hue while one is free.
    """
    hues, hue_of = range(len(HUES)), dict[str, int]()
    for colour, group in zip(colours, groups, strict=True):
        if group and group not in hue_of:
            uses = Counter(hue_of.values())
            hue_of[group] = min(colour % len(hues), *hues, key=uses.__getitem__)
    free = [hue for hue in hues if hue not in hue_of.values()] or [*hues]
    stays = [
        not group and colour % len(hues) not in hue_of.values()
        for colour, group in zip(colours, groups, strict=True)
    ]
    taken = {colour for colour, does in zip(colours, stays, strict=True) if does}

    def take(among: list[int]) -> int:
        places = (shade * len(hues) + hue for shade in count() for hue in among)
        taken.add(place := next(one for one in places if one not in taken))
        return place

    return [
        colour if does else take([hue_of[group]] if group else free)
        for colour, group, does in zip(colours, groups, stays, strict=True)
    ]


def grouped_order(groups: Sequence[str]) -> list[int]:
    """The places of the classes: the groups by their first class, and then those in no group."""
    rank = {group: at for at, group in enumerate([*dict.fromkeys(filter(None, groups)), ""])}
    return sorted(range(len(groups)), key=lambda at: rank[groups[at]])
