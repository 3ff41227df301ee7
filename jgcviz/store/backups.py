"""What stands in for a damaged log: copies of it, and a journal of the entries since the last."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

from jgcviz.store.checksums import CELLS, Row, is_proven
from jgcviz.store.log_end import End, read_end, write_end

FOLDER: Final = "backups"
_KEPT, _EVERY = 3, 500  # copies, and entries between two


class Backups:
    """The log has every entry before these do. So they may fail, and need not wait for the disk."""

    def __init__(self, project: Path) -> None:
        self.folder = project / FOLDER
        self._journal = self.folder / "journal.jsonl"
        self._end = self.folder / "end"

    def copies(self) -> list[Path]:
        """Oldest first. Each is named after its last entry."""
        return sorted(self.folder.glob(f"labels-{'[0-9]' * 9}.sqlite"))

    def journal(self) -> Iterator[Row]:
        with suppress(OSError):
            for line in self._journal.read_bytes().splitlines():
                with suppress(ValueError):  # a line that a crash has cut
                    if isinstance(cells := json.loads(line), list) and _is_entry(tuple(cells)):
                        yield tuple(cells)

    def newest_rows(self) -> Iterator[Row]:
        """Of the newest copy, as far as it can be read, and of the journal."""
        for path in self.copies()[-1:]:
            address = f"{path.absolute().as_uri()}?mode=ro"  # a writer may have removed it
            with (
                suppress(sqlite3.Error, UnicodeError),
                closing(sqlite3.connect(address, uri=True)) as copy,
            ):
                yield from copy.execute("SELECT * FROM entries").fetchall()
        yield from self.journal()

    def end(self) -> End | None:
        return read_end(self._end)

    def last_entry(self) -> int:
        """That the log is known to have had."""
        recorded = end.last if (end := self.end()) else 0
        return max([recorded, *(row[0] for row in self.journal()), *map(_last_of, self.copies())])

    def mark(self, end: End) -> None:
        """That the log has been opened for writing, or closed."""
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
        write_end(self._end, end, durably=True)

    def note(self, log: sqlite3.Connection, row: Row) -> None:
        write_end(self._end, End(row[0], is_closed=False), durably=False)
        with suppress(OSError), self._journal.open("a", encoding="ascii") as journal:
            journal.write(f"\n{json.dumps(row)}")
        if row[0] % _EVERY == 0:
            self.copy(log)

    def copy(self, log: sqlite3.Connection, *, again: bool = False) -> None:
        """Unless the newest copy has it all."""
        draft = self.folder / "draft.sqlite"
        with suppress(OSError, sqlite3.Error):
            [last] = log.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()
            if (final := self.folder / f"labels-{last:09}.sqlite").exists() and not again:
                return
            self.folder.mkdir(exist_ok=True)
            try:
                for left in self.folder.glob(f"{draft.name}*"):
                    left.unlink()
                with closing(sqlite3.connect(draft)) as copy:
                    log.backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")
                    latest = copy.execute("SELECT * FROM entries WHERE id > ?", [last - _EVERY])
                    if not all(map(_is_entry, latest.fetchall())):
                        return  # the journal may have their only sound copy
                draft.replace(final)
            finally:
                draft.unlink(missing_ok=True)
            for old in self._journal, *self.copies()[:-_KEPT]:
                old.unlink(missing_ok=True)


def _is_entry(row: Row) -> bool:
    return is_proven(row) or (len(row) == CELLS and type(row[0]) is int)


def _last_of(copy: Path) -> int:
    return int(copy.stem.removeprefix("labels-"))
