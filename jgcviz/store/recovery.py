"""Make a whole log of all that a damaged one and its backups still hold."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from jgcviz.errors import Code, ProjectError, cause_of
from jgcviz.store.backups import Backups, Row
from jgcviz.store.folder import require_project, take_lock
from jgcviz.store.layout import BATCHES, LOG
from jgcviz.store.log import INSERT, MIGRATIONS, Entry, Log, entry_of, row_of
from jgcviz.store.mending import mended

_PAGE = 4096  # bytes
_SHORTEST_ENTRY = 40  # bytes


@dataclass(frozen=True)
class Recovery:
    entries: list[Entry]  # with stand-ins for the lost ones
    lost: list[int]
    knows_end: bool  # whether there is a record of how many entries there were
    set_aside: Path | None = None  # the damaged files; None if there were none


def recover(project: Path) -> Recovery:
    require_project(project)
    lock = take_lock(project)
    try:
        with closing(Log(project / LOG, writable=False)) as log:
            return Recovery(list(log.entries()), [], knows_end=True)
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


def _rebuilt(project: Path) -> Recovery:
    backups, found = Backups(project), dict[int, Entry]()
    known_last = backups.last_entry()
    # The damaged log comes first, so that a sound copy of an entry replaces its own.
    for rows in *map(_salvaged, [project / LOG, *backups.copies()]), backups.journal():
        for row in rows:
            with suppress(ValueError):
                found[row[0]] = entry_of(row)
    now = datetime.now(UTC)
    entries, lost = mended(found, max([known_last, 2, *found]), project, project / BATCHES)
    entries = [one if one.time else replace(one, time=now.isoformat()) for one in entries]
    aside = backups.folder / f"damaged-{now:%Y-%m-%d-%H%M%S-%f}"
    aside.mkdir(parents=True)
    for file in project.glob(f"{LOG}*"):
        shutil.copy(file, aside)
    with closing(sqlite3.connect(draft := aside / "recovered.sqlite")) as whole:
        whole.executescript(f"{';'.join(MIGRATIONS)}; PRAGMA user_version = {len(MIGRATIONS)}")
        with whole:
            whole.executemany(INSERT, map(row_of, entries))
        backups.copy(whole, again=True)  # so that a kill from here on loses nothing
    for file in project.glob(f"{LOG}-*"):
        file.unlink()
    draft.replace(project / LOG)
    return Recovery(entries, lost, known_last > 0, aside)


def _salvaged(path: Path) -> Iterator[Row]:
    """Row by row, so that one bad page hides no other. It works on a copy."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(shutil.copy(one, scratch)) for one in path.parent.glob(f"{path.name}*")]
        size = sum(one.stat().st_size for one in files)
        with (copy := Path(scratch, path.name)).open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
        with closing(sqlite3.connect(copy)) as database, suppress(sqlite3.Error):
            database.execute("PRAGMA writable_schema = ON")  # also opens a file that is too short
            for number in range(1, size // _SHORTEST_ENTRY + 1):
                with suppress(sqlite3.Error, UnicodeError):
                    yield from database.execute("SELECT * FROM entries WHERE id = ?", [number])
