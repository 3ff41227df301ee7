"""What a variable's name says. ``set.X{2}`` is the second cell of the field X of a struct."""

import re
from fnmatch import fnmatchcase

from jgcviz.datasets import roles
from jgcviz.datasets.options import ReadOptions

_CELL = re.compile(r"(\{\d+\})+$")
_LABELS = re.compile(r".*(labels?|lbls?|labs)|(.+_)?(y|gnd|gt|truth|targets?)|y_.+|ys")


def family(name: str) -> str:
    """The name that the members of a cell share."""
    return _CELL.sub("", name)


def series(name: str) -> str:
    """The same, and also what ``X1`` and ``X2`` share."""
    return family(name).rstrip("0123456789_")


def leaf(name: str) -> str:
    return family(name).rpartition(".")[2]


def names_labels(name: str, options: ReadOptions) -> bool:
    if {name, family(name)} & {*options.label_columns}:
        return True
    word = leaf(name).rstrip("0123456789_")
    known = roles.names_labels(word) or roles.may_name_labels(word)
    return known or bool(_LABELS.fullmatch(word.casefold()))


def matches(name: str, pattern: str) -> bool:
    """A pattern that matches a cell, a struct or a group matches everything in it."""
    holders = [name[: part.start()] for part in re.finditer(r"[.{/]", name)]
    return any(one == pattern or fnmatchcase(one, pattern) for one in (name, *holders))


def is_ignored(name: str, options: ReadOptions) -> bool:
    return any(matches(name, pattern) for pattern in options.ignore)


def chosen_views(
    names: list[str], options: ReadOptions, *, nested: bool = True
) -> dict[str, list[str]]:
    """The variables of each view that the options ask for. Empty if they ask for none of these."""
    chosen: dict[str, list[str]] = {}
    fits = matches if nested else fnmatchcase
    for view, patterns in options.view_patterns:
        found = [name for pattern in patterns for name in names if fits(name, pattern)]
        found = [name for name in dict.fromkeys(found) if not is_ignored(name, options)]
        if found:
            chosen |= {view: found} if view else {name: [name] for name in found}
    return chosen


def matched_patterns(names: list[str], options: ReadOptions) -> list[str]:
    """The patterns of --view and --ignore that name something here."""
    patterns = *options.patterns_of_views, *options.ignore
    return [pattern for pattern in patterns if any(matches(name, pattern) for name in names)]
