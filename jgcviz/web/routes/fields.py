"""Checked values from a request's JSON."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from flask import request

from jgcviz.errors import InputError

T = TypeVar("T")


def body() -> Mapping[str, Any]:
    content = request.get_json()
    if not isinstance(content, dict):
        raise InputError("The request must be a JSON object.")
    return content


def field(content: Mapping[str, Any], name: str, kind: type[T]) -> T:
    value = optional(content, name, kind)
    if value is None:
        raise InputError(f"The request lacks {name}.")
    return value


def optional(content: Mapping[str, Any], name: str, kind: type[T]) -> T | None:
    value = content.get(name)
    if value is not None and type(value) is not kind:
        raise InputError(f"{name} must be of type {kind.__name__}.")
    return value


def pair(text: str | None) -> tuple[int, int] | None:
    """Two class ids, written as ``3,5``."""
    if not text:
        return None
    if not (found := re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", text)):
        raise InputError("pair must be two class ids with a comma between them.")
    return int(found[1]), int(found[2])


def author(content: Mapping[str, Any]) -> str:
    return optional(content, "author", str) or ""


def rows(content: Mapping[str, Any], name: str, count: int) -> list[int]:
    values = optional(content, name, list) or []
    if not all(type(row) is int and 0 <= row < count for row in values):
        raise InputError(f"{name} must be row numbers below {count}.")
    return list(dict.fromkeys(values))
