"""A file on a disk or in an archive, and its bytes as text."""

import gzip
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Final, cast

import chardet

from jgcviz import limits
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError

_CHUNK_BYTES: Final = 1 << 22
_UNICODE: Final = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ASIAN: Final = ("gb18030", "big5", "cp932", "euc-jp", "cp949", "cp874")
# Rarer encodings would be misdetected on files that are nearly ASCII. --encoding can name them.
IN_FILES: Final = (*_UNICODE, *_ASIAN, "koi8-r", *(f"cp{page}" for page in range(1250, 1257)))
IN_ZIP_NAMES: Final = ("ascii", "utf-8", *_ASIAN, "cp437", "cp850", "cp866")


@dataclass(frozen=True)
class File:
    name: str  # for messages; in a folder or an archive, its path there
    open: Callable[[], IO[bytes]]
    folder: Path = Path()  # that paths in it start from

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> "File":
        return cls(name or path.name, partial(_open_regular, path), path.absolute().parent)


def read_text(file: File, options: ReadOptions, notes: list[str]) -> str:
    return decoded(_checked_bytes(file), file.name, options, notes)


def decoded(
    data: bytes, title: str, options: ReadOptions, notes: list[str], among: Sequence[str] = IN_FILES
) -> str:
    name = (
        options.encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=among)["encoding"]
    )
    try:
        text = data.decode(name or "utf-8")  # a control character is enough for chardet to give up
    except UnicodeError as error:
        cause = f"{name} ({error})" if name else "text"
        raise InputError(
            f"{title} is not {cause}. Check its ending, or give its --encoding."
        ) from error
    if name and not options.encoding and not name.lower().startswith(_UNICODE):
        notes.append(f"{title} is not UTF-8, and is read as {name} (--encoding).")
    return text.removeprefix("\ufeff")


def _checked_bytes(file: File) -> bytes:
    """Measured before it is held, so that a refusal needs no memory."""
    with file.open() as raw:
        is_packed = raw.read(2) == b"\x1f\x8b"
        raw.seek(0)
        stream = cast(IO[bytes], gzip.open(raw) if is_packed else raw)  # noqa: SIM115
        lines = length = 0
        try:
            while chunk := stream.read(_CHUNK_BYTES):
                limits.UNPACKED.check(stream.tell(), file.name, so_far=True)
                lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
                limits.LINES.check(lines, file.name, so_far=True)
                end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))
                length = len(chunk) - end - 1 + (length if end < 0 else 0)
                if ".json" not in file.name.lower():  # which is often one line
                    limits.LINE.check(length, f"A line of {file.name}", so_far=True)
            stream.seek(0)
            return stream.read()
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{file.name} is a damaged gzip file: {error}.") from error


def _open_regular(path: Path) -> IO[bytes]:
    if path.exists() and not path.is_file():  # opening a pipe would wait for ever
        raise InputError(f"{path.name} is not a regular file.")
    return path.open("rb")
