"""How to read the sources."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, Final, Self

from jgcviz.errors import InputError
from jgcviz.features.encoders.hub import located
from jgcviz.schema import Dataset, Habits, Role

NONE: Final = "none"  # for ids, labels, the truth or encoders
_BY_ROLE: Final = {
    "id": "id_column",
    "picture": "image_column",
    "labels": "labels",
    "truth": "truth",
}
_TEXTS = (
    "id_column",
    "image_column",
    "previews",
    "sheet",
    "image_shape",
    "encoding",
    "tag_separator",
)
_LISTS = ("views", "ignore", "descriptors", "encoders", "roles", "unlabeled", "weak_labels")
_CHOICES: dict[str, tuple[object, ...]] = {
    "header": (True, False),
    "keep_repeats": (True, False),
    "tags": (True, False),
    "decimal": (".", ","),
    "samples_in": ("rows", "columns"),
    "image_order": ("C", "F"),
    "combine": ("rows", "columns"),
}


@dataclass(frozen=True)
class ReadOptions:
    """Each option overrides a guess; None leaves the guess to the reader.

    ``labels`` and ``truth`` are each a column or variable name, a path to a file of ids and
    labels, a mapping from id to class, a Series, or one value a sample.
    """

    labels: Any = None
    truth: Any = None
    id_column: str | None = None
    views: tuple[str, ...] = ()  # each "NAME=PATTERN,PATTERN", or one name or pattern
    ignore: tuple[str, ...] = ()  # patterns of columns and variables that are no features
    text_column: str | tuple[str, ...] | None = None
    image_column: str | None = None
    previews: str | None = None  # a folder of pictures, named by id
    header: bool | None = None
    header_rows: int | None = None  # all but the first are skipped, as a survey's questions are
    decimal: str | None = None
    sheet: str | None = None
    samples_in: str | None = None
    image_shape: str | None = None  # "HEIGHTxWIDTH" or "HEIGHTxWIDTHx3"
    image_order: str | None = None
    descriptors: tuple[str, ...] = ()
    encoders: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()  # each "COLUMN=feature" or "COLUMN=shown"; see `of` for the rest
    unlabeled: tuple[str, ...] = ()  # values of a label column that are no class
    encoding: str | None = None
    picture_size: int | None = None  # the longer side of the copies that the page zooms into
    combine: str | None = None  # of tables with the same columns
    keep_repeats: bool | None = None  # of added rows with no ids that are just like known ones
    weak_labels: tuple[str, ...] = ()  # each "COLUMN" or "COLUMN:CONFIDENCE"
    tags: bool | None = None  # whether a sample may have any number of classes
    tag_separator: str | None = None
    # The rest are the program's, not the user's.
    guesses_classes: bool = False  # whether a class column may be guessed from its values alone
    defers: bool = False  # whether slow encoding may stop after a first portion
    postpones_encoders: bool = False  # whether the usual ones may join once the project is open
    is_dry: bool = False  # for a summary alone: no model is loaded, and no word is counted
    watch: Callable[[Any, dict[str, str]], None] = lambda table, roles: (
        None
    )  # gets each table's roles
    like: Dataset | None = None  # read new samples as this data set's were
    classes: tuple[str, ...] = ()  # that it has now
    likely_encoding: str | None = None  # of those files that are not Unicode
    confined_to: Path | None = None  # for uploads: no path may lead out of this folder

    def __post_init__(self) -> None:
        for name in _TEXTS:
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"{name} must be text, not {value!r}.")
        if not isinstance(self.text_column, str | tuple | None) or not all(
            isinstance(name, str) for name in self.text_columns
        ):
            raise InputError(f"text_column must be text or a list of it, not {self.text_column!r}.")
        for name, allowed in _CHOICES.items():
            if (value := getattr(self, name)) is not None and value not in allowed:
                choices = " or ".join(map(repr, allowed))
                raise InputError(f"{name} must be {choices}, not {value!r}.")
        if self.picture_size is not None and not (
            isinstance(self.picture_size, int) and 0 <= self.picture_size <= 8192
        ):
            raise InputError(f"--picture-size must be from 0 to 8192, not {self.picture_size!r}.")
        if self.tag_separator and not self.tags:
            raise InputError("--tag-separator needs --tags.")
        if self.header_rows is not None and self.header_rows not in range(1, 21):
            raise InputError(f"--header-rows must be from 1 to 20, not {self.header_rows!r}.")
        try:
            b" ".decode(self.encoding or "utf-8", "ignore")
        except LookupError:
            raise InputError(
                f"--encoding: there is no {self.encoding!r}. Try one like cp1252."
            ) from None

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        known = [option.name for option in fields(cls)][:-7]
        for keyword in keywords:
            if keyword not in known:
                choices = ", ".join(get_close_matches(keyword, known, 1) or known)
                raise InputError(f"There is no option {keyword!r}. Try {choices}.")
        given = {name: _normalised(name, value) for name, value in keywords.items()}
        plain, holders, weak = [], dict[str, str](), list[tuple[str, str]]()
        texts = []
        for choice in given.get("roles", ()):
            column, _, role = choice.rpartition("=")
            if role in _BY_ROLE:
                if (other := holders.setdefault(role, column)) != column:
                    raise InputError(
                        f"--role: one column can be the {role}, not both {other!r} and {column!r}."
                    )
                given[_BY_ROLE[role]] = column
            elif role == Role.TEXT:
                texts.append(column)
            elif role in (Role.FEATURE, Role.SHOWN):
                plain.append(choice)
            elif role in (Role.WEAK, Role.CONFIDENCE):
                weak.append((column, role))
            else:
                raise InputError(f"--role takes COLUMN={'|'.join([*Role][:9])}, not {choice!r}.")
        given["weak_labels"] = (*given.get("weak_labels", ()), *_paired(weak))
        given["roles"] = tuple(plain)
        options = cls(**given)
        return replace(options, text_column=(*options.text_columns, *texts)) if texts else options

    @property
    def text_columns(self) -> list[str]:
        given = self.text_column or ()
        return [given] if isinstance(given, str) else list(dict.fromkeys(given))

    @cached_property
    def column_roles(self) -> dict[str, str]:
        """For the readers, to which a column of weak labels is one that is only shown."""
        weak = {name: Role.SHOWN.value for pair in self.weak_columns for name in pair if name}
        return weak | self.chosen_roles

    @cached_property
    def chosen_roles(self) -> dict[str, str]:
        return dict(choice.rpartition("=")[::2] for choice in self.roles)

    @cached_property
    def weak_columns(self) -> list[tuple[str, str]]:
        """Each with its confidence's column, or with "". The last colon parts them."""
        pairs = (one.rpartition(":")[::2] if ":" in one else (one, "") for one in self.weak_labels)
        return list(dict(pairs).items())

    @cached_property
    def habits(self) -> Habits:
        """Of the first table of ``like``."""
        parts = self.like.reading.get("parts", ()) if self.like is not None else ()
        return next((part["habits"] for part in parts if "habits" in part), Habits())

    def remembered(self) -> dict[str, Any]:
        """As JSON, the options that new samples of the same kind need too."""
        names = {"text_column", *_TEXTS, *_LISTS, *_CHOICES} - {
            "previews",
            "sheet",
            "header",
            "decimal",
            "encoding",
            "combine",
            "keep_repeats",
            "tag_separator",
        }
        return {name: value for name in sorted(names) if (value := getattr(self, name))}

    def allowed(self, path: Path) -> Path:
        """A path that an option or a file names, unless it leads out of the uploads."""
        if self.confined_to is None:
            return path
        inside = Path(os.path.realpath(self.confined_to / path))
        if not inside.is_relative_to(os.path.realpath(self.confined_to)):
            raise InputError(f"{path.name!r} is not among the uploaded files.")
        return inside

    @property
    def encoder_models(self) -> list[str]:
        """Each encoder once: its name, or its folder if that is allowed."""
        models = dict.fromkeys(one for one in self.encoders if one != NONE)
        return [str(self.allowed(Path(one))) if Path(one).exists() else one for one in models]

    @property
    def view_patterns(self) -> list[tuple[str, list[str]]]:
        """Each view's name, which may be empty, and its patterns."""
        split = [view.partition("=")[::2] if "=" in view else ("", view) for view in self.views]
        return [(name.strip(), [p.strip() for p in rest.split(",")]) for name, rest in split]

    @property
    def patterns_of_views(self) -> list[str]:
        return [pattern for _, patterns in self.view_patterns for pattern in patterns]

    @property
    def label_columns(self) -> list[str]:
        """The names that hold classes if a source has them, and so are never features."""
        return [given for given in (self.labels, self.truth) if isinstance(given, str)]


