"""A file on a disk or in an archive, and its bytes as text."""

import gzip
import hashlib
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Final, cast

import chardet

from jgcviz import limits
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError, UnsureEncodingError

_CHUNK_BYTES: Final = 1 << 22
_MARKED_BYTES: Final = 1 << 17
UNREADABLE: Final = (OSError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
_UNICODE: Final = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ASIAN: Final = ("gb18030", "big5", "cp932", "euc-jp", "cp949", "cp874")
# Rarer encodings would be misdetected on files that are nearly ASCII. --encoding can name them.
IN_FILES: Final = (*_UNICODE, *_ASIAN, "koi8-r", *(f"cp{page}" for page in range(1250, 1257)))
IN_ZIP_NAMES: Final = ("ascii", "utf-8", *_ASIAN, "cp437", "cp850", "cp866")
_AGREEING, _MOST_CHOICES = 3, 8  # of the best guesses; where the first read alike, none is asked
_BEYOND_ASCII: Final = re.compile(rb"(?<![A-Za-z])[A-Za-z]{0,20}[\x80-\xff][0-9@-\xff]*")


@dataclass(frozen=True)
class File:
    name: str  # for messages; in a folder or an archive, its path there
    open: Callable[[], IO[bytes]]
    folder: Path = Path()  # that paths in it start from

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> "File":
        return cls(name or path.name, partial(_open_regular, path), path.absolute().parent)

    def mark(self) -> str:
        """Quickly tells the file from others of its name. Empty if it cannot be read."""
        with suppress(*UNREADABLE), self.open() as content:
            return hashlib.sha256(content.read(_MARKED_BYTES)).hexdigest()[:16]
        return ""


def read_text(file: File, options: ReadOptions, notes: list[str]) -> str:
    return decoded(_checked_bytes(file), file.name, options, notes)


def decoded(
    data: bytes, title: str, options: ReadOptions, notes: list[str], among: Sequence[str] = IN_FILES
) -> str:
    name = options.encoding or _likely_encoding(data, title, options, among)
    try:
        text = data.decode(name)
    except UnicodeError as error:
        cause = f"{name} ({error})" if options.encoding else "text"
        raise InputError(
            f"{title} is not {cause}. Check its ending, or give its --encoding."
        ) from error
    if not options.encoding and not name.lower().startswith(_UNICODE):
        notes.append(f"{title} is not UTF-8, and is read as {name} (--encoding).")
    return text.removeprefix("\ufeff")


def _likely_encoding(data: bytes, title: str, options: ReadOptions, among: Sequence[str]) -> str:
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) + 1, include_encodings=among
    )
    names = [one["encoding"] or "utf-8" for one in guesses]  # none, for one control character
    if names[0].lower().startswith(_UNICODE):
        return names[0]
    is_sure = guesses[0]["confidence"] > chardet.MINIMUM_THRESHOLD
    usual = options.likely_encoding or (None if is_sure else options.habits.get("encoding"))
    if usual and not usual.lower().startswith("utf"):
        return usual
    if is_sure or len({data.decode(name, "replace") for name in names[:_AGREEING]}) == 1:
        return names[0]
    # One choice for each way to read the file, with words that tell them apart.
    names = sorted(names, key=lambda one: not one.endswith("1252"))[:_MOST_CHOICES]
    choices = [*{hash(data.decode(one, "replace")): one for one in reversed(names)}.values()]
    words = dict.fromkeys(one[0][:40] for one in islice(_BEYOND_ASCII.finditer(data), 100_000))
    shown: list[bytes] = []

    def readings(*more: bytes) -> dict[str, str]:
        return {one: b" ".join([*shown, *more]).decode(one, "ignore") for one in choices}

    for _ in range(min(3, len(words))):
        shown.append(max(words, key=lambda word: len({*readings(word).values()})))
        del words[shown[-1]]
    raise UnsureEncodingError(
        title, dict(sorted(readings().items(), key=lambda one: names.index(one[0])))
    )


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
