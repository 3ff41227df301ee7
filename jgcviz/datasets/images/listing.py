"""Find the images in a folder or an archive."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from jgcviz.datasets.images.decoding import ENDINGS

_UTF8_FLAG = 0x800
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "@eadir")


def is_image(name: str) -> bool:
    return name.lower().endswith(ENDINGS)


def folder_files(folder: Path) -> dict[str, Path]:
    """Every visible file by its path under the folder, in natural order."""
    found = {_printable(path.relative_to(folder).as_posix()): path for path in _walk(folder, set())}
    return {name: found[name] for name in sorted(found, key=natural_order)}


def archive_files(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Every visible member with its path, in natural order."""
    found = []
    for member in archive.infolist():
        name = _member_name(member)
        steps = [step for step in name.split("/") if step not in ("", ".", "..")]
        if steps and not name.endswith("/") and not any(map(_is_clutter, steps)):
            found.append(("/".join(steps), member))
    return sorted(found, key=lambda named: natural_order(named[0]))


def without_wrapping(names: Iterable[str]) -> list[str]:
    """The paths without the folders that all of them start with."""
    paths = [name.split("/") for name in names]
    depth = 0
    while paths and all(len(path) > depth + 1 and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    return ["/".join(path[depth:]) for path in paths]


def natural_order(name: str) -> tuple[list[str], str]:
    """2.png comes before 10.png, on every system."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name).split("/"), name


def _walk(folder: Path, above: set[Path]) -> Iterator[Path]:
    """Follows links, but not in circles."""
    if (real := folder.resolve()) in above:
        return
    with os.scandir(folder) as scan:
        entries = [entry for entry in scan if not _is_clutter(entry.name)]
    for entry in entries:
        if entry.is_dir():
            yield from _walk(folder / entry.name, above | {real})
        else:
            yield folder / entry.name


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _printable(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "backslashreplace")
