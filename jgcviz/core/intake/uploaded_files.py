"""A page's files on the server's disk. They outlive a restart, and a cut upload goes on."""

import hashlib
import json
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, Final

from jgcviz import limits
from jgcviz.cache_folder import private_cache_folder
from jgcviz.datasets.cells import listed
from jgcviz.errors import Code, InputError, ProjectError, cause_of

_CHUNK: Final = 2**20
_KEPT_SECONDS: Final = 7 * 24 * 3600
_FORBIDDEN: Final = set("\\\0:" if os.name == "nt" else "\\\0")

Announced = tuple[str, int, int]  # a file's name, its size, and when it was last changed


def new_upload() -> str:
    """Its key. Drafts that nobody has touched for a week go."""
    try:
        drafts = private_cache_folder("drafts")
        for old in drafts.iterdir():
            with suppress(FileNotFoundError):  # another request has just finished with it
                if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
        (drafts / (key := secrets.token_hex(8)) / "files").mkdir(parents=True)
    except OSError as error:
        raise ProjectError(f"Uploads cannot be stored: {cause_of(error)}.") from error
    return key


def upload_folder(key: str) -> Path | None:
    with suppress(OSError):
        if re.fullmatch("[0-9a-f]{16}", key) and (private_cache_folder("drafts") / key).is_dir():
            return (private_cache_folder("drafts") / key).resolve()
    return None


class UploadedFiles:
    """Nothing that the page sends can name a path outside the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.root = folder, folder / "files"
        self._received = sum(file.stat().st_size for file in self.root.rglob("*"))
        self._expected: dict[str, list[int]] = {}
        self._lock = threading.Lock()  # a piece that is sent again may overtake its first copy
        with suppress(OSError, ValueError):
            self._expected = json.loads((folder / "expected.json").read_text("utf-8"))

    @property
    def names(self) -> list[str]:
        return sorted(item.name for item in self.root.iterdir() if not item.name.startswith("."))

    def expect(self, files: Sequence[Announced]) -> dict[str, int]:
        """Returns where to go on with each of them that is not whole yet."""
        for name, size, _ in files:
            limits.UPLOAD.check(size, name)
            self._path(name)
        expected = self._expected | {name: [size, changed] for name, size, changed in files}
        limits.UNPACKED.check(sum(size for size, _ in expected.values()), "The upload")
        with _storing("The upload"):
            for name, *_ in files:
                if self._expected.get(name) != expected[name]:
                    self._path(name).unlink(missing_ok=True)
                    self._partial(name).unlink(missing_ok=True)
            self._keep(expected)
            partials = {n: self._partial(n) for n, *_ in files if not self._path(n).exists()}
            return {n: one.stat().st_size if one.exists() else 0 for n, one in partials.items()}

    def receive(self, name: str, stream: IO[bytes], size: int, offset: int | None = None) -> None:
        """A whole file or, with an ``offset``, a piece of an expected one."""
        limits.UPLOAD.check(size, name)
        limits.UNPACKED.check(self._received + size, "The upload")
        path, partial = self._path(name), self._partial(name)
        whole = size if offset is None else self._expected.get(name, [-1])[0]
        with _storing(name), self._lock:
            with partial.open("ab") as file:
                if (offset or 0) > file.tell() or (offset or 0) + size > whole:
                    raise InputError(f"A piece of {name} is out of place. Drop it again.")
                file.truncate(offset or 0)
                shutil.copyfileobj(stream, file, _CHUNK)
            if partial.stat().st_size >= whole:  # a cut upload must not pass for a short file
                path.parent.mkdir(parents=True, exist_ok=True)
                partial.replace(path)
            self._received += size

    def require_whole(self) -> None:
        if missing := [name for name in self._expected if not self._path(name).exists()]:
            count = len(self._expected)
            raise InputError(
                f"The upload was cut: {count - len(missing):,} of {count:,} files have arrived, "
                f"but not {listed(missing, 2)}. Drop the same files again, and it goes on.",
                code=Code.CUT_UPLOAD,
            )

    def give_up(self) -> None:
        """On the files that have not arrived."""
        self._keep({n: one for n, one in self._expected.items() if self._path(n).exists()})

    def remove(self, name: str) -> None:
        if name in self.names:
            (shutil.rmtree if (self.root / name).is_dir() else os.unlink)(self.root / name)
        self._keep({n: one for n, one in self._expected.items() if n.partition("/")[0] != name})

    def _keep(self, expected: dict[str, list[int]]) -> None:
        (draft := self._folder / "expected.new").write_text(json.dumps(expected), "utf-8")
        draft.replace(self._folder / "expected.json")
        self._expected = expected

    def _path(self, name: str) -> Path:
        """``name`` may hold the folders of a dropped folder."""
        parts = PurePosixPath(name).parts
        if not parts or any(part in ("/", "//", "..") or set(part) & _FORBIDDEN for part in parts):
            raise InputError(f"{name!r} cannot be the name of an uploaded file.")
        return self.root.joinpath(*parts)

    def _partial(self, name: str) -> Path:
        return self._folder / hashlib.sha256(name.encode(errors="replace")).hexdigest()


@contextmanager
def _storing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ProjectError(f"{name} could not be stored: {cause_of(error)}.") from error
