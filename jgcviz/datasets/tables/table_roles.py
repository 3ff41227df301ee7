"""Sort a table's columns into ids, labels, features and those that are only shown."""

from collections.abc import Collection
from dataclasses import replace
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.datasets import roles
from jgcviz.datasets.cells import listed
from jgcviz.datasets.joining import Placed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.datasets.tables import identity
from jgcviz.datasets.tables.annotations import label_cells
from jgcviz.datasets.tables.plan import Plan, earlier_plan
from jgcviz.datasets.tables.planning import guess_plan, guessed_classes, matching
from jgcviz.datasets.tables.table import SURVEYED_ROWS, Table
from jgcviz.datasets.tables.table_views import make_views
from jgcviz.datasets.tag_cells import several_labels
from jgcviz.errors import InputError
from jgcviz.progress import Progress, silent
from jgcviz.schema import Role
from jgcviz.typed_columns import is_text, typed
from jgcviz.written import texts_of

MOST_KEPT_FEATURES: Final = 1000  # columns; beyond, they are kept only as a view
_MOST_KEPT_BYTES: Final = 2**28  # of one column of vectors or of binary data
_NOT_A_CODE: Final = r"(?i)^[^tf]*[^0-9+tf][^tf]*$"  # a mark or a gap, which 007 and true lack


def part_of_table(
    table: Table, view_name: str, options: ReadOptions, progress: Progress = silent
) -> Part:
    if not len(table):
        raise InputError(f"{table.title} has no samples.")
    # Features beside a column that says "human" or "model" are data, not an export.
    others = [name for name in table.names if not name.startswith(identity.PER_CLASS)]
    if identity.is_export(table) and (len(others) == 3 or {"confidence", "margin"} & {*others}):
        return part_of_export(table, options)
    table = replace(table, usual_decimal=options.habits.get("decimal"))
    options.watch(table, {})
    plan = earlier_plan(table, view_name, options)
    named = {*options.patterns_of_views, *options.text_columns} & table.columns.keys()
    taken = {*named, *(plan.needed if plan else ())} - {plan and plan.images}
    table, id_column, ids, from_index = identified(table, options, taken)
    indexes = [
        n for n in filter(identity.is_saved_index, table.names) if n != id_column and n not in taken
    ]
    rest = [name for name in table.names if name != id_column and name not in indexes]
    free = [name for name in rest if name not in taken or name in options.label_columns]
    labels = identity.find_label_columns(table, free, options) or _guessed_labels(
        table, free, options
    )
    found: dict[str, str] = dict.fromkeys(table.names, Role.SHOWN) | dict.fromkeys(
        labels, Role.CLASSES
    )
    found |= dict.fromkeys([id_column] if id_column else indexes[:1], Role.ID)
    options.watch(table, found)
    rest = [name for name in rest if name not in labels]
    plan = plan or guess_plan(table, rest, view_name, options)
    found |= {name: Role.FEATURE for group in plan.groups.values() for name in group}
    found |= dict.fromkeys(plan.texts, Role.TEXT)
    found |= {plan.images: Role.PICTURE} if plan.images else {}
    options.watch(table, found)
    ignored = set(matching(table.names, options.ignore)) - set(options.label_columns)
    classes = {
        name: label_cells(table, name, ids, options) for name in labels if name not in ignored
    }
    made = make_views(table, plan, options, progress)
    unused = [
        n
        for n in rest
        if found[n] == Role.SHOWN and n not in {*ignored, *options.column_roles, *table.roles}
    ]
    too_large = _too_large_to_keep(table, found)
    patterns = [*options.patterns_of_views, *options.ignore]
    part = Part(
        table.title,
        len(table),
        ids,
        ids_from_index=from_index,
        views=made.views,
        label_columns=classes,
        starting=[name for name in classes if table.roles.get(name) == Role.LABELS],
        columns=_own_columns(table, found, plan)
        | {name: pa.array(cells, pa.string()) for name, cells in classes.items()},
        roles=found,
        written=table.as_written(too_large),
        marks=made.marks,
        empty=table.empty,
        pictures=made.pictures,
        texts=made.texts,
        waiting=made.waiting,
        awaits_encoders=made.awaits_encoders,
        notes=[*table.notes, *_notes(table, id_column, indexes, unused, too_large), *made.notes],
        reading={
            "id_column": id_column,
            "text_column": plan.texts[-1] if plan.texts else None,
            "image_column": plan.images,
            "sheet": table.sheet,
            "matched": [pattern for pattern in patterns if matching(table.names, [pattern])],
            "columns": [name for name in options.column_roles if name in table.columns],
            "plan": plan.stored(),
            "habits": {
                "encoding": options.encoding,
                "decimal": table.numbers.mark,
                "sheet": table.sheet,
                "skipped": table.skipped,
                "places": [] if table.has_header else [*table.places],
            },
        },
    )
    if (
        table.roles.get(plan.images or "") == Role.FILE
        and part.pictures
        and part.pictures.offsets is not None
    ):
        # Unreadable files are dropped. One that fails later, in the background, stays empty.
        read = np.flatnonzero(np.diff(part.pictures.offsets))
        return Placed(part, np.union1d(read, made.waiting).astype(int)).as_part()
    return part


