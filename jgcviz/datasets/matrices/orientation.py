"""Find the axis of each array that counts the samples."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from jgcviz.arrays import Matrix, dense
from jgcviz.datasets import roles
from jgcviz.datasets.matrices.names import leaf, names_labels
from jgcviz.datasets.options import ReadOptions

CHANNELS: Final = (1, 3, 4)


def is_vector(values: Matrix) -> bool:
    return bool(values.ndim == 1 or (values.ndim == 2 and 1 in values.shape))


def is_matrix(values: Matrix) -> bool:
    """Numbers with several features for each of several samples; also a stack of images."""
    return bool(values.ndim >= 2 and not is_vector(values) and values.dtype.kind in "biuf")


@dataclass(frozen=True)
class Orientation:
    options: ReadOptions
    column_major: bool = False  # MATLAB's habit is to put the samples last
    known: Mapping[str, list[int]] = field(default_factory=dict)  # a project's shapes of a sample
    known_last: bool = False  # whether that project's file had its samples last

    def count(self, variables: Mapping[str, Matrix]) -> int:
        """The length that the labels, or else most arrays, share."""
        for name, values in variables.items():
            if (axis := self._known_axis(name, values)) is not None:
                return int(values.shape[axis])
        matrices = [values for values in variables.values() if is_matrix(values)]
        vectors = {name: values for name, values in variables.items() if is_vector(values)}
        lengths = Counter(max(values.shape) for values in vectors.values())
        if not matrices:
            return int(max(lengths, key=lambda size: (size > 1, lengths[size], size)))
        if self.options.samples_in:
            axis = 0 if self.options.samples_in == "rows" else -1
            return int(Counter(values.shape[axis] for values in matrices).most_common(1)[0][0])
        shared = Counter(size for values in matrices for size in set(_sizes(values)))
        usual = Counter(values.shape[self._usual_axis(values)] for values in matrices)
        of_labels = self._label_counts(vectors)
        for size in of_labels:
            # Views may hold only the samples that have them, beside a list of which those are.
            if size not in shared and len(matrices) > 1 and all(lengths[n] for n in usual):
                return size
        plausible = [
            size
            for size in shared
            # Arrays that share only a small width are more often mismatched than transposed.
            if usual[size]
            or of_labels[size]
            or lengths[size]
            or self.column_major
            or size > min(usual)
        ]
        return int(max(plausible, key=lambda n: (of_labels[n], shared[n], lengths[n], usual[n], n)))

    def axes(self, arrays: Mapping[str, Matrix], count: int) -> dict[str, int]:
        """0, or -1 for samples last. An array with no axis of that length is left out."""
        ends = {
            name: [axis for axis in (0, -1) if values.shape[axis] == count]
            for name, values in arrays.items()
        }
        votes = Counter(
            found[0]
            for name, found in ends.items()
            if len(found) == 1 and is_matrix(arrays[name]) and not names_labels(name, self.options)
        )
        square = -1 if votes[-1] > votes[0] or (self.known_last and not votes) else 0
        if self.options.samples_in:
            square = 0 if self.options.samples_in == "rows" else -1
        return {name: square if found[1:] else found[0] for name, found in ends.items() if found}

    def _known_axis(self, name: str, values: Matrix) -> int | None:
        for axis in (-1, 0) if self.known_last else (0, -1):
            rest = values.shape[:-1] if axis else values.shape[1:]
            if list(rest) == self.known.get(name):
                return axis
        return None

    def _label_counts(self, vectors: Mapping[str, Matrix]) -> Counter[int]:
        """Lengths of labels and ids. Labels repeat, unlike a list of the classes' names."""
        of_labels: Counter[int] = Counter()
        for name, values in vectors.items():
            if names_labels(name, self.options) or roles.names_ids(leaf(name)):
                size = max(values.shape)
                of_labels[size] += 3 if len(np.unique(dense(values))) < size else 1
        for given in (self.options.labels, self.options.truth):
            if isinstance(given, list | tuple | np.ndarray):
                of_labels[len(given)] += 3
        del of_labels[1]
        return of_labels

    def _usual_axis(self, values: Matrix) -> int:
        shape = values.shape
        if len(shape) == 2:
            pixels = _pixel_count(self.options)
            return -1 if shape[0] == pixels != shape[1] else 0
        if len(shape) == 4:
            return -1 if shape[2] in CHANNELS and shape[3] not in CHANNELS else 0
        if shape[1] == shape[2] or shape[2] < 8:
            return 0
        return -1 if shape[0] == shape[1] or self.column_major else 0


def _sizes(values: Matrix) -> tuple[int, ...]:
    return tuple(values.shape) if values.ndim <= 3 else (values.shape[0], values.shape[-1])


def _pixel_count(options: ReadOptions) -> int | None:
    sides = (options.image_shape or "").lower().split("x")
    return int(np.prod([*map(int, sides)])) if all(map(str.isdecimal, sides)) else None


def samples_first(values: Matrix, axis: int) -> Matrix:
    if axis == 0:
        return values
    return values.T if values.ndim == 2 else np.moveaxis(values, -1, 0)
