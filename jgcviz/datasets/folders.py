"""A folder, a zip file or loose files as one table: of its images, its texts or its parts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Final

import pyarrow as pa

from jgcviz import limits
from jgcviz.datasets import listing
from jgcviz.datasets.cells import free_name, listed
from jgcviz.datasets.documents import document_texts, is_document
from jgcviz.datasets.files import File, read_text
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.annotations import label_cells
from jgcviz.datasets.tables.formats import TABLE_READERS, ending_of, read_table
from jgcviz.datasets.tables.identity import find_label_columns
from jgcviz.datasets.tables.ris_file import holds_ris
from jgcviz.datasets.tables.stacking import kind_of, stacked
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError
from jgcviz.schema import Role
from jgcviz.words import counted
from jgcviz.written import untyped

PLAIN_TEXT: Final = (".txt", ".md")
_SPLIT: Final = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev", re.I)
_NO_CLASS: Final = re.compile(r"unlabell?ed", re.I)
_DATE: Final = re.compile(
    r"(19|20)\d\d([-_. ]?[01]\d([-_. ]?[0-3]\d.*)?)?|\d\d?[-_.]\d\d?[-_.](19|20)\d\d.*"
)
_ABOUT_FILES: Final = re.compile(
    r"(.*/)?_?(labels?|metadata|annotations?|classes)\.(?!txt)\w+", re.I
)
_ASIDE: Final = re.compile(
    r"(.*/)?(readme|licen[cs]e|dataset_(info|dict)s?|state|_.*)(\.\w+)?", re.I
)


def table_of_files(title: str, files: Sequence[File], options: ReadOptions) -> Table:
    kind, used = _main_files(files)
    if not used:
        rest = f", only {listed(file.name for file in files)}. Give arrays as files of their own"
        raise InputError(f"{title} holds no images, texts or tables{rest if files else ''}.")
    limits.SAMPLES.check(len(used), title)
    table = (
        _of_parts(title, used, options)
        if kind == "tables"
        else _of_samples(title, used, files, options)
    )
    taken = {file.name for file in used}
    if others := [
        f.name for f in files if f.name not in taken and not _ABOUT_FILES.fullmatch(f.name)
    ]:
        table.notes.append(f"{title}: ignored, as not {kind}: {listed(others)}.")
    return table


def _main_files(files: Sequence[File]) -> tuple[str, list[File]]:
    """Which kind of file holds the samples, and the files of that kind."""
    images = [file for file in files if listing.is_image(file.name)]
    documents = sum(is_document(file.name) for file in files)
    if images and len(images) >= documents:
        return "images", images
    usable = [file for file in files if is_document(file.name) or not _ASIDE.fullmatch(file.name)]
    texts = [file for file in usable if is_document(file.name) or _is_plain_text(file)]
    parts = [file for file in usable if ending_of(file.name, TABLE_READERS)]
    tables = sum(
        not _ABOUT_FILES.fullmatch(name)
        for name in {f.name for f in parts} - {f.name for f in texts}
    )
    has_most = documents > tables or 2 * (len(texts) - documents) > max(2, len(parts))
    return ("texts", texts) if has_most else ("tables", parts)


def _is_plain_text(file: File) -> bool:
    return file.name.lower().endswith(PLAIN_TEXT) and not holds_ris(file)


def _of_parts(title: str, files: Sequence[File], options: ReadOptions) -> Table:
    tables = []
    for file in files:
        table = read_table(file, options)
        keys = re.findall(r"([^/=]+)=([^/]*)/", file.name)  # as partitioned Parquet is written
        tables.append(
            replace(
                table,
                columns=table.columns | {key: pa.repeat(value, len(table)) for key, value in keys},
            )
        )
    for table in tables:
        if kind_of(table, options) != kind_of(tables[0], options):
            raise InputError(
                f"{title}: {tables[0].title} and {table.title} have other columns, so they are "
                "not parts of one table. Give them as files of their own."
            )
    return stacked(tables, options, title)


def _of_samples(
    title: str, samples: Sequence[File], files: Sequence[File], options: ReadOptions
) -> Table:
    """A file's id is its path. In an archive, that is without the folders that wrap them all."""
    paths, notes = [file.name for file in samples], list[str]()
    names = paths if samples[0].folder.is_absolute() else listing.without_wrapping(paths)
    table = Table(title, {"file": pa.array(names)}, notes=notes, roles={"file": Role.FILE})
    if listing.is_image(paths[0]):
        table.pictures["file"] = list(samples)
    else:
        table.columns["text"] = pa.array(_texts(samples, options, notes))
        table.roles["text"] = Role.TEXT
    if any(classes := _classes(names)):
        are_dates = all(_DATE.fullmatch(name) for name in classes if name)
        table.columns["folder"] = pa.array(classes)
        table.roles["folder"] = Role.SHOWN if are_dates else Role.CLASSES
    if about := [
        file
        for file in files
        if _ABOUT_FILES.fullmatch(file.name) and ending_of(file.name, TABLE_READERS)
    ]:
        try:
            _add_columns(table, paths, about, options)
        except InputError as error:
            notes.append(f"{title}: {about[0].name} is ignored. {error}")
    return table


