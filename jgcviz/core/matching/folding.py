"""One spelling for the texts that differ only in case, in accents or in Unicode's form."""

import re
import unicodedata
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.arrays import Array

# Marks in other scripts make other words, so only Latin and Greek letters lose theirs.
_LATIN_AND_GREEK = (range(0xC0, 0x250), range(0x370, 0x400), range(0x1E00, 0x2000))
_WHOLE_LETTERS = dict(zip("ıłøđħё", "ilodhе", strict=True))  # noqa: RUF001
_LIGATURES = {"æ": "ae", "œ": "oe"}
# Those that no single character holds. The mark comes first, as that is quicker to search for.
_LOOSE_ACCENTS = re.compile("[\u0300-\u036f](?<=[a-z\u03b1-\u03c9].)[\u0300-\u036f]*")
_BLOCK_ROWS = 1000


def folded(text: str) -> str:
    return _folded_block([text])[0]


def folded_column(texts: pa.Array) -> pa.Array:
    """As `folded`. Only the texts that are not ASCII go through Python."""
    needs_more = pc.invert(pc.string_is_ascii(texts))
    others = texts.filter(needs_more)
    blocks = [
        pa.array(_folded_block(others[start : start + _BLOCK_ROWS].to_pylist()), texts.type)
        for start in range(0, len(others), _BLOCK_ROWS)
    ]
    lower = pc.ascii_lower(texts)
    return pc.replace_with_mask(lower, needs_more, pa.concat_arrays(blocks)) if blocks else lower


def _folded_block(texts: list[str]) -> list[str]:
    """NumPy looks the letters up several times faster than `str.translate` would."""
    texts = [unicodedata.normalize("NFC", text).casefold() for text in texts]
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), "<u4")
    whole = _bare_letters().take(codes).tobytes().decode("utf-32-le")
    ends = np.cumsum([len(text) for text in texts]).tolist()
    texts = [whole[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    for ligature, letters in _LIGATURES.items():
        if ligature in whole:
            texts = [text.replace(ligature, letters) for text in texts]
    if ((codes >= 0x300) & (codes < 0x370)).any():
        texts = [_LOOSE_ACCENTS.sub("", text) for text in texts]
    return texts


@cache
def _bare_letters() -> Array:
    """For each code point, the one that stands for it."""
    table = np.arange(0x110000, dtype="<u4")
    for letter, bare in _WHOLE_LETTERS.items():
        table[ord(letter)] = ord(bare)
    for block in _LATIN_AND_GREEK:
        for code in block:
            table[code] = table[ord(unicodedata.normalize("NFD", chr(code))[0])]
    return table
