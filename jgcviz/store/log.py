"""The append-only log of actions, in SQLite. One entry is one transaction."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from jgcviz.errors import Code, ProjectError, SaveError
from jgcviz.store.backups import Backups
from jgcviz.store.checksums import CELLS, Row, checksum_of, is_proven, with_checksum
from jgcviz.store.layout import recover_command
from jgcviz.store.log_end import End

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
    # A checksum for each entry. `migrate` supplies the function.
    """
    ALTER TABLE entries ADD COLUMN checksum INTEGER;
    DROP TRIGGER IF EXISTS no_update;
    UPDATE entries SET checksum = checksum_of_entry(id);
    CREATE TRIGGER no_update BEFORE UPDATE ON entries
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
    """,
    # Weak labels and audits in rounds, which format 4 would miss. No table changes.
    "SELECT 1",
    # Projects of tags, whose answers format 5 could not read. No table changes.
    "SELECT 1",
    # Groups, splits, flags and pins, which format 6 would miss. No table changes.
    "SELECT 1",
    # Actions that were taken back, and annotators' votes that yield. No table changes.
    "SELECT 1",
)
"""Script ``i`` takes a project from format ``i`` to format ``i + 1``. Never edit a released one."""
INSERT = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
_MARK = int.from_bytes(b"jgc\0")
_INVITED = "§"  # begins an annotator's client ids. A page's own are ASCII, so none can claim it.
_FIRST_MARKED = 4  # the format that brought the mark and the checksums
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
    WEAK = "weak"  # adds, replaces or removes a source of weak labels
    ANSWERS = "answers"  # a portion of a language model's; it is not undone by itself
    GROUP = "group"  # puts classes into groups
    REMARK = "remark"  # flags or pins a sample
    TAKE_BACK = "take_back"  # anybody's entries, which then do not stand


BATCH_KINDS = (Kind.ADD, Kind.FILL, Kind.VIEWS)  # their details name a folder under batches/


@dataclass(frozen=True)
class Origin:
    """Who acts. A page numbers its actions, so that a repeated delivery can be recognised."""

    author: str = ""
    client: str | None = None
    seq: int | None = None

    @classmethod
    def invited(cls, name: str, key: str) -> "Origin":
        """The holder of the invitation with that key."""
        return cls(name, f"{_INVITED}{key}:")

    @property
    def is_invited(self) -> bool:
        return (self.client or "").startswith(_INVITED)

    def at(self, client: str) -> "Origin":
        """In one tab. An annotator cannot name anybody else's, whose numbers they could use up."""
        return Origin(self.author, f"{self.client or ''}{client}")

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


def standing_batches(entries: Sequence[Entry]) -> list[Entry]:
    """The entries of the batches that have not been withdrawn."""
    withdrawn = {one.details["withdrawn"] for one in entries if one.kind is Kind.WITHDRAW}
    batches = (one for one in entries if one.kind in BATCH_KINDS)
    return [one for one in batches if one.details["batch"] not in withdrawn]


def entry_of(row: Row) -> Entry:
    """A ValueError if the row is damaged."""
    try:
        number, time, kind, author, client, seq, target, text = row[:CELLS]
        if len(row) > CELLS and not is_proven(row):
            raise ValueError
        details = json.loads(text)
        if not isinstance(details, dict) or not isinstance(author, str):
            raise TypeError
        datetime.fromisoformat(time)
        return Entry(Kind(kind), Origin(author, client, seq), details, target, number, time)
    except (TypeError, ValueError) as error:
        raise ValueError(f"entry {row[0]} is damaged") from error


def row_of(entry: Entry) -> Row:
    origin, details = entry.origin, json.dumps(entry.details, separators=(",", ":"))
    # The checksum must be of the cells as SQLite gives them back.
    who = origin.author, origin.client, None if origin.seq is None else int(origin.seq)
    return with_checksum((entry.id, entry.time, entry.kind.value, *who, entry.target, details))


def migrate(database: sqlite3.Connection, version: int, target: int) -> None:
    """In one transaction."""
    rows = database.execute("SELECT * FROM entries") if version else ()
    checksums: Mapping[int, int] = {row[0]: checksum_of(row[:CELLS]) for row in rows}
    database.create_function("checksum_of_entry", 1, checksums.get)
    database.executescript(
        f"BEGIN; {';'.join(MIGRATIONS[version:target])}; PRAGMA user_version = {target}; "
        f"PRAGMA application_id = {_mark_of(target)}; COMMIT;"
    )


def _mark_of(version: int) -> int:
    """The header states the format twice, so that a damaged number is not taken for a newer one."""
    return _MARK + version if version >= _FIRST_MARKED else 0


def _columns(database: sqlite3.Connection) -> list[Row]:
    return database.execute("PRAGMA table_info(entries)").fetchall()


