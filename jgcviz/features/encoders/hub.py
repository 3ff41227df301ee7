"""Find a model's files: in a folder, in Hugging Face's cache, or by a download that says so."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from typing import Any, Final

from tqdm import tqdm

from jgcviz.errors import InputError, cause_of
from jgcviz.features.encoders import model_files
from jgcviz.late_imports import importing
from jgcviz.progress import Cancelled, Progress, silent

INSTALL: Final = 'pip install ".[encoders]"'
_LIBRARIES: Final = ("torch", "transformers", "sentence_transformers", "py3langid")
# Pickled weights and a model's own code are never fetched.
_FILES: Final[dict[str, Any]] = {
    "allow_patterns": ["*.json", "*.txt", "*.safetensors", *model_files.TOKENIZERS],
    "ignore_patterns": ["onnx/*", "openvino/*"],
}
_ANEW: Final = "encode the project anew with `jgcviz serve PROJECT --encoder {}`"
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


def located(model: str) -> str:
    """A hub's name as it is, and a folder's path so that it holds in any directory."""
    if not os.path.isdir(model):  # noqa: PTH112 - `Path` raises for a name that is too long
        return model
    path = Path(model)
    # A link keeps its own name, since the view is named after it.
    return str(path.parent.resolve() / path.name if path.is_symlink() else path.resolve())


def require_libraries() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        cause = "the extra `encoders` is not installed"
        raise UnavailableError(cause, f"Run `{INSTALL}` in a clone of jgcviz")


def folder_of(model: str, progress: Progress = silent, revision: str | None = None) -> Path:
    """The model at that revision. The network is used only for one that is not here yet."""
    require_libraries()
    # A folder may have a hub model's name by chance.
    if Path(model).is_absolute() or (revision is None and Path(model).is_dir()):
        folder = Path(model)
        if not folder.is_dir():
            remedy = "Put the model there, or give --encoder the folder that holds it now"
            raise UnavailableError(f"there is no folder {model}", remedy)
    else:
        folder = _snapshot(model, None if model_files.is_digest(revision) else revision, progress)
    require_unchanged(model, folder, revision)
    return folder


def local_folder_of(model: str, revision: str | None) -> Path | None:
    """Quick: it neither downloads the model nor checks its files."""
    if Path(model).is_absolute():
        return Path(model)
    return _usable_copy(model, revision) if all(map(find_spec, _LIBRARIES)) else None


def revision_of(model: str, folder: Path) -> str:
    """A hub model's commit, or the digest of a folder's files."""
    return _digest(folder) if Path(model).is_dir() else folder.name


def has_changed(folder: Path, revision: str | None) -> bool:
    return model_files.is_digest(revision) and _digest(folder) != revision


def require_unchanged(model: str, folder: Path, revision: str | None) -> None:
    if has_changed(folder, revision):
        cause = f"the model in {model} has changed since it encoded the project's samples"
        raise UnavailableError(cause, f"Put the earlier one back, or {_ANEW.format(model)}")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _digest(folder: Path) -> str:
    try:
        return model_files.digest_of(folder)
    except OSError as error:
        raise InputError(f"--encoder: {folder} cannot be read: {cause_of(error)}.") from error


def _snapshot(model: str, commit: str | None, progress: Progress) -> Path:
    try:
        return _fetched(model, commit, progress)
    except Cancelled:
        raise
    except Exception as error:  # the hub, its HTTP client and the disk each have their own kinds
        if folder := _usable_copy(model, commit):
            return folder
        raise _explained(model, commit, error) from error


def _fetched(model: str, commit: str | None, progress: Progress) -> Path:
    with importing:
        from huggingface_hub import errors, get_cached_repo_tree, snapshot_download
        from huggingface_hub.utils import disable_progress_bars
    with suppress(errors.CachedRepoTreeNotFoundError, errors.LocalEntryNotFoundError):
        # Without the cached file list, another program's partial download looks complete.
        get_cached_repo_tree(model, revision=commit)
        return Path(snapshot_download(model, revision=commit, local_files_only=True, **_FILES))
    with disable_progress_bars():
        files = snapshot_download(model, revision=commit, dry_run=True, **_FILES)
    size = sum(file.file_size or 0 for file in files if file.will_download)
    step = f"Downloading {model} ({size / 1e6:,.0f} MB) from huggingface.co, only this once"
    _log.warning("%s. `--encoder none` does without it.", step)
    progress(step, 0)
    bar = _bar_for(lambda done: progress(step, min(1.0, done / max(size, 1))))
    return Path(snapshot_download(model, revision=commit, tqdm_class=bar, **_FILES))


def _bar_for(report: Callable[[float], None]) -> Any:
    """In place of the hub's own. A report that raises ends the download, as closing must."""

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self._counts_bytes, self._done = options.get("unit") == "B", 0.0
            super().__init__(*arguments, **options | {"file": StringIO()})

        def update(self, n: float | None = 1) -> None:
            self._done += n or 0
            if self._counts_bytes:
                report(self._done)

    return Bar


def _usable_copy(model: str, commit: str | None) -> Path | None:
    """Other programs fetch only the files that they load, and those are enough."""
    with importing:
        from huggingface_hub import snapshot_download
    needed = _FILES | {"allow_patterns": model_files.NEEDED}
    try:
        folder = Path(snapshot_download(model, revision=commit, local_files_only=True, **needed))
    except (OSError, ValueError):
        return None
    return folder if any(folder.rglob("*.safetensors")) else None


def _explained(model: str, commit: str | None, error: Exception) -> UnavailableError:
    with importing:
        from huggingface_hub import errors
    reason: BaseException = error
    while isinstance(reason, errors.DryRunError) and reason.__cause__:
        reason = reason.__cause__
    log_in = "run `hf auth login` or set HF_TOKEN"
    if isinstance(reason, errors.GatedRepoError):
        remedy = f"Ask for access at https://huggingface.co/{model}, then {log_in}"
        return UnavailableError(f"{model} is gated", remedy)
    if isinstance(reason, errors.RevisionNotFoundError) and commit:
        cause = f"{model} no longer has the commit {commit}, which encoded the project's samples"
        remedy = f"Remove it with --encoder none, then {_ANEW.format(model)}"
        return UnavailableError(cause, remedy)
    if isinstance(reason, errors.RepositoryNotFoundError | errors.HFValidationError):
        cause = f"{model} is neither a folder here nor a model that huggingface.co shows you"
        return UnavailableError(cause, f"Check the name. For a private model, {log_in}")
    why = first_line(reason).rstrip(".")[:200]
    cause = f"{model} is not here, and could not be fetched from huggingface.co ({why})"
    remedy = "Go online once, or give --encoder a folder that holds the model"
    return UnavailableError(cause, remedy)
