"""Turn the cells of a label column into class names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from jgcviz.datasets.cells import NO_NUMBER, NUMBER, listed

_WHOLE = re.compile(r"(-?[0-9]+)\.0*")
_SCIENTIFIC = re.compile(r"-?[0-9]\.[0-9]+e[+-]0[0-9]")  # as numpy.savetxt writes


def class_names(
    cells: Sequence[str], title: str, notes: list[str], *, signs_are_classes: bool = True
) -> list[str | None]:
    """None is unlabeled. ``signs_are_classes`` lets a column of only -1 and 1 be two classes."""
    tidy = {cell: unicodedata.normalize("NFC", cell).strip("\0").strip() for cell in set(cells)}
    written = set(tidy.values()) - {""}
    numbers = set(filter(NUMBER.fullmatch, written))
    words = written - numbers
    names: dict[str, str | None]
    if numbers and all(word.lower() in NO_NUMBER for word in words):
        names = {number: without_decimals(number) for number in numbers}
        if words:
            notes.append(f"{title}: among numbers, {listed(sorted(words))} means unlabeled.")
        if signs_are_classes and set(names.values()) in ({"-1", "1"}, {"-1", "+1"}):
            notes.append(f"{title}: the only values are -1 and 1, so they are two classes.")
        elif "-1" in names.values():
            names = {number: name for number, name in names.items() if name != "-1"}
            notes.append(f"{title}: -1 means unlabeled.")
    else:
        names = {
            name: whole if (whole := without_decimals(name)) in written else name
            for name in written
        }
        if "-1" in written:
            notes.append(f"{title}: -1 is a class, as the other classes are not all numbers.")
    return [names.get(tidy[cell]) for cell in cells]


def without_decimals(name: str) -> str:
    if whole := _WHOLE.fullmatch(name):
        return whole[1]
    if _SCIENTIFIC.fullmatch(name) and float(name).is_integer():
        return str(int(float(name)))
    return name


def case_notes(names: Iterable[str]) -> list[str]:
    spellings = defaultdict(list)
    for name in sorted(set(names)):
        spellings[name.casefold()].append(name)
    return [
        f"The classes {listed(alike)} differ only in case, and are kept apart."
        for alike in spellings.values()
        if len(alike) > 1
    ]
