"""Line new samples' views up with a project's, or say by name what does not fit."""

from collections.abc import Sequence

import numpy as np

from jgcviz.arrays import Array, Matrix
from jgcviz.datasets.cells import listed
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, View
from jgcviz.words import counted


def matched_views(wanted: Sequence[View], new: Dataset) -> tuple[list[Matrix], Array]:
    """The new values in the order of ``wanted``, and which sample has which view."""
    partners = _partners(wanted, new.views)
    places = [next(at for at, v in enumerate(new.views) if v is partner) for partner in partners]
    return list(map(_aligned, wanted, partners)), new.presence()[:, places]


def _partners(wanted: Sequence[View], offered: Sequence[View]) -> list[View]:
    """By name. A view that is named after its file goes by its columns, then by its width."""
    by_name = {view.name: view for view in offered}
    found = {view.name: by_name[view.name] for view in wanted if view.name in by_name}
    spare = [view for view in offered if view.name not in found]
    for fits in _same_columns, _same_width:
        for view in wanted:
            at = next((at for at, other in enumerate(spare) if fits(view, other)), None)
            if view.name not in found and at is not None:
                found[view.name] = spare.pop(at)
    lacking = [view for view in wanted if view.name not in found]
    if len(lacking) == len(spare) == 1:
        found[lacking.pop().name] = spare[0]  # so that the error can say how the two differ
    if lacking:
        raise InputError(
            f"The new data lacks the project's view {_described(lacking)}. "
            f"It has {_described(offered)}."
        )
    return [found[view.name] for view in wanted]


def _same_columns(view: View, other: View) -> bool:
    return bool(view.columns) and set(view.columns or ()) == set(other.columns or ())


def _same_width(view: View, other: View) -> bool:
    return view.features == other.features


def _aligned(view: View, other: View) -> Matrix:
    if view.columns and other.columns and view.columns != other.columns:
        place = {name: at for at, name in enumerate(other.columns)}
        if lacking := [name for name in view.columns if name not in place]:
            names = listed(lacking, 3)
            raise InputError(f"The new data lacks {names} of the view {view.name!r}.")
        return other.values[:, np.array([place[name] for name in view.columns])]
    if view.features != other.features:
        raise InputError(
            f"The view {view.name!r} has {view.features:,} features in the project, "
            f"but {other.name!r} in the new data has {other.features:,}."
        )
    return other.values


def _described(views: Sequence[View]) -> str:
    return ", ".join(f"{view.name!r} ({counted(view.features, 'feature')})" for view in views)
