"""Walk a version 5 MATLAB file's headers: SciPy allocates by them, and lists only the outermost."""

import math
import struct
import zlib
from typing import IO, Final

from jgcviz import limits

_ORDERS: Final = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_MATRIX, _COMPRESSED = 14, 15  # types of element
_CELL, _STRUCT, _OBJECT, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 5, 16, 17  # classes of matrix
_CHUNK_BYTES: Final = 1 << 16
_MOST_AXES: Final = 32


def check_v5_sizes(file: IO[bytes], title: str) -> None:
    """Other versions pass. A damaged file raises ValueError or the error of zlib."""
    order = _ORDERS.get(file.read(128)[124:])
    total = 0
    while order and len(tag := file.read(8)) == 8:
        kind, size = struct.unpack(f"{order}II", tag)
        end = file.tell() + size
        walk = _Walk(file, order, kind == _COMPRESSED, title, total)
        if kind == _COMPRESSED:
            kind, size = walk.tag()
        if kind == _MATRIX:
            walk.matrix(size, outermost=True)
        total = walk.total
        file.seek(end)


class _Walk:
    """Through one variable, holding a chunk at a time."""

    def __init__(self, file: IO[bytes], order: str, packed: bool, title: str, total: int) -> None:
        self._file, self._order, self._title = file, order, title
        self._inflater = zlib.decompressobj() if packed else None
        self._chunk, self._offset, self._position = b"", 0, 0
        self.total = total

    def tag(self) -> tuple[int, int]:
        """The type, and how many bytes follow. A small element lies within its tag."""
        kind, size = struct.unpack(f"{self._order}II", self._read(8))
        return (kind & 0xFFFF, 0) if kind >> 16 else (kind, size)

    def matrix(self, size: int, outermost: bool = False) -> None:
        if not size:
            return
        end = self._position + size
        kind = struct.unpack(f"{self._order}4I", self._read(16))[2] & 0xFF
        count = 1 if kind == _OPAQUE else math.prod(self._shape())
        if kind in (_CELL, _STRUCT, _OBJECT):
            limits.SAMPLES.check(count, f"{self._title}: a cell or struct")
        elif kind not in (_FUNCTION, _OPAQUE):
            self.total += size if kind == _SPARSE else max(size, count)
            limits.UNPACKED.check(self.total, self._title)
            if outermost:
                return
        while self._position < end:
            element, length = self.tag()
            if element == _MATRIX:
                self.matrix(length)
            else:
                self._skip(length + -length % 8)

    def _shape(self) -> tuple[int, ...]:
        size = self.tag()[1]
        if size > 4 * _MOST_AXES:
            raise ValueError("an array has too many axes")
        return struct.unpack_from(f"{self._order}{size // 4}I", self._read(size + -size % 8))

    def _skip(self, size: int) -> None:
        for done in range(0, size, _CHUNK_BYTES):
            self._read(min(_CHUNK_BYTES, size - done))

    def _read(self, size: int) -> bytes:
        while len(self._chunk) - self._offset < size:
            self._chunk, self._offset = self._chunk[self._offset :] + self._more(), 0
        self._offset += size
        self._position += size
        return self._chunk[self._offset - size : self._offset]

    def _more(self) -> bytes:
        inflater = self._inflater
        stored = (inflater and inflater.unconsumed_tail) or self._file.read(_CHUNK_BYTES)
        data = inflater.decompress(stored, _CHUNK_BYTES) if inflater else stored
        if not data and (not stored or (inflater and inflater.eof)):
            raise ValueError("it ends inside a variable")
        return data
