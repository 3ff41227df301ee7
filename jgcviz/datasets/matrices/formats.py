"""The array formats, by the end of the file's name."""

from typing import Final

from jgcviz.datasets.matrices.mat_file import read_mat
from jgcviz.datasets.matrices.numpy_files import read_npy, read_npz
from jgcviz.datasets.matrices.single_cell import read_single_cell
from jgcviz.datasets.part import Reader

READERS: Final[dict[str, Reader]] = {
    ".h5ad": read_single_cell,
    ".h5mu": read_single_cell,
    ".mat": read_mat,
    ".npy": read_npy,
    ".npz": read_npz,
}
