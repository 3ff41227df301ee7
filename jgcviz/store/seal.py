"""The checksums of a data set's files, and a spare copy of the ids, which a rescue needs."""

import gzip
import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

from jgcviz.drafts import replacing
from jgcviz.store.checksums import blocks_of, checksum_of, checksum_of_blocks

SEAL: Final = "checksums.json"
SPARE_IDS: Final = "ids.json.gz"


class Stamp(NamedTuple):
    size: int
    checksum: int

    @classmethod
    def of(cls, file: Path) -> "Stamp":
        return cls(file.stat().st_size, checksum_of_blocks(blocks_of(file)))


def stamps_of(folder: Path, files: Iterable[Path]) -> dict[str, Stamp]:
    return {file.relative_to(folder).as_posix(): Stamp.of(file) for file in sorted(files)}


def write_seal(folder: Path, stamps: dict[str, Stamp], ids: list[str]) -> None:
    _replace(folder / SPARE_IDS, gzip.compress(json.dumps(ids).encode(), 1, mtime=0))
    stamps = stamps | stamps_of(folder, [folder / SPARE_IDS])
    _replace(folder / SEAL, json.dumps({"files": stamps, "checksum": checksum_of(stamps)}).encode())


def read_seal(folder: Path) -> dict[str, Stamp] | None:
    """By each file's path in the folder. None if the seal is missing or damaged."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        stored = json.loads((folder / SEAL).read_bytes())
        if stored["checksum"] == checksum_of(stored["files"]):
            return {name: Stamp(*stamp) for name, stamp in stored["files"].items()}
    return None


def read_spare_ids(folder: Path) -> list[str] | None:
    """gzip has a checksum of its own, so they can be trusted also without the seal."""
    with suppress(OSError, EOFError, ValueError, zlib.error):
        return list(json.loads(gzip.decompress((folder / SPARE_IDS).read_bytes())))
    return None


def _replace(path: Path, content: bytes) -> None:
    """An older project gets these files while readers may be at it."""
    with replacing(path) as file:
        file.write(content)
