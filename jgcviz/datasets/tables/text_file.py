"""The bytes of a text file, gzipped or not, as text."""

import gzip
import zlib
from pathlib import Path
from typing import Final

from charset_normalizer import from_bytes

from jgcviz import limits
from jgcviz.errors import InputError

_CHUNK_BYTES: Final = 1 << 24
_SIGNATURES: Final = {
    b"PK\x03\x04": "an xlsx workbook or a zip file",
    b"PAR1\x15": "a Parquet file",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook, which must be saved as .xlsx",
    b"\x93NUMPY": "an .npy array",
}


def read_text(path: Path, notes: list[str]) -> str:
    data = _unpacked(path)
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{path.name} is not text but {kind}. Correct the end of its name.")
    try:
        text = data.decode("utf-8-sig")  # never left to a guess, as exports must come back exactly
    except UnicodeDecodeError:
        match = from_bytes(data, cp_isolation=["utf_16", "cp1252"], threshold=10).best()
        text = str(match) if match else "\0"
        if match and not match.bom:
            notes.append(f"{path.name} is not UTF-8, so it is read as Windows-1252.")
    if text[:4096].count("\0") > len(text[:4096]) / 4 or (b"\0" in data[:512] and _is_noise(text)):
        raise InputError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252.")
    if not text or text.isspace():
        raise InputError(f"{path.name} is empty.")
    return text


def _is_noise(text: str) -> bool:
    return len({character for character in text[:512] if character < " "}) > 12


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            return file.read()
        try:
            with gzip.open(file) as packed:
                while packed.read(_CHUNK_BYTES):  # measured first, so a refusal needs no memory
                    limits.UNPACKED.check(packed.tell(), path.name)
                packed.seek(0)
                return packed.read()
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path.name} is a damaged gzip file: {error}.") from error
