"""Sort named arrays, as an archive holds them, into ids, labels, views and details."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, dense, fingerprint
from jgcviz.datasets import roles
from jgcviz.datasets.cells import cell_texts, listed
from jgcviz.datasets.matrices import names, presence
from jgcviz.datasets.matrices.columns import one_hot_classes, part_of_columns
from jgcviz.datasets.matrices.orientation import Orientation, is_matrix, is_vector, samples_first
from jgcviz.datasets.matrices.splits import joined_splits
from jgcviz.datasets.matrices.views import pictures_of, side_by_side, views_of_arrays
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.errors import InputError
from jgcviz.progress import Progress
from jgcviz.schema import PartReading, Pictures


@dataclass
class _Sorted:
    """A file's variables by role, with the samples first."""

    title: str
    count: int
    notes: list[str]
    matrices: dict[str, Matrix] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)
    present: dict[str, Array] = field(default_factory=dict)
    samples_last: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def part_of_array(source: Source, values: Matrix, options: ReadOptions, progress: Progress) -> Part:
    """A source that is one matrix or one stack of images."""
    name, axis = source.view_name, 0
    earlier = _earlier_reading(options, [name])
    if values.ndim >= 2 and min(values.shape):
        orientation = _orientation(options, earlier, column_major=False)
        if is_matrix(values) or earlier or options.samples_in:
            count = orientation.count({name: values})
            axis = orientation.axes({name: values}, count)[name]
    rows = samples_first(values, axis)
    views, pictures, notes = views_of_arrays(source.title, {name: rows}, {}, options, progress)
    if axis or source.title != name:
        notes.insert(0, _orientation_note(source.title, {name: rows}, [name] if axis else []))
    reading: PartReading = {"shapes": {name: list(rows.shape[1:])}, "samples_last": bool(axis)}
    count = rows.shape[0]
    return Part(source.title, count, views=views, pictures=pictures, notes=notes, reading=reading)


def part_of_variables(
    title: str,
    variables: Mapping[str, Matrix],
    options: ReadOptions,
    progress: Progress,
    *,
    column_major: bool = False,
) -> Part:
    notes: list[str] = []
    earlier = _earlier_reading(options, list(variables))
    orientation = _orientation(options, earlier, column_major=column_major)
    usable = _usable(title, variables, orientation, notes)
    chosen = names.chosen_views(list(usable), options)
    wanted = {name for members in chosen.values() for name in members}
    found = _sort(title, usable, wanted, orientation, notes)
    mask_names = presence.find_masks(found.matrices, wanted | {*orientation.known})
    masks = {name: found.matrices.pop(name) for name in mask_names}
    found.present |= presence.by_masks(title, masks, found.matrices, notes)
    found.present |= presence.by_zeros(
        title, found.matrices, found.present, earlier.get("zero_is_absent"), notes
    )
    shown = _thumbnails(found, {*wanted, *earlier.get("shapes", ())})
    shapes = {name: list(values.shape[1:]) for name, values in found.matrices.items()}
    if not chosen and not earlier:
        _drop_copies(found)
    arrays, present = _chosen_arrays(found, chosen)
    if arrays:
        notes.append(_orientation_note(title, found.matrices, found.samples_last))
    used = wanted or found.matrices
    if skipped := [*found.skipped, *(name for name in found.matrices if name not in used)]:
        notes.append(f"{title}: skipped: {listed(skipped, 20)}. --view chooses the views.")
    views, pictures, remarks = views_of_arrays(title, arrays, present, options, progress)
    part = part_of_columns(title, found.count, found.columns, options, notes + remarks)
    reading: PartReading = {
        "shapes": shapes,
        "samples_last": bool(found.samples_last),
        "zero_is_absent": list(found.present),
        "variables": list(variables),
        "matched": names.matched_patterns([*variables, *usable], options),
    }
    return replace(part, views=views, pictures=shown or pictures, reading=part.reading | reading)


