"""Find a table's id column and its label columns."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Final

import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.datasets import roles
from jgcviz.datasets.cells import strings_of
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.tables.encoding import look_like_dates
from jgcviz.datasets.tables.numbers import looks_numeric
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tag_cells import names_of_cell
from jgcviz.datasets.tag_cells import written as written_tags
from jgcviz.schema import Role
from jgcviz.tags import Tags

EXPORT_PREFIX: Final = (
    "jgcviz_"  # before the name of an exported column that the user's table has too
)
_HANDED_BACK: Final = ("label", "source", "probability", "author", "time")
_SOURCES: Final = {"human", "partial", "model", "none"}
ANSWERED: Final = "answered"  # in an export of tags: those that people decided on a partial row
GROUP: Final = "label_group"
NOTE: Final = "flag_note"
PER_CLASS: Final = ("probability:", "tag:")
is_saved_index: Final = re.compile(r"\s*|Unnamed: \d+(\.\d+)?").fullmatch


def is_export(table: Table) -> bool:
    """Also one that has been edited since, or has lost its scores."""
    names = table.columns.keys()
    if not {"id", "label", "source"} <= names:
        return False
    return {"confidence", "margin"} <= names or set(table.texts("source")) <= _SOURCES


def without_predictions(table: Table) -> Table:
    """Of a user's table that was handed back, only the human labels count."""
    ours = {
        name: EXPORT_PREFIX + name if EXPORT_PREFIX + name in table.columns else name
        for name in _HANDED_BACK
    }
    if not {*ours.values()} <= table.columns.keys():
        return table
    sources, label = table.texts(ours["source"]), ours.pop("label")
    if not set(sources) <= {*_SOURCES, ""}:
        return table
    # A row with neither a source nor a probability was typed in later.
    pairs = zip(sources, table.texts(ours["probability"]), strict=True)
    is_human = [source == "human" or not (source or chance) for source, chance in pairs]
    human = pc.if_else(is_human, strings_of(table.columns[label]), "")
    added = table.names[table.names.index(ours["time"]) :]
    ours |= {
        name: own
        for name in (ANSWERED, GROUP, NOTE)
        for own in (name, EXPORT_PREFIX + name)
        if own in added
    }
    notes = {ours.pop(NOTE): Role.SHOWN} if NOTE in ours else {}  # they are people's own words
    if has_tags := ANSWERED in ours:
        human = pa.array(answers_in_export(table, label, ours["source"], ours[ANSWERED], is_human))
    columns, written = (
        {
            name: human if name == label else cells
            for name, cells in own.items()
            if name not in ours.values()
            and not name.removeprefix(EXPORT_PREFIX).startswith(PER_CLASS[: 1 + has_tags])
        }
        for own in (table.columns, table.written)
    )
    settled = table.roles | notes | {label: Role.LABELS}
    return replace(
        table,
        columns=columns,
        written=written,
        roles=settled,
        notes=[*table.notes, export_note(table, has_tags)],
    )


def export_note(table: Table, has_tags: bool) -> str:
    note = f"{table.title} is an export, so only the rows whose source is human give labels."
    return note + " So do a partial row's answered tags." * has_tags


def answers_in_export(
    table: Table, label: str, source: str, answered: str, is_human: list[bool]
) -> list[str]:
    """Of an export of tags. Of a partial row, only the tags that were answered count."""
    cells = []
    for own, kind, decided, is_whole in zip(
        *map(table.texts, (label, source, answered)), is_human, strict=True
    ):
        names, asked = names_of_cell(own), names_of_cell(decided)
        if kind == "partial":
            given = [name for name in asked if name in names]
            cells.append(written_tags(Tags.of(given, [n for n in asked if n not in names])))
        else:
            cells.append(written_tags(Tags.of(names)) if is_whole and (own or kind) else "")
    return cells


def find_id_column(
    table: Table, options: ReadOptions, taken: Collection[str | None] = ()
) -> str | None:
    if options.id_column in table.columns:
        return options.id_column
    if options.id_column == NONE:
        return None
    for name in (name for name, role in table.roles.items() if role == Role.FILE):
        return name
    barred = {*taken, *options.label_columns, *options.column_roles, *table.roles}
    names = [name for name in table.names if name not in barred]
    parts = options.like.reading.get("parts", ()) if options.like is not None else ()
    earlier = {part.get("id_column") for part in parts}
    for name in names:
        if name in earlier and roles.all_differ(table.texts(name)):
            return name
    for name in filter(roles.names_ids, names):
        return name
    index = table.index_column or ""
    if index in names and not is_saved_index(index) and roles.all_differ(table.texts(index)):
        return index
    for name in filter(roles.may_name_ids, names):
        if roles.all_differ(cells := table.texts(name)) and not roles.has_fractions(cells):
            return name
    for name in names if options.like is None and len(table.names) > 1 else ():
        is_code = (top := table.words(name, 2))[1:] and roles.are_codes(top)
        if is_code and roles.are_codes(cells := table.texts(name)) and roles.all_differ(cells):
            return name
    return names[0] if names and names[0] == table.names[0] and _opens_with_names(table) else None


def _opens_with_names(table: Table) -> bool:
    """Single words that open each row of a table with no header."""
    top = [] if table.has_header or len(table.names) < 2 else table.words(table.names[0], 20)
    if not top or any(looks_numeric(cell) or " " in cell.strip() for cell in top):
        return False
    return roles.all_differ(table.texts(table.names[0])) and not look_like_dates(top)


def table_ids(
    table: Table, id_column: str | None, options: ReadOptions
) -> tuple[list[str] | None, bool]:
    """The ids, and whether they come from a row index."""
    if id_column is not None:
        return table.texts(id_column), False
    if options.id_column == NONE:
        return None, False
    if (name := saved_index(table)) is not None and roles.all_differ(saved := table.texts(name)):
        return saved, True
    return table.index, table.index is not None


def saved_index(table: Table) -> str | None:
    """The column with no name in which a row index was saved."""
    first = table.index_column or next(iter(table.names), "?")
    return first if is_saved_index(first) else None


def find_label_columns(table: Table, names: list[str], options: ReadOptions) -> list[str]:
    """By the options, the format and the columns' names, the likeliest first."""
    found = [name for name in names if name in options.label_columns]
    names = [name for name in names if name not in options.column_roles]
    found += [name for name in names if table.roles.get(name) == Role.LABELS]
    found += [name for name in names if name not in table.roles and roles.names_labels(name)]
    found += [name for name in names if options.tags and name.casefold() in ("tags", "tag")]
    found += [name for name in names if table.roles.get(name) == Role.CLASSES]
    has_x = "x" in map(str.casefold, names)
    found += [
        name
        for name in filter(roles.may_name_labels, names)
        if name not in table.roles
        and not roles.has_fractions(cells := table.texts(name))
        # Beside x, y is a coordinate, unless it has only a few values and x has not.
        and not (has_x and name.casefold() == "y" and (found or _is_coordinate(table, cells)))
    ]
    return list(dict.fromkeys(found))


def _is_coordinate(table: Table, cells: list[str]) -> bool:
    across = table.texts(next(name for name in table.names if name.casefold() == "x"))
    is_numeric = all(looks_numeric(cell) for cell in {*cells, *across} if cell)
    return is_numeric and not (roles.has_fractions(across) and roles.look_like_classes(cells))
