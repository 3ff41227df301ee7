"""Problems that a user can fix. The command line and the page show their text as it is."""

import os
from enum import StrEnum


class Code(StrEnum):
    """What went wrong, for code that reacts to an error. The text is for people, and may change."""

    FAILED = "failed"
    BAD_INPUT = "bad_input"
    BAD_PARAMETER = "bad_parameter"  # the subject is its name, with which the text begins
    UNUSABLE_COLUMN = "unusable_column"  # the subject is its name
    UNUSABLE_IDS = "unusable_ids"
    UNSURE_ENCODING = "unsure_encoding"
    SEVERAL_LABELS = "several_labels"  # in one cell; the subject says where
    CUT_UPLOAD = "cut_upload"
    UNUSABLE_PROJECT = "unusable_project"
    DAMAGED_LOG = "damaged_log"
    DAMAGED_DATA = "damaged_data"
    OTHER_PROJECT = "other_project"  # a page speaks of a project that the server does not have
    UNKNOWN_SAMPLE = "unknown_sample"  # the subject is the id
    UNKNOWN_CLASS = "unknown_class"  # the subject is the name
    NOT_FOUND = "not_found"
    UNAUTHORIZED = "unauthorized"  # the token or the link is missing, wrong or withdrawn
    FORBIDDEN = "forbidden"
    NOT_SAVED = "not_saved"
    TOO_LARGE = "too_large"
    DISK = "disk"


class JgcvizError(Exception):
    """Base class of every problem that a user can fix."""

    code = Code.FAILED

    def __init__(self, *args: object, code: Code | None = None, subject: str | None = None) -> None:
        super().__init__(*args)
        self.code = code or self.code
        self.subject = subject


class InputError(JgcvizError, ValueError):
    """A source, an id, a class name or a setting cannot be used."""

    code = Code.BAD_INPUT


class UnsureEncodingError(InputError):
    """``choices`` has each likely encoding, with some of the file's words as that reads them."""

    code = Code.UNSURE_ENCODING

    def __init__(self, title: str, choices: dict[str, str]) -> None:
        super().__init__(title, choices, subject=title)
        self.title, self.choices = title, choices

    def __str__(self) -> str:
        readings = "; ".join(f"{name} reads {words!r}" for name, words in self.choices.items())
        return f"{self.title} is not UTF-8. Which is right? {readings}. Name it with --encoding."


class ProjectError(JgcvizError):
    """A project folder cannot be created, opened or used."""

    code = Code.UNUSABLE_PROJECT


class SaveError(ProjectError):
    """An action could not be written, so it has not happened. It is safe to repeat."""

    code = Code.NOT_SAVED


def cause_of(error: OSError) -> str:
    """The system's own few words. Arrow and HDF5 wrap them in many more."""
    is_known = isinstance(error.errno, int) and error.errno > 0
    return os.strerror(error.errno or 0) if is_known else error.strerror or str(error)
