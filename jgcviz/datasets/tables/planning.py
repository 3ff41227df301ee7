"""Guess which columns make which views."""

import os
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Final

import numpy as np

from jgcviz.datasets import roles
from jgcviz.datasets.cells import listed
from jgcviz.datasets.files import File
from jgcviz.datasets.listing import is_image
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables import encoding, text_columns
from jgcviz.datasets.tables.plan import Plan
from jgcviz.datasets.tables.table import SURVEYED_ROWS, Table
from jgcviz.datasets.tables.vectors import holds_vectors
from jgcviz.errors import Code, InputError
from jgcviz.schema import Role
from jgcviz.typed_columns import is_text

_MOST_DIGITS: Final = 15  # of a measurement
FEW_COLUMNS: Final = 5  # fewer columns than this are taken for metadata, not features
_MOST_SIDE_NUMBERS: Final = 100  # more columns of numbers are an embedding


def matching(names: list[str], patterns: list[str] | tuple[str, ...]) -> list[str]:
    return [
        name for name in names if any(name == one or fnmatchcase(name, one) for one in patterns)
    ]


def guess_plan(table: Table, names: list[str], view_name: str, options: ReadOptions) -> Plan:
    """``names`` are the columns that hold neither the ids nor labels."""
    asked_for = {*options.text_columns, options.image_column, *options.patterns_of_views}
    chosen = {
        name: role for name, role in table.roles.items() if name not in asked_for
    } | options.column_roles
    ignored = {
        *matching(names, options.ignore),
        *(n for n, role in chosen.items() if role == Role.SHOWN),
    }
    forced = {name for name, role in chosen.items() if role == Role.FEATURE}
    named = text_columns.in_reading_order(table, options.text_columns)
    settled = [name for name in names if chosen.get(name) == Role.TEXT]
    plan = Plan(
        texts=named or [name for name in settled if name not in ignored] or settled,
        images=options.image_column if options.image_column in table.columns else None,
        all_scripts=True,
    )
    usable = [
        name for name in names if name not in ignored and name not in (*plan.texts, plan.images)
    ]
    worded = [name for name in usable if name not in table.numbers.plain]
    plan.vectors = [name for name in worded if holds_vectors(table, name)]
    if plan.images is None:
        free = (n for n in table.names if n not in table.numbers.plain and n not in plan.texts)
        shown = [
            *table.pictures,
            *(name for name in free if name not in forced and name not in ignored),
        ]
        plan.images = next((name for name in shown if holds_image_paths(table, name)), None)
    worded = [name for name in worded if name not in {*plan.vectors, *forced, plan.images}]
    if not options.text_columns and not plan.texts:
        plan.texts = text_columns.guessed_texts(table, worded)
    asked = _asked_groups(usable, plan, options)
    if asked:
        wanted = [name for name in plan.texts if any(name in group for group in asked.values())]
        plan.texts, plan.text_views = wanted or plan.texts, bool(wanted or named)
        groups = {view: [n for n in group if n not in wanted] for view, group in asked.items()}
        plan.groups = {view: group for view, group in groups.items() if group}
        _plan_encodings(table, [name for group in plan.groups.values() for name in group], plan)
    else:
        apart = {*plan.texts, plan.images, *plan.vectors}
        _plan_default_groups(
            table, [name for name in usable if name not in apart], forced, view_name, plan
        )
        if not (plan.groups or plan.texts or plan.images):  # short texts, then
            fewest = text_columns.FEWEST_SHORT_WORDS if len(table.names) > 1 else 1
            plan.texts = [*filter(None, [text_columns.likeliest_text(table, worded, fewest)])]
        plan.text_views = bool(plan.texts)
    plan.text_views = plan.text_views and not _only_shown(plan.texts, ignored)
    is_asked = plan.images in table.pictures or (
        bool(options.descriptors) and not options.image_shape
    )
    is_alone = not plan.text_views and set(plan.groups) <= {plan.side}
    plan.image_views = plan.images not in {None, *ignored} and (is_alone or is_asked)
    return plan


def _only_shown(texts: list[str], ignored: set[str]) -> bool:
    """The columns make one text, so it cannot give views in part."""
    shown = [name for name in texts if name in ignored]
    if 0 < len(shown) < len(texts):
        raise InputError(
            f"--ignore: {listed(shown)} is named as a part of the text. "
            "To only show it, leave it out of --text-column."
        )
    return bool(shown)


