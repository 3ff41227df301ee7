"""Put training, validation and test arrays end to end."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, dense
from jgcviz.datasets.cells import cell_texts, listed
from jgcviz.datasets.matrices.names import names_labels
from jgcviz.datasets.matrices.orientation import Orientation, is_matrix, is_vector, samples_first
from jgcviz.errors import InputError

# The short forms count only as a word of their own, or straight after X or y.
_SHORT: Final = r"(?:(?<![a-z])|(?<=\b[xy]))(?:{})(?-i:(?![a-z]))"
_SPLITS: Final = {
    "train": re.compile("train(ing)?|" + _SHORT.format("trn?"), re.I),
    "validation": re.compile("validation|" + _SHORT.format("valid|val|va|dev"), re.I),
    "test": re.compile("test(ing)?|" + _SHORT.format("te|tst?|tt"), re.I),
}


def joined_splits(
    title: str, variables: Mapping[str, Matrix], orientation: Orientation, notes: list[str]
) -> dict[str, Matrix]:
    """``X_train`` and ``X_test`` become ``X``, and the variable ``split`` says which was which."""
    pieces: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for split, pattern in _SPLITS.items():
        for name in variables:
            if pattern.search(name) and max(variables[name].shape) > 1:
                stem = re.sub(r"([_.])[_.]+", r"\1", pattern.sub("", name, 1)).strip("_.- ")
                pieces[stem if stem[:1] not in ("", "{") else f"X{stem}"][split] = name
    leading = [
        stem
        for stem, names in pieces.items()
        if stem not in variables
        and (len(names) > 1 or stem in orientation.known)
        and (stem in orientation.known or any(is_matrix(variables[n]) for n in names.values()))
        and not names_labels(stem, orientation.options)
    ]
    if not leading:
        return dict(variables)
    groups = {
        split: {stem: variables[names[split]] for stem, names in pieces.items() if split in names}
        for split in pieces[leading[0]]
    }
    counts = _counts(groups, leading[0], orientation)
    axes = {split: orientation.axes(group, counts[split]) for split, group in groups.items()}
    joined = dict(variables)
    for stem, names in pieces.items():
        own = [split for split in groups if split in names]
        if not own or stem in variables or any(stem not in axes[split] for split in own):
            continue
        rows = {s: samples_first(joined.pop(names[s]), axes[s][stem]) for s in own}
        whole = _end_to_end(rows, counts, f"{title}: {listed(names.values())}")
        is_last = axes[own[0]][stem] == -1 and whole.ndim > 1  # stays so, to be reported
        joined[stem] = _samples_last(whole) if is_last else whole
    joined.setdefault("split", np.repeat(list(counts), list(counts.values())))
    sizes = ", ".join(f"{split} ({count:,})" for split, count in counts.items())
    notes.append(f"{title}: the splits are joined in the order {sizes}. --ignore leaves one out.")
    return joined


def _counts(
    groups: Mapping[str, Mapping[str, Matrix]], leading: str, orientation: Orientation
) -> dict[str, int]:
    """Splits of unequal size differ in just the axis that counts the samples."""
    shapes = {split: group[leading].shape for split, group in groups.items()}
    for axis, rest in ((0, slice(1, None)), (-1, slice(-1))):
        if len({*shapes.values()}) > 1 and len({shape[rest] for shape in shapes.values()}) == 1:
            return {split: shape[axis] for split, shape in shapes.items()}
    if len({*shapes.values()}) == 1:
        return dict.fromkeys(groups, orientation.count(next(iter(groups.values()))))
    return {split: orientation.count(group) for split, group in groups.items()}


def _end_to_end(rows: Mapping[str, Matrix], counts: Mapping[str, int], subject: str) -> Matrix:
    first = next(iter(rows.values()))
    if all(is_vector(values) and values.shape[1:] in ((), (1,)) for values in rows.values()):
        if len(rows) == len(counts):
            return np.concatenate([dense(values).ravel() for values in rows.values()])
        texts = {split: cell_texts(dense(values).ravel()) for split, values in rows.items()}
        return np.concatenate([texts.get(split, [""] * n) for split, n in counts.items()])
    if len({values.shape[1:] for values in rows.values()}) > 1:
        shapes = " and ".join(str(values.shape[1:]) for values in rows.values())
        raise InputError(f"{subject} cannot be joined: their samples have the shapes {shapes}.")
    if any(map(sparse.issparse, rows.values())):
        blocks = [rows.get(split, (count, first.shape[1])) for split, count in counts.items()]
        return sparse.vstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.concatenate([rows[s] if s in rows else _gap(first, n) for s, n in counts.items()])


def _gap(like: Array, count: int) -> Array:
    return np.full((count, *like.shape[1:]), np.nan, np.float32)


def _samples_last(values: Matrix) -> Matrix:
    return values.T if values.ndim == 2 else np.moveaxis(values, 0, -1)
