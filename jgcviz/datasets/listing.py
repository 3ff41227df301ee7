"""Find the files in a folder or an archive."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

from jgcviz import limits
from jgcviz.datasets.files import IN_ZIP_NAMES, File, decoded
from jgcviz.datasets.images.decoding import ENDINGS
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError

T = TypeVar("T")
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "@eadir")


def is_image(name: str) -> bool:
    return name.lower().endswith(ENDINGS)


def folder_files(folder: Path) -> dict[str, Path]:
    """Every visible file by its path under the folder, in natural order."""
    found = {_printable(path.relative_to(folder).as_posix()): path for path in _walk(folder, set())}
    return {name: found[name] for name in sorted(found, key=natural_order)}


def archive_files(
    archive: zipfile.ZipFile, title: str, options: ReadOptions, notes: list[str]
) -> list[File]:
    """Every visible member, in natural order. They are read in place, so no name becomes a path."""
    members = archive.infolist()
    limits.UNPACKED.check(sum(member.file_size for member in members), title)
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise InputError(f"{title} needs a password. Unpack it, and give the folder.")
    unmarked = [member.orig_filename for member in members if not member.flag_bits & _UTF8_FLAG]
    written = decoded(
        "\n".join(unmarked).encode("cp437"),
        f"The list of names in {title}",
        options,
        notes,
        IN_ZIP_NAMES,
    )
    names, found = dict(zip(unmarked, written.split("\n"), strict=False)), []
    for member in members:
        name = names.get(member.orig_filename, member.filename).replace("\\", "/")
        steps = [step for step in name.split("/") if step not in ("", ".", "..")]
        if steps and not name.endswith("/") and not any(map(_is_clutter, steps)):
            found.append(File("/".join(steps), partial(archive.open, member)))
    return sorted(found, key=lambda file: natural_order(file.name))


def by_id(files: dict[str, T]) -> dict[str, T | None]:
    """By path or else by name, with or without the ending. An ambiguous id gets None."""
    found: dict[str, T | None] = {}
    paths = [PurePosixPath(name) for name in files]
    for key_of in (lambda p: p.stem), (lambda p: p.name), (lambda p: str(p.with_suffix(""))), str:
        matches: dict[str, T | None] = {}
        for key, value in zip(map(key_of, paths), files.values(), strict=True):
            matches[key] = None if key in matches else value
        found |= matches
    return found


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
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _printable(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "backslashreplace")
