"""The append-only log of actions, in SQLite. One entry is one transaction."""

import json
import os
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from jgcviz.errors import Code, ProjectError, SaveError
from jgcviz.store.backups import Backups, Row

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        time TEXT NOT NULL,
        kind TEXT NOT NULL,
        author TEXT NOT NULL,
        client TEXT,
        seq INTEGER,
        target INTEGER REFERENCES entries (id),
        details TEXT NOT NULL,
        UNIQUE (client, seq)
    );
    CREATE TRIGGER no_update BEFORE UPDATE ON entries
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
    CREATE TRIGGER no_delete BEFORE DELETE ON entries
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
    """,
    # Entries of the kinds "add" and "setting", and batches of samples that format 1 would miss.
    "CREATE INDEX entries_by_kind ON entries (kind)",
    # Entries of the kind "views", which format 2 would miss. No table changes.
    "SELECT 1",
)
"""Script ``i`` takes a project from format ``i`` to format ``i + 1``. Never edit a released one."""
INSERT = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_NO_DAMAGE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")


class Kind(StrEnum):
    START = "start"  # the classes and labels that came with the data; cannot be undone
    LABEL = "label"
    ADD_CLASS = "add_class"
    RENAME_CLASS = "rename_class"
    MERGE_CLASS = "merge_class"
    DELETE_CLASS = "delete_class"
    UNDO = "undo"
    REDO = "redo"
    MODEL = "model"
    AUDIT = "audit"
    ADD = "add"  # a batch of samples, with the labels that came with it
    SETTING = "setting"
    FILL = "fill"  # the features of samples that a project began without
    VIEWS = "views"  # every sample's views anew, after a change of encoders
    WITHDRAW = "withdraw"  # takes the last addition out


BATCH_KINDS = (Kind.ADD, Kind.FILL, Kind.VIEWS)  # their details name a folder under batches/


@dataclass(frozen=True)
class Origin:
    """Who acts. A page numbers its actions, so that a repeated delivery can be recognised."""

    author: str = ""
    client: str | None = None
    seq: int | None = None

    @property
    def browser(self) -> str | None:
        """A tab's id begins with that of its browser and a dash."""
        return self.client and self.client.rpartition("-")[0]


@dataclass(frozen=True)
class Entry:
    kind: Kind
    origin: Origin
    details: dict[str, Any] = field(default_factory=dict)
    target: int | None = None  # the entry that is undone or redone
    id: int = 0  # given by the log, as is the time
    time: str = ""


def entry_of(row: Row) -> Entry:
    """A ValueError if the row is damaged."""
    try:
        number, time, kind, author, client, seq, target, text = row
        details = json.loads(text)
        if not isinstance(details, dict) or not isinstance(author, str):
            raise TypeError
        datetime.fromisoformat(time)
        return Entry(Kind(kind), Origin(author, client, seq), details, target, number, time)
    except (TypeError, ValueError) as error:
        raise ValueError(f"entry {row[0]} is damaged") from error


def row_of(entry: Entry) -> Row:
    origin, details = entry.origin, json.dumps(entry.details, separators=(",", ":"))
    who = origin.author, origin.client, origin.seq
    return entry.id or None, entry.time, entry.kind.value, *who, entry.target, details


def damage_in(database: sqlite3.Connection, known_last: int) -> str | None:
    """SQLite reads a cut file, or a cut write-ahead file, without complaint."""
    try:
        if database.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            return "a part of it is damaged"
        rows = database.execute("SELECT * FROM entries").fetchall()
        last = max([known_last, *(entry_of(row).id for row in rows)])
    except (sqlite3.Error, ValueError) as error:
        return str(error)
    return f"it holds only {len(rows):,} of its {last:,} entries" if len(rows) < last else None


class Log:
    """Not thread-safe: its owner holds a lock."""

    def __init__(self, path: Path, *, create: bool = False, writable: bool = True) -> None:
        self._path, self._writable = path.resolve(), writable
        self._backups, self._is_checked = Backups(self._path.parent), False
        if not create and not path.is_file():
            raise self._unreadable("it is missing")
        try:
            # A plain path, as SQLite refuses the file:// address of a network share. A reader too
            # opens it for writing, to roll back what a crash left half written.
            self._database = sqlite3.connect(
                self._path, timeout=10, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise self._unreadable(error) from error
        try:
            self._upgrade(create, writable)
        except BaseException:
            self._database.close()
            raise

    def entries(self) -> Iterator[Entry]:
        try:
            rows = self._database.execute("SELECT * FROM entries ORDER BY id").fetchall()
            yield from map(entry_of, rows)
        except (sqlite3.Error, ValueError) as error:
            raise self._unreadable(error) from error

    def append(self, entry: Entry) -> Entry:
        """Returns once the entry is on the disk."""
        if not self._writable:
            raise SaveError("Not saved: the project was opened read-only.")
        if not os.access(self._path, os.W_OK):  # SQLite would write on into the open file
            raise SaveError(f"Not saved: {self._path.parent.name} is read-only or has been moved.")
        entry = replace(entry, id=0, time=datetime.now(UTC).isoformat(timespec="milliseconds"))
        try:
            cursor = self._database.execute(INSERT, row := row_of(entry))
        except sqlite3.Error as error:
            raise SaveError(f"Not saved: {error}.{_hint(error)}") from error
        entry = replace(entry, id=cursor.lastrowid or 0)
        if self._is_checked:
            self._backups.note(self._database, (entry.id, *row[1:]))
        return entry

    def close(self) -> None:
        if self._writable:
            if self._is_checked and damage_in(self._database, 0) is None:
                self._backups.copy(self._database)
            # At rest the log is one file, which also opens on a read-only disk.
            with suppress(sqlite3.Error):
                self._database.execute("PRAGMA busy_timeout = 0")
                self._database.execute("PRAGMA journal_mode = DELETE")
        self._database.close()

    def _upgrade(self, create: bool, writable: bool) -> None:
        known_last = self._backups.last_entry()  # first, as a writer may be adding more
        try:
            version = self._database.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise ProjectError(
                    f"{self._path.parent} has project format {version}, and this jgcviz reads "
                    f"formats up to {len(MIGRATIONS)}. Upgrade jgcviz to open it."
                )
            if version == 0 and not create:  # SQLite takes an emptied file for a new database
                raise self._unreadable("it is empty")
            if damage := not create and damage_in(self._database, known_last):
                raise self._unreadable(damage)
            if not writable:
                self._database.execute("PRAGMA query_only = ON")
                return
            # Write-ahead mode flushes the disk once a label, where a rollback journal takes three.
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = FULL")
            self._database.execute("PRAGMA fullfsync = ON")  # macOS does not flush without it
            if steps := ";".join(MIGRATIONS[version:]):
                self._database.executescript(
                    f"BEGIN; {steps}; PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
                )
        except sqlite3.Error as error:
            raise self._unreadable(error) from error
        if not create:
            self._is_checked = True
            self._backups.copy(self._database)

    def _unreadable(self, cause: object) -> ProjectError:
        if getattr(cause, "sqlite_errorname", "").startswith(_NO_DAMAGE):
            return ProjectError(
                f"The label log {self._path} cannot be used: {cause}.{_hint(cause)}"
            )
        command = shlex.join(["jgcviz", "recover", str(self._path.parent)])
        return ProjectError(
            f"The label log {self._path} cannot be read: {cause}. Run `{command}`.",
            code=Code.DAMAGED_LOG,
        )


def _hint(error: object) -> str:
    """Of a used-up quota or a limit on file size, SQLite says only "disk I/O error"."""
    return " The disk may be full." if "I/O" in str(error) else ""