def _texts(files: Sequence[File], options: ReadOptions, notes: list[str]) -> list[str]:
    each = replace(options, encoding=None, likely_encoding=options.encoding)
    plain = [read_text(file, each, notes).strip() for file in files if not is_document(file.name)]
    more = counted(len(notes) - 3, "more file is", "more files are")
    notes[3:] = [f"{more} not UTF-8."] if notes[3:] else []
    documents = document_texts([file for file in files if is_document(file.name)], notes)
    if documents and not any(documents) and not any(plain):
        raise InputError(" ".join(notes))
    by_kind = iter(plain), iter(documents)
    return [next(by_kind[is_document(file.name)]) for file in files]


def _add_columns(table: Table, paths: list[str], about: list[File], options: ReadOptions) -> None:
    """From tables such as ``labels.csv``, by the column that names the files."""
    found: dict[str, list[str]] = {}
    for file in about:
        sheet, here = read_table(file, options), PurePosixPath(file.name).parent
        under = {
            str(PurePosixPath(p).relative_to(here)): row
            for row, p in enumerate(paths)
            if PurePosixPath(p).is_relative_to(here)
        }
        row_of = listing.by_id(under)
        rows = {
            name: [
                row_of.get(cell.strip().replace("\\", "/").removeprefix("./"))
                for cell in sheet.texts(name)
            ]
            for name in sheet.names
        }
        key = max(rows, key=lambda name: len(set(rows[name]) - {None}), default="")
        matched = [row for row in rows.get(key, ()) if row is not None]
        if not matched or len(set(matched)) < len(matched):
            raise InputError("None of its columns names each file once.")
        labels = find_label_columns(sheet, sheet.names, options)
        for name in (name for name in sheet.names if name != key):
            cells = found.setdefault(own := free_name(name, table.columns), [""] * len(paths))
            given = label_cells(sheet, name, None, options) if name in labels else sheet.texts(name)
            for row, cell in zip(rows[key], given, strict=True):
                if row is not None:
                    cells[row] = cell
            table.roles[own] = Role.CLASSES if name in labels else Role.SHOWN
        table.notes.append(f"{table.title}: {file.name} gives columns for {len(matched):,} files.")
    folder = {name: table.columns.pop(name) for name in ["folder"] if name in table.columns}
    table.columns.update({name: pa.array(cells) for name, cells in found.items()} | folder)
    table.written.update(table.columns | {name: untyped(table.columns[name]) for name in found})


def _classes(names: Sequence[str]) -> list[str]:
    """The outermost folder that tells files apart, other than a split such as ``train``."""
    folders = [name.split("/")[:-1] for name in listing.without_wrapping(names)]
    outermost = {path[0] for path in folders if path and not _NO_CLASS.fullmatch(path[0])}
    depth = int(all(map(_SPLIT.fullmatch, outermost)))
    classes = [path[depth] if len(path) > depth else "" for path in folders]
    return ["" if _NO_CLASS.fullmatch(name) else name for name in classes]