def _paired(roles: list[tuple[str, str]]) -> list[str]:
    """A confidence belongs to the weak labels that were named before it, or else to the first."""
    confidences = {column: "" for column, role in roles if role == Role.WEAK}
    last = next(iter(confidences), None)
    for column, role in roles:
        if role == Role.WEAK:
            last = column
        elif last is None or confidences[last]:
            raise InputError(f"The confidence {column!r} needs a column of weak labels of its own.")
        else:
            confidences[last] = column
    return [f"{one}:{sure}" if sure or ":" in one else one for one, sure in confidences.items()]


def _normalised(name: str, value: Any) -> Any:
    """Take the forms that are natural in Python as well as the commands' text."""
    if name == "views" and isinstance(value, Mapping):
        return tuple(
            f"{view}={columns if isinstance(columns, str) else ','.join(columns)}"
            for view, columns in value.items()
        )
    if name == "roles" and isinstance(value, Mapping):
        return tuple(f"{column}={role}" for column, role in value.items())
    if name in _LISTS:
        several = isinstance(value, list | tuple)
        items = [str(item) for item in (value if several else [value]) if item is not None]
        if name in ("ignore", "descriptors"):
            items = [part.strip() for item in items for part in item.split(",")]
        if name == "encoders":
            items = [NONE if item.lower() == NONE else located(item) for item in items]
        return tuple(filter(None, items))
    if name == "text_column" and isinstance(value, list | tuple):
        return tuple(value) or None
    if name == "image_shape" and isinstance(value, list | tuple):
        return "x".join(map(str, value))
    return os.fspath(value) if name in _TEXTS and isinstance(value, os.PathLike) else value
