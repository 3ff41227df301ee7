"""Check what a file declares before it is allocated or indexed."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scipy import sparse

from jgcviz import limits
from jgcviz.arrays import Matrix
from jgcviz.errors import InputError, JgcvizError


@contextmanager
def decoding(title: str, kind: str) -> Iterator[None]:
    """Around a library's reader, which may fail in any way on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except JgcvizError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise InputError(f"{title} is not a readable {kind}: {cause}.") from error


def check_size(shape: Sequence[int], item_size: int, subject: str) -> None:
    limits.UNPACKED.check(math.prod(map(int, shape)) * item_size, subject)


def checked(values: Matrix, subject: str) -> Matrix:
    """SciPy's routines trust a sparse matrix's indices, and allocate by its shape."""
    if sparse.issparse(values):
        limits.SAMPLES.check(max(values.shape), subject)
        if values.format in ("csr", "csc", "bsr"):
            values.check_format(full_check=True)
    return values