def identified(
    table: Table, options: ReadOptions, taken: Collection[str | None] = ()
) -> tuple[Table, str | None, list[str] | None, bool]:
    """Empty rows stay where there are no ids, so that an export lines up with the source."""
    filled = table.without(table.empty)
    id_column = identity.find_id_column(filled, options, taken)
    ids, from_index = identity.table_ids(filled, id_column, options)
    return table if ids is None else filled, id_column, ids, from_index


def _guessed_labels(table: Table, names: list[str], options: ReadOptions) -> list[str]:
    """The one column of categories or, with no header, a last one of few whole numbers."""
    names = [name for name in names if name not in {*options.column_roles, *table.roles}]
    names = [
        name
        for name in names
        if not matching([name], [*options.ignore, *options.patterns_of_views])
    ]
    for name in filter(roles.hints_at_labels, names):
        table.notes.append(f"{table.title}: if {name!r} holds labels, name it with --labels.")
    guess = guessed_classes({name: table.texts(name) for name in names if table.words(name, 1)})
    if not table.has_header and names[1:] and names[-1] == table.names[-1]:
        measured = [
            roles.has_fractions(table.texts(name, SURVEYED_ROWS)) for name in names[:-1][:100]
        ]
        if np.mean(measured) > 0.5 and roles.look_like_classes(table.texts(names[-1])):
            guess = names[-1]
    if guess is None or options.like or None not in (options.labels, options.truth):
        return []
    if options.guesses_classes:
        table.notes.append(
            f"{table.title}: no column is named like labels, so {guess!r} is a guess."
        )
        return [guess]
    table.notes.append(
        f"{table.title}: if {guess!r} holds the classes, name it with --labels or --truth. "
        "If a model made it, use --weak-labels."
    )
    return []


def _too_large_to_keep(table: Table, found: dict[str, str]) -> dict[str, None]:
    if len(table.names) > MOST_KEPT_FEATURES:
        return dict.fromkeys(name for name in table.names if found[name] == Role.FEATURE)
    own = (table.written or table.columns).items()
    return {
        name: None for name, cells in own if cells.nbytes > _MOST_KEPT_BYTES and not is_text(cells)
    }


def _own_columns(table: Table, found: dict[str, str], plan: Plan) -> dict[str, pa.Array]:
    """The user's columns with the types that filters need."""
    is_wide = len(table.names) > MOST_KEPT_FEATURES
    columns = {}
    for name, column in table.columns.items():
        if name in plan.vectors or (is_wide and found[name] == Role.FEATURE):
            continue
        if isinstance(column.type, pa.ExtensionType):
            column = pa.array(texts_of(column), pa.large_string())
        if pa.types.is_nested(column.type) or (table.apostrophes and table.words(name, 1)):
            column = pa.array(table.texts(name), pa.large_string())
        if found[name] in (Role.FEATURE, Role.SHOWN) and not (
            table.numbers.points_group and "." in "".join(table.texts(name, SURVEYED_ROWS))
        ):
            column = typed(column)
        is_measure = found[name] == Role.FEATURE and name not in {*plan.categories, *plan.dates}
        if (
            is_measure
            and is_text(column)
            and pc.any(pc.match_substring_regex(column, _NOT_A_CODE)).as_py()
        ):
            column = pa.array(table.numbers.required(name), from_pandas=True)
        columns[name] = column
    return columns


def _notes(
    table: Table,
    id_column: str | None,
    indexes: list[str],
    unused: list[str],
    too_large: Collection[str],
) -> list[str]:
    notes = []
    if too_large:
        notes.append(f"too large to keep, and so not in an export: {listed(too_large)}")
    if id_column is not None and id_column not in table.roles:
        notes.append(f"the ids are the column {id_column!r} (--id-column)")
    if indexes:
        notes.append("a column with no name, such as a row index, is no feature")
    if unused:
        notes.append(f"shown but not used as features: {listed(unused, 20)} (--role)")
    return [f"{table.title}: {note}." for note in notes]


def part_of_export(table: Table, options: ReadOptions) -> Part:
    """Only what a person labeled: a prediction never becomes a label, nor a score a feature."""
    table = table.without(table.empty)
    cells = zip(table.texts("label"), table.texts("source"), strict=True)
    human = [label if source == "human" else "" for label, source in cells]
    if of_tags := identity.ANSWERED in table.columns:
        if not options.tags:
            raise several_labels(f"{table.title} is an export of tags.", options)
        is_human = [source == "human" for source in table.texts("source")]
        human = identity.answers_in_export(table, "label", "source", identity.ANSWERED, is_human)
    note = identity.export_note(table, of_tags)
    part = Part(table.title, len(human), table.texts("id"), notes=[*table.notes, note])
    return replace(
        part, label_columns={"label": human}, starting=["label"], exact_labels=not of_tags
    )