def _thumbnails(found: _Sorted, wanted: set[str]) -> Pictures | None:
    """Beside other views, a stack named thumbnails or previews is only shown."""
    for name, values in found.matrices.items():
        is_for_show = names.leaf(name).casefold() in ("thumbnails", "previews")
        if is_for_show and name not in wanted and len(found.matrices) > 1:
            if (pictures := pictures_of(values)) is not None:
                del found.matrices[name]
                found.notes.append(f"{found.title}: {name!r} is only shown. --view can choose it.")
            return pictures
    return None


def _earlier_reading(options: ReadOptions, variables: list[str]) -> PartReading:
    """How the project read the source that is most like this one."""
    parts = options.like.reading.get("parts", []) if options.like else []
    return max(
        (part for part in parts if "shapes" in part),
        key=lambda part: len({*part["shapes"], *part.get("variables", ())} & {*variables}),
        default=PartReading(),
    )


def _orientation(options: ReadOptions, earlier: PartReading, *, column_major: bool) -> Orientation:
    shapes, last = earlier.get("shapes", {}), earlier.get("samples_last", False)
    return Orientation(options, column_major, shapes, last)


def _usable(
    title: str, variables: Mapping[str, Matrix], orientation: Orientation, notes: list[str]
) -> dict[str, Matrix]:
    options = orientation.options
    usable, empty = {}, []
    for name, values in variables.items():
        if names.is_ignored(name, options) and name not in options.label_columns:
            continue
        known = tuple(orientation.known.get(name, ()))
        if known and values.shape == known:  # a single new sample, saved without its axis
            usable[name] = values.reshape(1, *known)
        elif values.ndim and min(values.shape) and (is_vector(values) or is_matrix(values)):
            usable[name] = values
        else:
            empty.append(name)
    if not usable:
        raise InputError(f"{title} holds no array with samples in it.")
    if empty:
        notes.append(f"{title}: skipped, as not arrays of real numbers: {listed(empty, 20)}.")
    joined = joined_splits(title, usable, orientation, notes)
    return {
        name: values
        for name, values in joined.items()
        if name in options.label_columns or not names.is_ignored(name, options)
    }


def _sort(
    title: str,
    variables: dict[str, Matrix],
    wanted: set[str],
    orientation: Orientation,
    notes: list[str],
) -> _Sorted:
    options = orientation.options
    telling = {n: v for n, v in variables.items() if not wanted or n in wanted or is_vector(v)}
    found = _Sorted(title, orientation.count(telling), notes)
    variables = _with_views_unpacked(found, variables)
    axes = orientation.axes(variables, found.count)
    has_labels = any(names.names_labels(name, options) for name in axes)
    for name, values in variables.items():
        if name not in axes:
            if name in telling:
                _require_dispensable(found, name, variables, name in wanted, options)
            found.skipped.append(name)
            continue
        rows = samples_first(values, axes[name])
        is_view = name in wanted or name in orientation.known
        is_label = not is_view and names.names_labels(name, options)
        may_be_label = not (is_view or has_labels) and _stands_beside_views(name, variables)
        if rows.shape[1:] in ((), (1,)) and not (is_view or _is_feature(name, variables, options)):
            found.columns[name] = cell_texts(dense(rows).ravel())
        elif (is_label or may_be_label) and (classes := one_hot_classes(rows)):
            found.columns[name] = classes
            notes.append(f"{title}: {name!r} has a column a class; they are numbered from 0.")
        elif is_label and _would_leak(name, rows):
            notes.append(f"{title}: {name!r} is skipped, as it is not one class a sample.")
        else:
            found.matrices[name] = rows
            found.samples_last += [name] if axes[name] else []
    return found


def _with_views_unpacked(found: _Sorted, variables: dict[str, Matrix]) -> dict[str, Matrix]:
    """Spread out views that come with lists of their samples, and split arrays of views."""
    unpacked = dict(variables)
    for lists in presence.index_lists(variables):
        matrices = [name for name, values in variables.items() if is_matrix(values)]
        for name, pair in presence.spread_out(variables, matrices, lists, found.count).items():
            unpacked[name], found.present[name] = pair
        cell = names.family(lists[0])
        found.notes.append(f"{found.title}: {cell!r} holds positions of samples, not features.")
        unpacked = {name: values for name, values in unpacked.items() if name not in lists}
    for name, values in variables.items():
        if values.ndim == 3 and values.shape[1] == found.count not in values.shape[::2]:
            blocks = np.moveaxis(unpacked.pop(name), 0 if len(values) < values.shape[2] else 2, 0)
            unpacked |= {f"{name}{{{number}}}": block for number, block in enumerate(blocks, 1)}
    return unpacked


