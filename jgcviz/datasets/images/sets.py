"""A folder, a zip file or several loose files, as one source of images."""

import os
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Final

from jgcviz import limits
from jgcviz.datasets.cells import listed
from jgcviz.datasets.images import listing
from jgcviz.datasets.images.decoding import pictures_of
from jgcviz.datasets.images.files import ImageFile, describe, failures_text, on_disk
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.errors import InputError
from jgcviz.progress import Progress

LABEL_COLUMN: Final = "folder"
_SPLIT = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev", re.IGNORECASE)
_NO_CLASS = re.compile(r"unlabell?ed", re.IGNORECASE)
_ENCRYPTED_FLAG = 0x1


@dataclass(frozen=True)
class LooseImages:
    paths: tuple[Path, ...]


def read_folder(source: Source, options: ReadOptions, progress: Progress) -> Part:
    found = listing.folder_files(source.value)
    files = [on_disk(path, name, options) for name, path in found.items() if listing.is_image(name)]
    others = [name for name in found if not listing.is_image(name)]
    return _part(source.title, files, others, options, progress)


def read_zip(source: Source, options: ReadOptions, progress: Progress) -> Part:
    """Members are read where they are, so no name in the archive ever becomes a path."""
    try:
        archive = zipfile.ZipFile(source.value)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, EOFError) as error:
        raise InputError(f"{source.title} is not a readable zip file: {error}.") from error
    with archive:
        found = listing.archive_files(archive)
        images = [(name, member) for name, member in found if listing.is_image(name)]
        limits.UNPACKED.check(sum(member.file_size for _, member in images), source.title)
        if any(member.flag_bits & _ENCRYPTED_FLAG for _, member in images):
            raise InputError(f"{source.title} needs a password. Unpack it, and give the folder.")
        names = listing.without_wrapping(name for name, _ in images)
        files = [
            ImageFile(name, partial(archive.open, member))
            for name, (_, member) in zip(names, images, strict=True)
        ]
        others = [name for name, _ in found if not listing.is_image(name)]
        return _part(source.title, files, others, options, progress)


def read_loose(source: Source, options: ReadOptions, progress: Progress) -> Part:
    """The ids are the paths under the folder that the files share."""
    paths = [Path(os.path.normpath(path.absolute())) for path in source.value.paths]
    names = listing.without_wrapping(path.as_posix() for path in paths)
    files = [on_disk(path, name, options) for path, name in zip(paths, names, strict=True)]
    return _part(source.title, files, [], options, progress)


def _part(
    title: str,
    files: Sequence[ImageFile],
    others: Sequence[str],
    options: ReadOptions,
    progress: Progress,
) -> Part:
    if not files:
        rest = f", only {listed(others)}. Give tables and arrays as files of their own"
        raise InputError(f"{title} holds no images{rest if others else ''}.")
    limits.SAMPLES.check(len(files), title)
    found = describe(files, title, options, progress, views=True)
    kept = [row for row, thumbnail in enumerate(found.thumbnails) if thumbnail]
    if not kept:
        raise InputError(f"{title}: no image can be read: {failures_text(found.failures)}.")
    views, notes = found.views, found.notes
    if found.failures:
        views = [replace(view, values=view.values[kept], present=None) for view in views]
        notes.append(f"{title}: skipped, as unreadable: {failures_text(found.failures)}.")
    if others:
        notes.append(f"{title}: ignored, as not images: {listed(others)}.")
    classes = _classes([file.name for file in files])
    return Part(
        title,
        len(kept),
        [files[row].name for row in kept],
        views=views,
        label_columns={LABEL_COLUMN: [classes[row] for row in kept]} if any(classes) else {},
        pictures=pictures_of([found.thumbnails[row] for row in kept]),
        notes=notes,
    )


def _classes(names: Sequence[str]) -> list[str]:
    """The outermost folder that tells images apart, other than a split such as ``train``."""
    folders = [name.split("/")[:-1] for name in listing.without_wrapping(names)]
    outermost = {path[0] for path in folders if path and not _NO_CLASS.fullmatch(path[0])}
    depth = int(all(map(_SPLIT.fullmatch, outermost)))
    classes = [path[depth] if len(path) > depth else "" for path in folders]
    return ["" if _NO_CLASS.fullmatch(name) else name for name in classes]