def _has_columns_of(database: sqlite3.Connection, version: int) -> bool:
    with closing(sqlite3.connect(":memory:")) as sound:
        migrate(sound, 0, version)
        return _columns(database) == _columns(sound)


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
        self.doubt: str | None = None  # why the log may have lost its end, though it is sound
        self._last = 0  # the last entry's id; only the writer keeps it up
        has_wal = _holds_anything(Path(f"{self._path}-wal"))  # before SQLite makes one
        try:
            # A plain path, as SQLite refuses the file:// address of a network share. A reader too
            # opens it for writing, to roll back what a crash left half written.
            self._database = sqlite3.connect(
                self._path, timeout=10, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise self._unreadable(error) from error
        try:
            self._open(create, has_wal)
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
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        try:
            [last] = self._database.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()
            entry = replace(entry, id=last + 1, time=now)
            self._database.execute(INSERT, row := row_of(entry))
        except sqlite3.Error as error:
            raise SaveError(f"Not saved: {error}.{_hint(error)}") from error
        self._last = entry.id
        if self._is_checked:
            self._backups.note(self._database, row)
        return entry

    def close(self) -> None:
        if self._writable:
            if self._is_checked and damage_in(self._database, 0) is None:
                self._backups.copy(self._database, again=True)  # the last may be damaged
            if self._is_checked:
                self._backups.mark(End(self._last, is_closed=True))
            # At rest the log is one file, which also opens on a read-only disk.
            with suppress(sqlite3.Error):
                self._database.execute("PRAGMA busy_timeout = 0")
                self._database.execute("PRAGMA journal_mode = DELETE")
        self._database.close()

    def _open(self, create: bool, has_wal: bool) -> None:
        try:
            version = 0 if create else self._checked_version(has_wal)
            if not self._writable:
                self._database.execute("PRAGMA query_only = ON")
                return
            if not create:
                self._backups.mark(End(self._last, is_closed=False))
            # Write-ahead mode flushes the disk once a label, where a rollback journal takes three.
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = FULL")
            self._database.execute("PRAGMA fullfsync = ON")  # macOS does not flush without it
            if is_old := version < len(MIGRATIONS):
                migrate(self._database, version, len(MIGRATIONS))
        except (sqlite3.Error, UnicodeError) as error:  # SQLite's message may quote damaged text
            raise self._unreadable(error) from error
        if not create:
            self._is_checked = True
            self._backups.copy(self._database, again=is_old)

    def _checked_version(self, has_wal: bool) -> int:
        # First, as a writer may be adding more.
        known_last = self._backups.last_entry()
        has_witness = has_wal or self._backups.end() or any(self._backups.journal())
        self._database.execute("BEGIN")  # a writer may be migrating, too
        version = self._version()
        if damage := damage_in(self._database, known_last):
            raise self._unreadable(damage)
        if not _has_columns_of(self._database, version):
            raise self._unreadable("its table is damaged")
        if version < _FIRST_MARKED and (number := self._first_disputed()):
            raise self._unreadable(f"entry {number} differs from its backup")
        query = "SELECT id, time FROM entries ORDER BY id DESC LIMIT 1"
        self._last, time = self._database.execute(query).fetchone() or (0, "")
        self._database.execute("COMMIT")
        if not has_witness and self._value_of("journal_mode") == "wal":
            self.doubt = (
                f"{self._path.parent} was not closed properly, and both its journal and "
                f"{self._path.name}-wal are gone. Whatever was done after {moment(time)} "
                "may be missing."
            )
        return version

    def _first_disputed(self) -> int | None:
        """Where there are no checksums. A migration would vouch for a damaged entry for good."""
        own = {row[0]: row for row in self._database.execute("SELECT * FROM entries")}
        for row in self._backups.newest_rows():
            with suppress(ValueError):  # then it is the backup that is damaged
                if own.get(entry_of(row).id, row)[:CELLS] != row[:CELLS]:
                    return int(row[0])
        return None

    def _version(self) -> int:
        version, mark = int(self._value_of("user_version")), self._value_of("application_id")
        known = range(1, len(MIGRATIONS) + 1)
        if version in known and mark == _mark_of(version):
            return version
        if version == 0 and not _columns(self._database):  # as SQLite reads an emptied file
            raise self._unreadable("it is empty")
        if version <= len(MIGRATIONS):
            raise self._unreadable("its header is damaged")
        newer = (
            f"{self._path.parent} has project format {version}, and this jgcviz reads "
            f"formats up to {len(MIGRATIONS)}. Upgrade jgcviz to open it."
        )
        if mark not in map(_mark_of, known):
            raise ProjectError(newer)
        raise ProjectError(
            f"{newer} If no newer one has had it, {self._path.name} is damaged: "
            f"run `{recover_command(self._path.parent)}`.",
            code=Code.DAMAGED_LOG,
        )

    def _value_of(self, pragma: str) -> Any:
        return self._database.execute(f"PRAGMA {pragma}").fetchone()[0]

    def _unreadable(self, cause: object) -> ProjectError:
        name = getattr(cause, "sqlite_errorname", "")
        # SQLite takes a damaged byte of the header for a sign that it must not write.
        is_forbidden_by_header = name == "SQLITE_READONLY" and os.access(self._path, os.W_OK)
        if name.startswith(_NO_DAMAGE) and not is_forbidden_by_header:
            return ProjectError(
                f"The label log {self._path} cannot be used: {cause}.{_hint(cause)}"
            )
        return ProjectError(
            f"The label log {self._path} cannot be read: {cause}. "
            f"Run `{recover_command(self._path.parent)}`.",
            code=Code.DAMAGED_LOG,
        )


def moment(time: str) -> str:
    """An entry's time, for people."""
    return f"{time[:19].replace('T', ' ')} UTC"


def _holds_anything(file: Path) -> bool:
    with suppress(OSError):
        return file.stat().st_size > 0
    return False


def _hint(error: object) -> str:
    """Of a used-up quota or a limit on file size, SQLite says only "disk I/O error"."""
    return " The disk may be full." if "I/O" in str(error) else ""
