"""Settle which column gives the labels and which the ground truth."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from jgcviz.datasets.cells import listed, strings_of
from jgcviz.datasets.class_names import class_names, spelling_notes, without_decimals
from jgcviz.datasets.given_labels import place_given, require_same_texts
from jgcviz.datasets.joining import Placed
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.roles import names_truth
from jgcviz.datasets.tag_cells import require_one_class, tag_texts
from jgcviz.datasets.tag_columns import require_names
from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.tags import BAR, names_in

_ROLES = {"truth": "the ground truth, hidden from the model", "labels": "the labels to start from"}


@dataclass
class Settled:
    classes: dict[str, list[str | None]] = field(default_factory=dict)  # "labels" and "truth"
    columns: dict[str, str] = field(default_factory=dict)  # the sources' column for each of those
    files: list[Path] = field(default_factory=list)
    unowned: str | None = None  # see `Reading`


def settle_labels(
    ids: Sequence[str], placed: Sequence[Placed], options: ReadOptions, notes: list[str]
) -> Settled:
    settled = Settled()
    known = [name for one in placed for name in (*one.part.label_columns, *one.part.columns)]
    settled.columns = _guessed_columns(ids, placed, options)
    for role, meaning in _ROLES.items():
        given, reason = getattr(options, role), ""
        is_declined = isinstance(given, str) and given.lower() == NONE and given not in known
        if is_declined or (given is None and role not in settled.columns):
            continue
        if given is None:
            other = "labels" if role == "truth" else "truth"
            reason = f" Name it with --{other}, or use --{role} none, to change that."
            if not names_truth(settled.columns[role]):
                reason += " If a model, a rule or a crowd made it, name it with --weak-labels."
                settled.unowned = settled.columns[role] if role == "truth" else settled.unowned
        elif isinstance(given, str) and given in known:
            settled.columns[role] = given
        elif isinstance(given, str) and not _exists(given, options):
            choices = f" The columns are {listed(known, 10)}." if known else ""
            raise InputError(f"{role}: there is no column or file named {given!r}.{choices}")
        if (name := settled.columns.get(role)) is not None:
            title, holders = f"The column {name!r}", _holders(placed, name)
        else:
            holders = [place_given(role, ids, options, notes)]
            for one in [one for one in placed if one.part.texts][:1]:
                require_same_texts(holders[0], one.cells(one.part.texts or ()))
            (name,) = holders[0].part.label_columns
            title = f"The column {name!r} of {holders[0].part.title}"
            if isinstance(given, str | PathLike):
                settled.files.append(options.allowed(Path(given)))
        earlier = {*settled.classes.get("truth", ()), *options.classes}
        cells = _merged(ids, holders, name)
        classes = _classes(cells, holders, title, notes, earlier, options)
        if not options.tags and not holders[0].part.exact_labels:
            require_one_class(classes, title, options)
        if options.tags and not {"0", "1"} & {*options.classes}:
            require_names(cells, title, role)
        if options.tags and role in settled.columns and "" in cells:
            if role == "truth":
                classes = [one if cell else BAR for one, cell in zip(classes, cells, strict=True)]
            sense = "no tag" if role == "truth" else "no answer yet. [] says that none applies"
            notes.append(f"{title}: an empty cell means {sense}.")
        settled.classes[role] = classes
        filled = sum(cell is not None for cell in classes)
        notes.append(f"{title} gives {meaning}: {filled:,} of {len(ids):,} samples.{reason}")
    if options.like is None:  # a batch's names are yet to be matched with the project's
        said = [name for column in settled.classes.values() for name in column if name]
        notes += spelling_notes(names_in(said) if options.tags else said)
    return settled


def _guessed_columns(
    ids: Sequence[str], placed: Sequence[Placed], options: ReadOptions
) -> dict[str, str]:
    """Unless the user says otherwise, a partly filled column is labels and a full one is truth."""
    if options.labels is not None and options.truth is not None:
        return {}
    names = [name for one in placed for name in one.part.label_columns]
    like = options.like if options.like is not None else Dataset([], [])
    # A column has the role that it has in the project, however full it is.
    guessed: dict[str, str] = {
        role: name
        for name, role in like.roles.items()
        if role in _ROLES and getattr(options, role) is None and _holders(placed, name)
        if name not in (*options.label_columns, *options.column_roles)
    }
    for name in sorted(dict.fromkeys(names), key=lambda name: not names_truth(name)):
        if name in (*options.label_columns, *guessed.values()):
            continue
        holders = _holders(placed, name)
        if name in like.columns and any(strings_of(like.columns[name]).to_pylist()):
            continue  # the project has done without it
        was_empty = name in like.columns and not names_truth(name)
        if was_empty or any(name in one.part.starting for one in holders):
            role = "labels"
        else:
            title, cells = f"The column {name!r}", _merged(ids, holders, name)
            classes = _classes(cells, holders, title, [], options.classes, options)
            if not any(classes):
                continue
            role = "truth" if names_truth(name) or _is_full(classes, holders) else "labels"
        if getattr(options, role) is None:
            guessed.setdefault(role, name)
    return guessed


def _is_full(classes: Sequence[str | None], holders: Sequence[Placed]) -> bool:
    """A view's file is not expected to label the samples that it lacks."""
    return all(
        name is not None
        or all(
            (one.part.views and one.rows[row] < 0) or one.rows[row] in one.part.empty
            for one in holders
        )
        for row, name in enumerate(classes)
    )


def _holders(placed: Sequence[Placed], name: str) -> list[Placed]:
    holders = [one for one in placed if name in one.part.label_columns or name in one.part.columns]
    return [one for one in holders if one.part.exact_labels] or holders


def _classes(
    cells: list[str],
    holders: Sequence[Placed],
    title: str,
    notes: list[str],
    known: Collection[str | None],
    options: ReadOptions,
) -> list[str | None]:
    if options.tags:
        return tag_texts(cells, title, notes, options)
    is_exact = holders[0].part.exact_labels
    names = (
        [cell or None for cell in cells] if is_exact else class_names(cells, title, notes, known)
    )
    return [None if one in options.unlabeled else one for one in names]


def _merged(ids: Sequence[str], holders: Sequence[Placed], name: str) -> list[str]:
    """The copies of a column fill each other's gaps, and must agree where both are filled."""
    merged, origins = [""] * len(ids), [""] * len(ids)
    for one in holders:
        own = one.part.label_columns.get(name) or strings_of(one.part.columns[name]).to_pylist()
        cells = one.cells(own)
        for row, cell in enumerate(map(str.strip, cells)):
            if not merged[row]:
                merged[row], origins[row] = cell, one.part.title
            elif cell and without_decimals(cell) != without_decimals(merged[row]):
                raise InputError(
                    f"The column {name!r} gives the sample {ids[row]!r} the class "
                    f"{merged[row]!r} in {origins[row]} but {cell!r} in {one.part.title}."
                )
    return merged


def _exists(name: str, options: ReadOptions) -> bool:
    try:
        return bool(name) and options.allowed(Path(name)).exists()
    except OSError:  # too long for a path, or in a folder that cannot be entered
        return False
