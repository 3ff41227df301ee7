"""Check large zoom copies beside the work. They can be many gigabytes, and are only shown."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from jgcviz.store.checksums import blocks_of
from jgcviz.store.damage import Damage, fault_of
from jgcviz.store.seal import Stamp


class ZoomCheck:
    def __init__(self, files: Mapping[Path, Stamp], tell: Callable[[str], None]) -> None:
        self._files, self._tell, self._stopped = files, tell, threading.Event()
        self._thread = threading.Thread(target=self._run, name="jgcviz zoom check", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        for file, stamp in self._files.items():
            blocks = takewhile(lambda _: not self._stopped.is_set(), blocks_of(file))
            with suppress(OSError):
                if (how := fault_of(file, stamp, blocks)) and not self._stopped.is_set():
                    self._tell(Damage(file, how).warning())
