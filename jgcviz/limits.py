"""Limits on what is taken in, each well above what users bring. See docs/reference/limits.md."""

from dataclasses import dataclass
from typing import Final

from jgcviz.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def __str__(self) -> str:
        return f"{self.most:,} {self.unit}"

    def check(self, count: int, subject: str, *, so_far: bool = False) -> None:
        """Call before allocating, with the size that the file declares or that was counted."""
        if count > self.most:
            has = f"{'at least ' * so_far}{count:,} {self.unit}"
            raise InputError(f"{subject} has {has}, and the limit is {self}.")


UPLOAD: Final = Limit(8 * 2**30, "bytes")  # of one file
UNPACKED: Final = Limit(16 * 2**30, "bytes unpacked")  # of an archive, or of one array
LINE: Final = Limit(16 * 2**20, "bytes")  # of separated text
LINES: Final = Limit(30_000_000, "lines")
COLUMNS: Final = Limit(200_000, "columns")  # of a table
CELLS: Final = Limit(50_000_000, "cells")  # of a sheet or of JSON
PIXELS: Final = Limit(120_000_000, "pixels")  # of one image
PAGES: Final = Limit(20_000, "pages")  # of one PDF file
DOCUMENT: Final = Limit(512 * 2**20, "bytes unpacked")  # of one Word file
SAMPLES: Final = Limit(10_000_000, "samples")
FEATURES: Final = Limit(5_000_000, "features")  # of one view
VIEWS: Final = Limit(100, "views")
CLASSES: Final = Limit(5000, "classes")
TAGS: Final = Limit(300, "tags")
SOURCES: Final = Limit(100, "sources of weak labels")
PEOPLE: Final = Limit(1000, "invited people")
NAME: Final = Limit(200, "characters")  # of a class or an author
DESCRIPTION: Final = Limit(2000, "characters")  # of a class
REQUEST: Final = Limit(32 * 2**20, "bytes")  # of any request but an upload
