"""Where what can be recomputed is kept: never in a project."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def private_cache_folder(name: str) -> Path:
    """Raises `OSError` if the folder cannot be made, or belongs to somebody else."""
    home = os.environ.get("JGCVIZ_CACHE") or user_cache_path("jgcviz", appauthor=False)
    folder = Path(home) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder
