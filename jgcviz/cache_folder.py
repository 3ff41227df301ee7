"""Where what can be recomputed is kept: never in a project."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def private_cache_folder(name: str) -> Path:
    """Raises `OSError` if the folder cannot be made, or belongs to somebody else."""
    home = os.environ.get("JGCVIZ_CACHE") or user_cache_path("jgcviz", appauthor=False)
    folder = Path(home) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


def drop_oldest(folder: Path, most_bytes: int) -> None:
    """Keep the files that were written last, as far as they fit."""
    files = []
    for file in folder.iterdir():
        with suppress(OSError):  # another program may have dropped it
            stat = file.stat()
            files.append((-stat.st_mtime, stat.st_size, file))
    total = 0
    for _, size, file in sorted(files):
        total += size
        if total > most_bytes:
            with suppress(OSError):
                file.unlink()
