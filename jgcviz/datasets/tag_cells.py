"""Read a column's cells as tags, or notice that they may be."""

import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Final

import numpy as np
import pandas as pd

from jgcviz.datasets.cells import SHEET_ERRORS, cell_text
from jgcviz.datasets.class_names import without_decimals
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.written_lists import is_written_list, literal_of
from jgcviz.errors import Code, InputError
from jgcviz.tags import BAR, Tags, names_in

SEPARATORS: Final = "|;,#"  # the first that a column has is its own
_MARKS: Final = SEPARATORS + "/+"  # people type these too, but many names hold them


def tags_of_value(value: Any, subject: str, known: Collection[str] = ()) -> Tags:
    """From a list of names, one name, or a mapping from some names to true or false."""
    if isinstance(value, Mapping):
        if not is_yes_or_no(value):
            raise InputError(f"The tags of {subject} must map to True or False: {value!r}.")
        names = dict(zip(_names(value, subject), value.values(), strict=True))
        return Tags.of((n for n in names if names[n]), (n for n in names if not names[n]))
    if isinstance(value, str) and value not in known and set(value) & set("|;"):
        raise InputError(f"The tags of {subject} must be a list, not the joined text {value!r}.")
    return Tags.of(_names(value if pd.api.types.is_list_like(value) else [value], subject))


def is_yes_or_no(by_tag: Mapping[Any, Any]) -> bool:
    return all(np.isscalar(one) and one in (True, False) for one in by_tag.values())


def _names(values: Any, subject: str) -> list[str]:
    for one in values:
        if (
            not isinstance(one, str | int | float | np.number)
            or isinstance(one, bool)
            or one != one
        ):
            raise InputError(f"A tag of {subject} must be text, not {one!r}.")
    names = [unicodedata.normalize("NFC", cell_text(one)) for one in values]
    return sorted(names) if isinstance(values, set | frozenset) else names


def written(tags: Tags) -> str:
    """As a cell that `tag_texts` reads back exactly."""
    cells = dict.fromkeys(tags.given, True) | dict.fromkeys(tags.denied or (), False)
    return json.dumps([*cells] if tags.denied is None else cells, ensure_ascii=False)


def names_of_cell(cell: str, separator: str = BAR) -> Any:
    """A list, or a mapping from each answered tag to true or false."""
    if is_written_list(cell):
        if (value := literal_of(cell)) is not None:
            return value
        return [one.strip("\"' ") for one in cell[1:-1].split(",") if one.strip()]
    return [without_decimals(one.strip()) for one in cell.split(separator) if one.strip()]


def tag_texts(
    cells: Sequence[str], title: str, notes: list[str], options: ReadOptions
) -> list[str | None]:
    """Each cell's `Tags.text`. An empty cell has no answer, and ``[]`` says that none applies."""
    tidy = {cell: cell.strip() for cell in set(cells)}
    filled = {one for one in tidy.values() if one and one.lower() not in SHEET_ERRORS}
    filled -= set(options.unlabeled)
    joined = [one for one in filled if not is_written_list(one) and one not in options.classes]
    found = next((mark for mark in SEPARATORS if any(_parts(one, mark)[1:] for one in joined)), "")
    separator = options.tag_separator or found or BAR
    if found and not options.tag_separator:
        notes.append(f"{title}: tags are parted by {found!r} (--tag-separator).")
    texts, subject = {}, title[:1].lower() + title[1:]
    for one in filled:
        value = [one] if one in options.classes else names_of_cell(one, separator)
        texts[one] = tags_of_value(value, subject).text
    if not options.tag_separator:
        _require_one_separator(names_in(map(texts.get, joined)), title, options.classes)
    return [texts.get(tidy[cell]) for cell in cells]


def _require_one_separator(names: list[str], title: str, known: Collection[str]) -> None:
    for mark in _MARKS:
        if name := _first_joined({*names, *known}, mark, known):
            raise InputError(
                f"{title}: {name!r} looks like several tags. Keep to one separator, and name it "
                "with --tag-separator."
            )


def _first_joined(names: set[str], mark: str, known: Collection[str]) -> str | None:
    """A name with a bar or a comma may be one name. It is in doubt if its parts recur."""
    uses = Counter(part for name in names for part in set(_parts(name, mark)))
    for name in sorted(names.difference(known)):
        parts = _parts(name, mark)
        recurs = any(uses[one] > 1 for one in parts) if mark in "|;" else names.issuperset(parts)
        if parts[1:] and recurs:
            return name
    return None


def require_one_class(cells: Sequence[str | None], title: str, options: ReadOptions) -> None:
    if options.tags is not None:
        return
    names = {one for one in cells if one} | set(options.classes)
    for mark in SEPARATORS:
        if name := _first_joined(names, mark, options.classes):
            raise several_labels(f"{title}: {name!r} looks like several labels.", options, True)


def several_labels(finding: str, options: ReadOptions, may_be_one: bool = False) -> InputError:
    if options.like is not None:
        way = "This project has one class a sample, so copy it into one of tags first"
    else:
        way = "To give a sample any number of tags, use --tags"
    other = "If that is one class, use --no-tags" if may_be_one else "Or keep one class a sample"
    return InputError(f"{finding} {way}. {other}.", code=Code.SEVERAL_LABELS, subject=finding)


def _parts(name: str, mark: str) -> list[str]:
    """A mark at a word's end, as in C#, parts nothing."""
    return [one.strip() for one in name.split(mark) if one.strip()]
