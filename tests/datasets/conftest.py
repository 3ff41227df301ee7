import pytest

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset


@pytest.fixture
def read():
    return lambda sources, **options: read_dataset(sources, ReadOptions.of(**options))


@pytest.fixture
def write(tmp_path):
    """Write lines to a file and return its path."""

    def write(name, *lines):
        (tmp_path / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
        return tmp_path / name

    return write
