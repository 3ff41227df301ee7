"""The files that make a model what it is, and whether those in a folder have changed."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Final

from jgcviz.arrays import fingerprint

_NAMES: Final = (
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "router_config.json",
    "sentence_*_config.json",
    "*processor_config.json",
    "model*.safetensors",
    "model.safetensors.index.json",
    "*token*.json",
    "*vocab*.json",
    "vocab.txt",
    "merges.txt",
    "dict.txt",
)
TOKENIZERS: Final = ("*.model", "*.codes", "*.spm", "*.tokenizer")
_MODULES: Final = ("", "[0-9]_*/", "*_[0-9]_*/")  # as sentence-transformers names their folders
NEEDED: Final = [folder + name for folder in _MODULES for name in _NAMES + TOKENIZERS]
_DIGEST: Final = "sha256:"


def is_digest(revision: str | None) -> bool:
    """Whether it is a folder's revision, and not a hub's commit."""
    return revision is not None and revision.startswith(_DIGEST)


def digest_of(folder: Path) -> str:
    """By content, so a copy has the same. The files are read again only if they were touched."""
    return _digest(folder, stamp_of(folder))


def stamp_of(folder: Path) -> str:
    """Quick. It changes when the model does, and also when its files are only touched."""
    stats = ((name, path.stat()) for name, path in _files(folder).items())
    return fingerprint(*((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats))


@lru_cache
def _digest(folder: Path, _stamp: str) -> str:
    digest = hashlib.sha256()
    for name, path in _files(folder).items():
        with path.open("rb") as file:
            digest.update(f"{hashlib.file_digest(file, 'sha256').hexdigest()} {name}\n".encode())
    return _DIGEST + digest.hexdigest()


def _files(folder: Path) -> dict[str, Path]:
    """Without the hidden twins that macOS adds to a copy."""
    paths = (path for pattern in NEEDED for path in folder.glob(pattern))
    kept = (path for path in paths if path.is_file() and not path.name.startswith("."))
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in kept))
