"""Tags as a column each, of 0 and 1."""

from collections.abc import Iterable, Sequence
from typing import Final

from jgcviz.datasets.class_names import without_decimals
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tag_cells import written
from jgcviz.errors import InputError
from jgcviz.tags import Tags

_IS_GIVEN: Final = {"1": True, "true": True, "0": False, "false": False, "": None}


def _plain(cell: str) -> str:
    return without_decimals(cell.strip().lower())


def is_indicator(cells: Iterable[str]) -> bool:
    return all(_plain(cell) in _IS_GIVEN for cell in set(cells))


def joined_cells(table: Table, columns: Sequence[str]) -> list[str]:
    """An empty cell leaves its tag open."""
    names, cells = [name.removeprefix("tag:") for name in columns], []
    for row in zip(*map(table.texts, columns), strict=True):
        said = dict(zip(names, (_IS_GIVEN[_plain(cell)] for cell in row), strict=True))
        given, denied = ([name for name in said if said[name] is one] for one in (True, False))
        cells.append(written(Tags.of(given, denied)) if given or denied else "")
    return cells


def require_names(cells: Sequence[str], title: str, role: str) -> None:
    if any(cells) and is_indicator(cells):
        raise InputError(
            f"{title} holds yes or no, and no names of tags. For a column a tag, give --{role} "
            f"a file with only those columns and the ids. Or use --{role} none."
        )