def guessed_classes(columns: dict[str, list[str]]) -> str | None:
    """The one column of categories, if there is just one."""
    guesses = [
        name
        for name, cells in columns.items()
        if roles.look_like_classes(cells)
        and not (roles.may_name_ids(name) or encoding.look_like_dates(cells))
    ]
    return guesses[0] if len(guesses) == 1 else None


def _asked_groups(names: list[str], plan: Plan, options: ReadOptions) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for view, patterns in options.view_patterns:
        found = matching(names, patterns)
        if not view:
            groups |= {name: [name] for name in found if name in plan.vectors}
            found = [name for name in found if name not in plan.vectors]
        if found:
            view = view or ",".join(patterns).strip("*?_ ") or "features"
            groups[view] = list(dict.fromkeys(groups.get(view, []) + found))
    return groups


def _plan_default_groups(
    table: Table, names: list[str], forced: set[str], view_name: str, plan: Plan
) -> None:
    """Numbers, categories and dates make one view."""
    names = [name for name in names if name in forced or not _identifies(table, name)]
    numbers = {name for name in names if _holds_numbers(table, name)}
    written = {name: table.texts(name) for name in names if name not in numbers}
    for name, cells in written.items():
        if encoding.look_like_dates(cells):
            with suppress(InputError):  # dates that read two ways are only shown
                plan.cycles[name] = encoding.cycles_in(encoding.days(table, name, plan.spellings))
                plan.dates.append(name)
        elif categories := encoding.common_categories(cells):
            plan.categories[name] = categories
    _plan_encodings(
        table,
        [n for n in written if n in forced and n not in {*plan.dates, *plan.categories}],
        plan,
    )
    known = {*numbers, *plan.dates, *plan.categories}
    if features := [name for name in names if name in known]:
        name = f"{view_name} columns" if view_name in plan.vectors else view_name
        plan.groups[name] = features
        is_beside = plan.texts or plan.images or plan.vectors
        annotates = not numbers and len(features) < FEW_COLUMNS
        if annotates or (is_beside and len(numbers) <= _MOST_SIDE_NUMBERS):
            plan.side = name
    plan.groups |= {name: [name] for name in plan.vectors}


def _plan_encodings(table: Table, names: list[str], plan: Plan) -> None:
    for name in dict.fromkeys(names):
        if name in plan.vectors or table.numbers.of(name) is not None:
            continue
        if encoding.look_like_dates(cells := table.texts(name)):
            plan.dates.append(name)
        elif len(categories := encoding.categories_of(cells)) <= encoding.MOST_CATEGORIES:
            plan.categories[name] = categories
        else:
            raise InputError(
                f"The column {name!r} of {table.title} has {len(categories):,} different "
                f"values, such as {listed(categories[:2])}, and categories may have "
                f"{encoding.MOST_CATEGORIES}. Name it with --text-column or --ignore.",
                code=Code.UNUSABLE_COLUMN,
                subject=name,
            )


def _identifies(table: Table, name: str) -> bool:
    top = table.texts(name, 5) if is_text(table.columns[name]) else []
    if top and all(cell.isdecimal() and len(cell) > _MOST_DIGITS for cell in top):
        return True  # such as an account's number
    is_named_so = roles.names_ids(name) or roles.may_name_ids(name)
    return is_named_so and not roles.has_fractions(table.texts(name, SURVEYED_ROWS))


def _holds_numbers(table: Table, name: str) -> bool:
    numbers = table.numbers.of(name)
    return numbers is not None and not np.isnan(numbers).all()


def holds_image_paths(table: Table, name: str) -> bool:
    """Names of images are only ids unless some of the files are there."""
    cells = [cell for cell in table.words(name, 100) if cell.strip()]
    paths = [table.path_of(cell) for cell in cells if is_image(cell.strip())]
    return name in table.pictures or (
        2 * len(paths) > len(cells) and any(map(os.path.isfile, paths))
    )


def picture_files(table: Table, name: str, options: ReadOptions) -> list[File | None]:
    if name in table.pictures:
        return table.pictures[name]
    return [
        File.at(options.allowed(table.path_of(cell))) if cell.strip() else None
        for cell in table.texts(name)
    ]
