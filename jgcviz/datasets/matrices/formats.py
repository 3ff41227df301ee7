"""The array formats, by the end of the file's name."""

from typing import Final

from jgcviz.datasets.matrices.npz_file import read_npz
from jgcviz.datasets.part import Reader

READERS: Final[dict[str, Reader]] = {
    ".npz": read_npz,
}
