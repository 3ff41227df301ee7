"""Vectors by the hash of their content. Each batch is committed, so stopped work resumes."""

import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from jgcviz.arrays import Array
from jgcviz.cache_folder import drop_oldest, private_cache_folder

_MOST_BYTES_A_MODEL = 2**30
_MOST_BYTES = 3 * 2**30
_log = logging.getLogger(__name__)


class VectorCache:
    """One file a model. If it cannot be used, the work is only slower."""

    def __init__(self, name: str, dtype: type[np.number] = np.float32) -> None:
        self._name, self._dtype = name, dtype

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Array]:
        found = {}
        with self._database() as database:
            for key in keys:
                if row := database.execute("SELECT vector FROM kept WHERE key=?", [key]).fetchone():
                    found[key] = np.frombuffer(row[0], self._dtype)
        return found

    def put(self, vectors: Mapping[bytes, Array]) -> None:
        rows = [(key, vector.astype(self._dtype).tobytes()) for key, vector in vectors.items()]
        with self._database() as database, database:
            database.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", rows)
            while _bytes_in(database) > _MOST_BYTES_A_MODEL and _drop_oldest_rows(database):
                pass
        with suppress(OSError):
            drop_oldest(private_cache_folder("vectors"), _MOST_BYTES)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            path = str(private_cache_folder("vectors") / f"{self._name}.sqlite")
            connection = _opened(path)
        except (OSError, sqlite3.Error) as error:
            _log.info("No vectors are cached: %s", error)
            connection = _opened(":memory:")
        with closing(connection):
            try:
                yield connection
            except sqlite3.Error as error:
                _log.info("No vectors are cached: %s", error)


def _bytes_in(database: sqlite3.Connection) -> int:
    """Without the freed pages, which later rows fill before the file grows."""
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _drop_oldest_rows(database: sqlite3.Connection) -> int:
    """A tenth of them. Returns how many."""
    oldest = "SELECT rowid FROM kept ORDER BY rowid LIMIT (SELECT 1 + count(*) / 10 FROM kept)"
    return database.execute(f"DELETE FROM kept WHERE rowid IN ({oldest})").rowcount


def _opened(path: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=30)
    try:
        connection.execute("CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, vector BLOB)")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
