"""A cache, keyed by content, for what can be recomputed. Losing it costs only time."""

import logging
import pickle
import shutil
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from flask_caching.backends import FileSystemCache

from jgcviz.arrays import fingerprint
from jgcviz.cache_folder import drop_oldest, private_cache_folder

T = TypeVar("T")
_MOST_BYTES = 4 * 2**30
_SPARE_BYTES = 2**27  # of the disk, which are left to the labels
_log = logging.getLogger(__name__)

# The library reports each failed write to the root logger, with a traceback.
logging.getLogger().addFilter(lambda record: Path(record.pathname).parent.name != "cachelib")


class Cache:
    """It unpickles what it finds, so it lives in the user's private folder, not the project."""

    def get(self, *key: object) -> Any:
        """The stored value, or None if it is absent or damaged."""
        try:
            checksum, payload = self._backend().get(fingerprint(code_version(), *key))
            return pickle.loads(payload) if zlib.crc32(payload) == checksum else None
        except Exception:  # noqa: BLE001 - a damaged pickle can raise anything
            return None

    def set(self, value: object, *key: object) -> None:
        payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        try:
            if (
                shutil.disk_usage(private_cache_folder("results")).free
                > len(payload) + _SPARE_BYTES
            ):
                name = fingerprint(code_version(), *key)
                self._backend().set(name, (zlib.crc32(payload), payload))
            # flask-caching limits the number of entries, but not their size.
            drop_oldest(private_cache_folder("results"), _MOST_BYTES)
        except OSError as error:
            _log.info("Nothing is cached: %s", error)

    def fetch(self, compute: Callable[[], T], *key: object) -> T:
        value: T | None = self.get(*key)
        if value is None:
            value = compute()
            self.set(value, *key)
        return value

    def _backend(self) -> FileSystemCache:
        folder = private_cache_folder("results")
        return FileSystemCache(str(folder), threshold=0, default_timeout=0)


@cache
def code_version() -> str:
    """Part of every key, so that no result outlives the code that computed it."""
    sources = sorted(Path(__file__).parents[2].rglob("*.py"))
    return fingerprint(*(zlib.crc32(source.read_text("utf-8").encode()) for source in sources))
