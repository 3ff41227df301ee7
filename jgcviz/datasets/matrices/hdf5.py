"""Open an HDF5 file that stands alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jgcviz.datasets.matrices.checks import check_size, decoding
from jgcviz.errors import InputError


@contextmanager
def open_hdf5(path: Path, kind: str) -> Iterator[Any]:
    """Failures inside the block are reported as damage to the file."""
    import h5py

    with path.open("rb") as raw, decoding(path.name, kind), h5py.File(raw, "r") as file:
        links: list[tuple[str, Any]] = []
        file.visititems_links(lambda name, link: links.append((name, link)))
        for name, link in links:
            if not isinstance(link, h5py.HardLink | h5py.SoftLink):
                raise _leads_outside(path.name, name)
        for name, link in links:
            if isinstance(link, h5py.HardLink) and isinstance(node := file[name], h5py.Dataset):
                check_dataset(node, path.name)
        yield file


def check_dataset(dataset: Any, title: str) -> None:
    if dataset.external or dataset.is_virtual:
        raise _leads_outside(title, dataset.name)
    check_size(dataset.shape or (), dataset.dtype.itemsize, f"{title}: {dataset.name!r}")


def _leads_outside(title: str, name: str) -> InputError:
    return InputError(
        f"{title}: {name!r} is stored in another file, which is never opened. "
        "Save everything in one file."
    )
