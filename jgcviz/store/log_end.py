"""A record of the log's last entry, kept apart from it: what is cut off cannot tell of itself."""

import os
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Final

_FIELDS: Final = struct.Struct("<Q?")


@dataclass(frozen=True)
class End:
    last: int
    is_closed: bool  # else the disk was not waited for, and a power cut may have left an old one


def read_end(path: Path) -> End | None:
    """None if the record is missing or damaged."""
    with suppress(OSError, struct.error):
        stored = path.read_bytes()
        end = End(*_FIELDS.unpack_from(stored))
        return end if stored == _packed(end) else None
    return None


def write_end(path: Path, end: End, *, durably: bool) -> None:
    """In place and in one write, so that a kill leaves the old record or the new one."""
    try:
        path.touch()
        with path.open("r+b", buffering=0) as file:
            file.write(_packed(end))
            if durably:
                file.truncate()
                os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            path.unlink()  # no record is better than one that is out of date


def _packed(end: End) -> bytes:
    fields = _FIELDS.pack(end.last, end.is_closed)
    return fields + zlib.crc32(fields).to_bytes(4, "little")
