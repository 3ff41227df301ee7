"""Pack calls for another machine, with the large objects that they share packed apart."""

import io
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from jgcviz.errors import InputError


@dataclass(frozen=True)
class PackedCall:
    call: bytes
    shared: list[object]  # what the call refers to by position


def pack(work: Callable[[Any], Any], item: object, shared_types: tuple[type, ...]) -> PackedCall:
    shared: list[object] = []

    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> int | None:
            if not isinstance(value, shared_types):
                return None
            shared.append(value)
            return len(shared) - 1

    stream = io.BytesIO()
    Packer(stream, pickle.HIGHEST_PROTOCOL).dump((work, item))
    return PackedCall(stream.getvalue(), shared)


def run_packed(senders_version: str, call: bytes, *shared: object) -> Any:
    require_version(senders_version, [version("jgcviz")])  # a worker may have joined since

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, position: int) -> object:
            return shared[position]

    work, item = Unpacker(io.BytesIO(call)).load()
    return work(item)


def require_version(wanted: str, found: Sequence[object]) -> None:
    """``found`` holds each worker's version of jgcviz, or its failure to find one."""
    for other in found:
        if other != wanted:
            has = f"jgcviz {other}" if isinstance(other, str) else "no jgcviz"
            raise InputError(f"A worker has {has}. Install jgcviz {wanted} on every worker.")
