"""The labels of a project whose data is damaged. They need only the log, and the ids if any."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from jgcviz.errors import ProjectError, cause_of
from jgcviz.schema import Role
from jgcviz.store.damage import Checked, Damage, DamagedDataError, check
from jgcviz.store.dataset_files import COLUMNS, DESCRIPTION, SAMPLES, read_description
from jgcviz.store.folder import ProjectFolder
from jgcviz.store.layout import LOG, batch_folder
from jgcviz.store.ledger import Labels, Ledger, last_row_named
from jgcviz.store.log import Kind, Log, standing_batches
from jgcviz.store.seal import SPARE_IDS, read_spare_ids

_UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError, pa.ArrowException)


@dataclass(frozen=True)
class Rescue:
    damage: list[Damage]
    labels: Labels
    ids: dict[int, str]  # by row, as far as they are known
    spare_sources: list[Path]  # the files that gave ids in place of a samples.parquet
    descriptions: list[dict[str, Any]]  # those that can be read, sound or not
    doubt: str | None  # about the log's end
    texts: dict[int, str]  # by row, as far as they are known
    additions: list[list[str]]  # the names of each one's sources


def rescue(project: Path) -> Rescue:
    """It checks every byte, and writes nothing."""
    with closing(Log(project / LOG, writable=False)) as log:
        entries = list(log.entries())
    batches = standing_batches(entries)
    folders = [(Kind.ADD, project)] + [
        (one.kind, batch_folder(project, one.details["batch"])) for one in batches
    ]
    withdrawals = [one for one in entries if one.kind is Kind.WITHDRAW]
    ends = [
        min((one.details["rows"] for one in withdrawals if one.id > batch.id), default=None)
        for batch in batches
    ]
    try:
        parts = [(kind, check(folder)) for kind, folder in folders]
    except OSError as error:
        raise ProjectError(f"{project} cannot be read: {cause_of(error)}.") from error
    ids, spare_sources = _all_ids(parts, [None, *ends])
    return Rescue(
        _all_damage(project, [part for _, part in parts]),
        Ledger(1 + max(map(last_row_named, entries), default=0), entries).labels,
        ids,
        spare_sources,
        [_description(folder) for _, folder in folders],
        log.doubt,
        _all_texts([part for kind, part in parts if kind is Kind.ADD]),
        [
            [str(one.get("name")) for one in _description(folder).get("sources", ())]
            for kind, folder in folders[1:]
            if kind is Kind.ADD
        ],
    )


def sample_count(part: Checked) -> int | None:
    if found := _ids(part):
        return len(found[0])
    count = _description(part.folder).get("samples") if part.is_sound(DESCRIPTION) else None
    return count if isinstance(count, int) else None


def _all_damage(project: Path, parts: Sequence[Checked]) -> list[Damage]:
    damage = [one for part in parts for one in part.damage]
    if any(part.stamps is None for part in parts) and not any(one.stops_work for one in damage):
        try:
            ProjectFolder(project, writable=False).close()
        except DamagedDataError as error:
            damage += error.damage
    return damage


def _all_ids(
    parts: Sequence[tuple[Kind, Checked]], ends: Sequence[int | None]
) -> tuple[dict[int, str], list[Path]]:
    """Batches that add no samples repeat the ids of those that they describe.

    A part's rows from its end on were withdrawn later.
    """
    ids, spare_sources = dict[int, str](), list[Path]()
    start: int | None = 0  # of the next addition; unknown after one whose size is
    for (kind, part), end in zip(parts, ends, strict=True):
        own, source = _ids(part) or ([], part.folder)
        rows: Sequence[int] = ()
        if kind is Kind.VIEWS and own:
            rows, start = range(len(own[:end])), len(own[:end])
        elif kind is Kind.FILL and part.is_sound(DESCRIPTION):
            rows = _description(part.folder).get("reading", {}).get("rows", ())
        elif kind is Kind.ADD and start is not None:
            count = len(own) or sample_count(part)
            rows, start = range(start, start + len(own)), None if count is None else start + count
        new = {row: sample for row, sample in zip(rows, own, strict=False) if row not in ids}
        if new and (kind is not Kind.ADD or source.name != SAMPLES):
            spare_sources.append(source)
        ids |= new
    return ids, spare_sources


def _all_texts(additions: Sequence[Checked]) -> dict[int, str]:
    """They show which sample a row number means."""
    texts, start = dict[int, str](), 0
    for part in additions:
        roles = _description(part.folder).get("roles", {}) if part.is_sound(DESCRIPTION) else {}
        own = next((name for name, role in roles.items() if role == Role.TEXT), "")
        file, name = (SAMPLES, "text") if part.is_sound(SAMPLES) else (COLUMNS, own)
        with suppress(*_UNREADABLE), pq.ParquetFile(part.folder / file) as stored:
            if part.is_sound(file):
                texts.update(enumerate(stored.read([name])[name].to_pylist(), start))
        if (count := sample_count(part)) is None:
            break
        start += count
    return texts


def _ids(part: Checked) -> tuple[list[str], Path] | None:
    """With the file that has them. One that a checksum vouches for comes first."""
    folder, spare = part.folder, read_spare_ids(part.folder)
    own = _column(folder / SAMPLES, "id") if part.is_sound(SAMPLES) else None
    if spare and spare != own:
        return spare, folder / SPARE_IDS
    if own:
        return own, folder / SAMPLES
    for name, role in _description(folder).get("roles", {}).items():
        is_usable = role in (Role.ID, Role.FILE) and part.is_sound(COLUMNS)
        if is_usable and (cells := _column(folder / COLUMNS, name)):
            return cells, folder / COLUMNS
    return None


def _column(file: Path, name: str) -> list[str] | None:
    """If it can serve as ids."""
    with suppress(*_UNREADABLE), pq.ParquetFile(file) as stored:
        cells = stored.read([name])[name].to_pylist()
        if all(type(cell) in (str, int) for cell in cells) and len(set(cells)) == len(cells):
            return [str(cell) for cell in cells]
    return None


def _description(folder: Path) -> dict[str, Any]:
    with suppress(*_UNREADABLE):
        return read_description(folder)
    return {}
