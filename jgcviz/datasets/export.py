"""Write tables of results."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import IO, Final

import pandas as pd

from jgcviz.datasets.cells import protected
from jgcviz.errors import InputError


def write_table(
    frame: pd.DataFrame, target: str | PathLike[str] | IO[bytes], format: str = "csv"
) -> None:
    """Write to a binary stream, which stays open, or to a path, wholly or not at all."""
    if format not in WRITERS:
        raise InputError(f"There is no export format {format!r}. Use {', '.join(WRITERS)}.")
    if isinstance(target, str | PathLike):
        with whole_file(Path(target)) as file:
            WRITERS[format](frame, file)
    else:
        WRITERS[format](frame, target)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the path's name only once all of them are on the disk."""
    final = Path(os.path.realpath(path))  # write through a link, not over it
    draft = final.parent / f".draft-{uuid.uuid4().hex}"
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as file:
                yield file
            return
        with draft.open("xb") as file:
            if final.exists():
                draft.chmod(final.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(final)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _write_csv(frame: pd.DataFrame, stream: IO[bytes]) -> None:
    """UTF-8. Text that a spreadsheet would run gets an apostrophe, which reading removes."""
    safe = frame.rename(columns=_protected_cell)
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = safe[name].map(_protected_cell)
    # With this line end, a cell that holds either of its characters is quoted.
    stream.write(safe.to_csv(index=False, lineterminator="\r\n").encode())


def _protected_cell(cell: object) -> object:
    return protected(cell) if isinstance(cell, str) else cell


WRITERS: Final[dict[str, Callable[[pd.DataFrame, IO[bytes]], None]]] = {"csv": _write_csv}
