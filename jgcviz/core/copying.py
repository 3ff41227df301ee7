"""Copy a project with one class a sample into a new project of tags."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from jgcviz.core.model.choice import ModelChoice
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tag_cells import tag_texts
from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.store.classes import LabelClass
from jgcviz.store.dataset_files import read_dataset, read_description, write_dataset
from jgcviz.store.folder import KEPT_SOURCES, ProjectFolder, new_folder, start_log
from jgcviz.store.label_book import LabelBook
from jgcviz.store.layout import LOG, ORIGINALS, batch_folder
from jgcviz.store.ledger import Labels, Ledger
from jgcviz.store.log import BATCH_KINDS, Kind, Log, Origin
from jgcviz.store.weak import Said, weak_texts
from jgcviz.tags import BAR, Tags

AsTags = Callable[[Sequence[str | None]], list[str | None]]


def copy_as_tags(source: Path, target: Path, separator: str | None = None) -> None:
    """A label becomes an imported answer: nobody was asked whether other tags apply too.

    A class such as ``food;sport`` becomes two tags. The source stays as it is.
    """
    with closing(ProjectFolder(source, writable=False)) as old, new_folder(target) as draft:
        if old.dataset.has_tags:
            raise InputError(f"{source.name} is a project of tags already.")
        old.dataset.require_encoded("Copy it")
        ledger = old.book.ledger
        as_tags = _reader([*ledger.labels.classes.by_name, *old.dataset.classes], separator)
        labels, first = as_tags(ledger.labels.texts()), _part(source, as_tags)
        with closing(LabelBook(Log(draft / LOG, create=True), len(first))) as book:
            bare = Dataset(first.ids, [], labels[: len(first)], reading={"tags": True})
            start_log(book, bare, _model_of(ledger).spec(), _tags_of(ledger, as_tags))
            write_dataset(draft, first)
            batches = (one for one in ledger.entries.values() if one.kind in BATCH_KINDS)
            for number, entry in enumerate(batches, 2):
                part = _part(batch_folder(source, entry.details["batch"]), as_tags)
                (folder := batch_folder(draft, str(number))).mkdir(parents=True)
                write_dataset(folder, part)
                if entry.kind is Kind.ADD:
                    own = labels[len(book.labels.of_row) :][: len(part)]
                    book.add_rows(str(number), own, Origin(entry.origin.author))
                else:
                    book.commit(entry.kind, Origin(), {"batch": str(number)})
            _copy_weak_labels(ledger, book, as_tags)
            _copy_remarks(ledger.labels, book)
        for name in ORIGINALS, KEPT_SOURCES:
            if (source / name).is_dir():
                shutil.copytree(source / name, draft / name)


def _reader(classes: list[str], separator: str | None) -> AsTags:
    """A comma is often a part of one name, so it parts tags only if it is named."""
    separator = separator or (BAR if any(BAR in name for name in classes) else ";")
    texts = tag_texts(classes, "The classes", [], ReadOptions(tags=True, tag_separator=separator))
    by_class: dict[str | None, str | None] = dict(zip(classes, texts, strict=True))
    return lambda names: [*map(by_class.get, names)]


def _tags_of(ledger: Ledger, as_tags: AsTags) -> list[LabelClass]:
    """The parts of a joined class do not get its description."""
    return [
        replace(one, name=name, description=one.description if name == one.name else "")
        for one in ledger.labels.classes.living.values()
        for name in Tags.parse(as_tags([one.name])[0] or "").given
    ]


def _model_of(ledger: Ledger) -> ModelChoice:
    choice = ModelChoice.parse(ledger.model)
    return choice if choice.name == "default" else ModelChoice(views_off=choice.views_off)


def _part(folder: Path, as_tags: AsTags) -> Dataset:
    part = read_dataset(folder, read_description(folder))
    reading = part.reading.copy()
    reading["tags"], reading["options"] = True, reading.get("options", {}) | {"tags": True}
    weak = {name: pa.array(as_tags(part.columns[name].to_pylist()), "str") for name in part.weak}
    truth = part.truth and as_tags(part.truth)
    return replace(part, reading=reading, truth=truth, columns=part.columns | weak)


def _copy_remarks(labels: Labels, book: LabelBook) -> None:
    for flag in labels.remarks.flags.values():
        book.flag(flag.row, flag.note, Origin(flag.author))
    for row in labels.remarks.pinned:
        book.pin(row, True, Origin())


def _copy_weak_labels(ledger: Ledger, book: LabelBook, as_tags: AsTags) -> None:
    classes = ledger.labels.classes
    for source, said in zip(ledger.weak_sources.values(), ledger.labels.evidence.weak, strict=True):
        rows = np.flatnonzero(said.classes >= 0)
        names = as_tags([*filter(None, weak_texts(said, classes.names))])
        sure = None if said.confidence is None else said.confidence[rows]
        confidence = None if sure is None else [None if np.isnan(c) else c for c in sure.tolist()]
        marks, name = {}, source.rule and classes.names.get(classes.resolve(source.rule["class"]))
        if source.rule and name in book.labels.classes.by_name:
            marks["rule"] = source.rule | {"class": book.class_named(name)}
        if len(rows):
            book.set_weak_labels(
                Said(source.name, rows.tolist(), names, confidence, marks), Origin(), Kind.ANSWERS
            )