def _is_feature(name: str, variables: Mapping[str, Matrix], options: ReadOptions) -> bool:
    """Whether a matrix with one column holds measurements."""
    values = variables[name]
    if values.ndim == 1 or values.dtype.kind not in "biuf" or name == options.id_column:
        return False
    if names.names_labels(name, options) or roles.names_ids(names.leaf(name)):
        return False
    return _is_among_matrices(name, variables) or roles.has_fractions(
        cell_texts(dense(values).ravel())
    )


def _is_among_matrices(name: str, variables: Mapping[str, Matrix]) -> bool:
    cell = (values for n, values in variables.items() if names.family(n) == names.family(name))
    return sum(map(is_matrix, cell)) > is_matrix(variables[name])


def _stands_beside_views(name: str, variables: Mapping[str, Matrix]) -> bool:
    others = [names.series(n) for n, values in variables.items() if n != name and is_matrix(values)]
    return bool(others) and names.series(name) not in others


def _would_leak(name: str, rows: Matrix) -> bool:
    """Whether a matrix holds labels or class scores. Y beside X may be just a second view."""
    if names.leaf(name).casefold() != "y":
        return True
    return bool(rows.ndim == 2 and not sparse.issparse(rows) and np.isin(rows, (-1, 0, 1)).all())


def _require_dispensable(
    found: _Sorted, name: str, variables: Mapping[str, Matrix], wanted: bool, options: ReadOptions
) -> None:
    """A view or labels of the wrong length are a mistake. Centres or class names are not."""
    values = variables[name]
    if is_vector(values):
        repeats = len(np.unique(dense(values))) < max(values.shape)
        matters = repeats and names.names_labels(name, options)
    else:
        nearly = any(found.count / 2 <= size <= found.count * 2 for size in values.shape)
        matters = nearly or _is_among_matrices(name, variables)
    if matters or wanted or name in (*options.label_columns, options.id_column):
        raise InputError(
            f"{found.title}: {name!r} has the shape {values.shape}, but the other arrays have "
            f"{found.count:,} samples. Leave it out with --ignore, or try --samples-in."
        )


def _drop_copies(found: _Sorted) -> None:
    """A file may hold its views twice: in a cell, and loose. Duplicates within a cell are kept."""
    first: dict[str, str] = {}
    shapes = [values.shape for values in found.matrices.values()]
    for name, values in list(found.matrices.items()):
        if shapes.count(values.shape) > 1:
            content = values.tocsr() if sparse.issparse(values) else np.ascontiguousarray(values)
            twin = first.setdefault(fingerprint(content.astype(float)), name)
            if names.series(twin) != names.series(name) or ("{" in twin) != ("{" in name):
                del found.matrices[name]
                found.notes.append(
                    f"{found.title}: {name!r} is a copy of {twin!r}, and is skipped."
                )


def _chosen_arrays(
    found: _Sorted, chosen: Mapping[str, list[str]]
) -> tuple[dict[str, Matrix], dict[str, Array]]:
    arrays, present = {}, {}
    for view, members in (chosen or {name: [name] for name in found.matrices}).items():
        if members := [name for name in members if name in found.matrices]:
            arrays[view] = side_by_side([found.matrices[name] for name in members])
            if all(name in found.present for name in members):
                present[view] = np.any([found.present[name] for name in members], axis=0)
    return arrays, present


def _orientation_note(title: str, matrices: Mapping[str, Matrix], last: list[str]) -> str:
    last = [name for name in last if name in matrices]
    has_stack = any(values.ndim > 2 for values in matrices.values())
    rows, columns = ("along the first axis", "along the last axis")
    if not has_stack:
        rows, columns = "in rows", "in columns"
    where = columns if last else rows
    if 0 < len(last) < len(matrices):
        where = f"{columns} in {listed(last)}, and otherwise {rows}"
    return f"{title}: the samples are {where}. --samples-in overrides that."
