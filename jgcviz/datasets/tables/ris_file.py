"""A bibliography in RIS, as reference managers and literature databases export it."""

import re
from contextlib import suppress
from typing import Any, Final

import pyarrow as pa
import rispy

from jgcviz import limits
from jgcviz.datasets.files import UNREADABLE, File, read_text
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError
from jgcviz.schema import Role
from jgcviz.words import counted

_HEAD: Final = 4096  # some databases put a few lines before the first record
_START: Final = re.compile(r"(?<![^\r\n\ufeff])\s{0,9}TY\s{1,9}-\s{1,9}\w")
_TAG: Final = re.compile(r"(?<![^\r\n])\s{0,9}[A-Z][A-Z0-9]\s{1,9}-")
_MISSPACED: Final = re.compile(r"(?!..  -(\s|$))\s*(TY|TI|T1|AB|N2|ER)\s+[-\u2010-\u2015](\s|$)")
# An export of labels has its own "id" and "label".
_NAMES: Final = rispy.TAG_KEY_MAPPING | {"ID": "reference_id", "LB": "reference_label"}
_TEXTS: Final = {"title": ("TI", "T1"), "abstract": ("AB", "N2")}  # the first tag that is filled
_LISTS: Final = {_NAMES[tag] for tag in rispy.LIST_TYPE_TAGS}


def is_ris(text: str) -> bool:
    start = _START.search(text, 0, _HEAD)
    return bool(start and _TAG.search(text, start.end(), _HEAD))


def holds_ris(file: File) -> bool:
    """The tags are ASCII, which UTF-16 only pads with zeros."""
    with suppress(*UNREADABLE), file.open() as stream:
        return is_ris(stream.read(_HEAD).replace(b"\0", b"").decode("ascii", "ignore"))
    return False


def read_ris(file: File, options: ReadOptions) -> Table:
    notes: list[str] = []
    return table_of_ris(file.name, read_text(file, options, notes), notes)


def table_of_ris(title: str, text: str, notes: list[str]) -> Table:
    """The title and the abstract are the text. The other fields are only shown."""
    rows = [*map(_cells, _records(title, text))]
    names = dict.fromkeys([*_TEXTS, *(name for row in rows for name in row)])
    limits.CELLS.check(len(rows) * len(names), title)
    columns = {name: pa.array([row.get(name, "") for row in rows], pa.string()) for name in names}
    roles: dict[str, str] = {name: Role.TEXT if name in _TEXTS else Role.SHOWN for name in names}
    if bare := sum(not row["abstract"] for row in rows):
        notes.append(f"{title}: {counted(bare, 'reference has', 'references have')} no abstract.")
    return Table(title, columns, notes=notes, roles=roles)


def _records(title: str, text: str) -> list[dict[str, Any]]:
    # Files that were joined have a byte-order mark each.
    lines = [line for line in re.split(r"[\r\n]+\ufeff?", text) if line.strip()]
    for line in filter(_MISSPACED.match, lines):  # rispy would take it for part of the line above
        raise InputError(
            f"{title} is not regular RIS, in which a line begins with its tag, two spaces and a "
            f"hyphen: it has {line[:40]!r}."
        )
    # As lists, since rispy keeps only the first value of any other tag that repeats.
    parser = rispy.RisParser(mapping=_NAMES, list_tags=[*_NAMES], delimiter_tags_mapping={})
    records: list[dict[str, Any]] = parser.parse("\n".join(lines))
    begun, ended = (sum(line.startswith(tag) for line in lines) for tag in ("TY  -", "ER  -"))
    if not begun:
        raise InputError(f"{title} is not RIS, in which each record begins with 'TY  - '.")
    if not len(records) == begun == ended:
        raise InputError(
            f"{title} is cut short or damaged: it has {counted(begun, 'line')} with TY and "
            f"{ended:,} with ER. In RIS, each record begins with the one and ends with the other."
        )
    return records


def _cells(record: dict[str, Any]) -> dict[str, str]:
    unknown = record.pop(_NAMES["UK"], {})
    cells = {}
    for name, values in (record | unknown).items():
        between = "; " if name in _LISTS else " "
        cells[str(name)] = values if isinstance(values, str) else between.join(filter(None, values))
    for column, tags in _TEXTS.items():
        filled = next((_NAMES[tag] for tag in tags if cells.get(_NAMES[tag])), column)
        cells[column] = cells.pop(filled, "")
    return cells
