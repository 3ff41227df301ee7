"""Checksums of the log's rows and of files. They tell damage, not tampering."""

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final, TypeAlias

Row: TypeAlias = tuple[Any, ...]  # of the log's table; its id comes first, and its checksum last

CELLS: Final = 8  # of a row without its checksum, as formats 1 to 3 have it
_BLOCK: Final = 2**20  # bytes


def checksum_of(value: object) -> int:
    """Of its JSON. Stored projects rest on this very spelling."""
    return zlib.crc32(json.dumps(value).encode())


def with_checksum(cells: Row) -> Row:
    return *cells, checksum_of(cells)


def is_proven(row: Row) -> bool:
    """Whether it has a checksum, and the right one."""
    try:
        return len(row) == CELLS + 1 and row[CELLS] == checksum_of(row[:CELLS])
    except TypeError:  # a cell has turned into bytes
        return False


def blocks_of(path: Path, start: int = 0) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as file:
        file.seek(start)
        while block := file.read(_BLOCK):
            yield block


def checksum_of_blocks(blocks: Iterable[bytes]) -> int:
    checksum = 0
    for block in blocks:
        checksum = zlib.crc32(block, checksum)
    return checksum
