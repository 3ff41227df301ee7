"""Make a whole log of all that a damaged one and its backups still hold."""

import shutil
import sqlite3
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from jgcviz.errors import Code, ProjectError, cause_of
from jgcviz.store.backups import Backups
from jgcviz.store.checksums import Row, is_proven
from jgcviz.store.folder import require_project, take_lock
from jgcviz.store.layout import LOG
from jgcviz.store.log import INSERT, MIGRATIONS, Entry, Log, entry_of, migrate, row_of
from jgcviz.store.log_end import End
from jgcviz.store.mending import mended

_WRITE_VERSION_AT = 18  # in SQLite's header
_PAGE = 4096  # bytes
_SHORTEST_ENTRY = 40  # bytes


@dataclass(frozen=True)
class Recovery:
    entries: list[Entry]  # with stand-ins for the lost ones
    lost: list[int]
    end: End | None = None  # the record of how many entries a rebuilt log had, if one is left
    set_aside: Path | None = None  # the damaged files; None if there were none
    unsure: Sequence[int] = ()  # entries of which there were two forms, and no checksum


def recover(project: Path) -> Recovery:
    require_project(project)
    lock = take_lock(project)
    try:
        with closing(Log(project / LOG, writable=False)) as log:
            entries = list(log.entries())
        _require_writable_header(project / LOG)
        return Recovery(entries, [])
    except ProjectError as error:
        if error.code is not Code.DAMAGED_LOG:
            raise
        try:
            return _rebuilt(project)
        except (OSError, sqlite3.Error) as failure:
            cause = cause_of(failure) if isinstance(failure, OSError) else failure
            raise ProjectError(f"{project} cannot be recovered now: {cause}.") from failure
    finally:
        lock.release()


def _require_writable_header(log: Path) -> None:
    """The one damage that only a writer would notice."""
    with log.open("rb") as file:
        file.seek(_WRITE_VERSION_AT)
        if file.read(1) > b"\2":
            raise ProjectError(f"The header of {log} is damaged.", code=Code.DAMAGED_LOG)


def _rebuilt(project: Path) -> Recovery:
    backups = Backups(project)
    known_last, end = backups.last_entry(), backups.end()
    found, unsure = _found(project, backups)
    if end and end.last < max([known_last, *found]):
        end = None  # it is out of date
    now = datetime.now(UTC)
    entries, lost = mended(found, max([known_last, 2, *found]), project)
    entries = [one if one.time else replace(one, time=now.isoformat()) for one in entries]
    aside = backups.folder / f"damaged-{now:%Y-%m-%d-%H%M%S-%f}"
    aside.mkdir(parents=True)
    for file in project.glob(f"{LOG}*"):
        shutil.copy(file, aside)
    with closing(sqlite3.connect(draft := aside / "recovered.sqlite")) as whole:
        migrate(whole, 0, len(MIGRATIONS))
        with whole:
            whole.executemany(INSERT, map(row_of, entries))
        backups.copy(whole, again=True)  # so that a kill from here on loses nothing
    for file in project.glob(f"{LOG}-*"):
        file.unlink()
    draft.replace(project / LOG)
    backups.mark(End(len(entries), is_closed=True))
    return Recovery(entries, lost, end, aside, unsure)


def _found(project: Path, backups: Backups) -> tuple[dict[int, Entry], list[int]]:
    """The entries by id, and the ids of those whose copies are at odds with no way to tell.

    An entry whose checksum is right comes first, the newest of them. Formats 1 to 3 have no
    checksums: there most copies decide, and in a tie the newest backup.
    """
    log = list(_salvaged(project / LOG))
    kept = [*chain(*map(_salvaged, backups.copies()), backups.journal())]
    proven = {row[0]: row for row in filter(is_proven, chain(kept, log))}
    votes = defaultdict[int, Counter[Row]](Counter)
    for row in reversed([*log, *kept]):
        with suppress(ValueError, TypeError):
            if entry_of(row).id not in proven:
                votes[row[0]][row] += 1
    ranked = {number: own.most_common(2) for number, own in votes.items() if own}
    tied = [number for number, top in ranked.items() if len(top) > 1 and top[0][1] == top[1][1]]
    found = {}
    for row in chain((top[0][0] for top in ranked.values()), proven.values()):
        with suppress(ValueError):
            found[row[0]] = entry_of(row)
    return found, sorted(tied)


def _salvaged(path: Path) -> Iterator[Row]:
    """Row by row, so that one bad page hides no other. It works on a copy."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(shutil.copy(one, scratch)) for one in path.parent.glob(f"{path.name}*")]
        size = sum(one.stat().st_size for one in files)
        with (copy := Path(scratch, path.name)).open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
        with closing(sqlite3.connect(copy)) as database, suppress(sqlite3.Error, UnicodeError):
            database.execute("PRAGMA writable_schema = ON")  # also opens a file that is too short
            for number in range(1, size // _SHORTEST_ENTRY + 1):
                with suppress(sqlite3.Error, UnicodeError):
                    yield from database.execute("SELECT * FROM entries WHERE id = ?", [number])
