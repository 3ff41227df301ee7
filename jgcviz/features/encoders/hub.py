"""Find a model's files: in a folder, in Hugging Face's cache, or by a download that says so."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

from jgcviz.arrays import fingerprint
from jgcviz.errors import InputError
from jgcviz.late_imports import importing
from jgcviz.progress import Cancelled, Progress, silent

INSTALL: Final = 'pip install ".[encoders]"'
_LIBRARIES: Final = ("torch", "transformers", "sentence_transformers", "py3langid")
# Pickled weights and a model's own code are never fetched.
_FILES: Final[dict[str, Any]] = {
    "allow_patterns": ["*.json", "*.txt", "*.model", "*.safetensors"],
    "ignore_patterns": ["onnx/*", "openvino/*"],
}
_log = logging.getLogger(__name__)


class UnavailableError(InputError):
    """A model cannot be had on this machine. ``remedy`` is a sentence without its full stop."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return f"--encoder: {self.cause}. {self.remedy}."


def view_name(model: str) -> str:
    return Path(model).name or Path(model).resolve().name


def require_libraries() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        cause = "the extra `encoders` is not installed"
        raise UnavailableError(cause, f"Run `{INSTALL}` in a clone of jgcviz")


def folder_of(model: str, progress: Progress = silent) -> Path:
    """The network is used only for a model that is not here yet."""
    require_libraries()
    if Path(model).is_dir():
        return Path(model)
    with importing:
        from huggingface_hub import errors, get_cached_repo_tree, snapshot_download
        from huggingface_hub.utils import disable_progress_bars
    with _explained(model):
        with suppress(errors.CachedRepoTreeNotFoundError, errors.LocalEntryNotFoundError):
            # Without the cached file list, another program's partial download looks complete.
            get_cached_repo_tree(model)
            return Path(snapshot_download(model, local_files_only=True, **_FILES))
        try:
            with disable_progress_bars():
                files = snapshot_download(model, dry_run=True, **_FILES)
        except errors.DryRunError:
            return Path(snapshot_download(model, **_FILES))  # offline: what is here, or the cause
        size = sum(file.file_size or 0 for file in files if file.will_download)
        step = f"Downloading {model} ({size / 1e6:,.0f} MB) from huggingface.co, only this once"
        _log.warning("%s. `--encoder none` does without it.", step)
        progress(step, 0)
        return Path(snapshot_download(model, **_FILES))


def revision_of(folder: Path) -> str:
    """Changes when the model does."""
    files = [path for path in sorted(folder.glob("*")) if path.is_file()]
    return fingerprint(*((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files))


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


@contextmanager
def _explained(model: str) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:  # the hub, its HTTP client and the disk each have their own kinds
        why = first_line(error.__cause__ or error).rstrip(".")[:200]
        cause = f"{model} is not here, and could not be fetched from huggingface.co ({why})"
        remedy = "Go online once, or give --encoder a folder that holds the model"
        raise UnavailableError(cause, remedy) from error
