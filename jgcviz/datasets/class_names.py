"""Turn the cells of a label column into class names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from jgcviz.datasets.cells import NO_NUMBER, NUMBER, SHEET_ERRORS, listed

_WHOLE = re.compile(r"(-?[0-9]+)\.0*")
_SCIENTIFIC = re.compile(r"-?[0-9]\.[0-9]+e[+-]0[0-9]")  # as numpy.savetxt writes
_VAGUE = re.compile(
    r"un(known|assigned|label+ed|classified|annotated|defined|sure)|n/?a|nan|null|none|tbd|todo|[?-]+",
    re.I,
)


def class_names(
    cells: Sequence[str], title: str, notes: list[str], known: Collection[str | None] = ()
) -> list[str | None]:
    """None is unlabeled. The ``known`` classes, if there are any, tell whether -1 is one."""
    tidy = {cell: unicodedata.normalize("NFC", cell).strip("\0").strip() for cell in set(cells)}
    written = set(tidy.values()) - {""}
    if errors := {cell for cell in written if cell.lower() in SHEET_ERRORS}:
        notes.append(f"{title}: the error {listed(sorted(errors))} means unlabeled.")
        written -= errors
    numbers = set(filter(NUMBER.fullmatch, written))
    words = written - numbers
    names: dict[str, str | None]
    if numbers and all(word.lower() in NO_NUMBER for word in words):
        names = {number: without_decimals(number) for number in numbers}
        if words:
            notes.append(f"{title}: among numbers, {listed(sorted(words))} means unlabeled.")
        if not known and set(names.values()) in ({"-1", "1"}, {"-1", "+1"}):
            notes.append(f"{title}: the only values are -1 and 1, so they are two classes.")
        elif "-1" in names.values() and "-1" not in known:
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


def spelling_key(name: str) -> str:
    """The same for names that differ only in case, spaces or a closing mark."""
    plain = unicodedata.normalize("NFKC", without_decimals(name)).casefold()
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)|[.,;:!?。]+$", "", plain)


def spelling_notes(names: Iterable[str]) -> list[str]:
    """Names that may not be meant as classes of their own."""
    spellings, different = defaultdict(list), sorted(set(names))
    for name in different:
        spellings[spelling_key(name)].append(name)
    notes = [
        f"The classes {listed(alike)} differ only in case or spelling, and are kept apart."
        for alike in spellings.values()
        if len(alike) > 1
    ]
    if vague := list(filter(_VAGUE.fullmatch, different)):
        notes.append(
            f"{listed(vague)} counts as a class. If it means no label, name it with --unlabeled."
        )
    return notes
