"""What the name and the cells of a column or variable say about its role."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jgcviz.datasets.cells import NUMBER
from jgcviz.features.text import UNSPACED

_SURVEYED_CHARACTERS = 20_000  # of one cell
_ID = re.compile(r"(sample_?)?ids?")
_PERHAPS_ID = re.compile(r".+_ids?|u?uid|sample|name|file|file_?name|index|key|barcode")
_TRUTH = re.compile(r"(ground_?)?truth|gt|gnd|true_?(label|class)s?|y_true")
_LABEL = re.compile(r"(.+_)?(labels?|class|classes)(_?(id|name))?")
_PERHAPS_LABEL = re.compile(r"y|targets?|category|(label|final)_included")
_CODE = re.compile(r"(?i)[a-z]{1,10}[-_#]?\d[-_\d]{2,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")
_TEXT = re.compile(r"(.+_)?(text|sentence|review|tweet|message|abstract|document|content|body)")
_TITLE = re.compile(  # not a journal's "source title", nor a "job title"
    r"((article|document|item|paper|primary|review|post|issue|ticket|message|e?_?mail)_)?"
    r"(title|subject(_line)?|headline)"
)


def names_ids(name: str) -> bool:
    return bool(_ID.fullmatch(_plain(name)))


def may_name_ids(name: str) -> bool:
    """Whether the column holds the ids, provided that its cells all differ."""
    return bool(_PERHAPS_ID.fullmatch(_plain(name))) and not names_labels(name)


def names_truth(name: str) -> bool:
    return bool(_TRUTH.fullmatch(_plain(name)))


def names_labels(name: str) -> bool:
    return names_truth(name) or bool(_LABEL.fullmatch(_plain(name)))


def may_name_labels(name: str) -> bool:
    """Whether the column holds classes, provided that its cells are not measurements."""
    return bool(_PERHAPS_LABEL.fullmatch(_plain(name)))


def hints_at_labels(name: str) -> bool:
    return bool({"label", "labels", "decision", "included"} & {*_plain(name).split("_")})


def names_text(name: str) -> bool:
    return bool(_TEXT.fullmatch(_plain(name)))


def names_title(name: str) -> bool:
    return bool(_TITLE.fullmatch(_plain(name)))


def names_a_role(name: str) -> bool:
    return names_ids(name) or may_name_ids(name) or names_labels(name) or names_text(name)


def word_count(text: str) -> float:
    """Where words have no spaces between them, about two characters make one."""
    text = text[:_SURVEYED_CHARACTERS]
    return len(text.split()) + len(UNSPACED.findall(text)) / 2


def all_differ(cells: Sequence[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells)


def are_codes(cells: Sequence[str]) -> bool:
    """Such as T-00042."""
    return all(map(_CODE.fullmatch, cells))


def has_fractions(cells: Sequence[str]) -> bool:
    numbers = (cell.strip().replace(",", ".") for cell in set(cells))
    return any(NUMBER.fullmatch(cell) and not float(cell).is_integer() for cell in numbers)


def look_like_classes(cells: Sequence[str]) -> bool:
    """Several values, each used twice on average, and no measurement among them."""
    filled = [cell for cell in cells if cell.strip()]
    distinct = list(set(filled))
    return 2 <= len(distinct) <= len(filled) / 2 and not has_fractions(distinct)


@lru_cache(maxsize=2**17)  # each name of a wide table is asked about several times
def _plain(name: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.strip())
    return re.sub(r"[\s.-]+", "_", words).casefold()
