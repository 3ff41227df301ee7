"""One spelling for the texts that differ only in case, in accents or in Unicode's form."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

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
_BLOCK = 2**18  # bytes or characters at a time; looking one up takes twenty bytes


def folded(text: str) -> str:
    return _folded_block([text])[0]


def folded_column(texts: pa.Array) -> pa.Array:
    """As `folded`. Only the texts that are not ASCII go through Python."""
    needs_more = pc.invert(pc.string_is_ascii(texts))
    others = texts.filter(needs_more)
    block_of = np.cumsum(pc.binary_length(others).to_numpy()) // _BLOCK
    starts = np.unique(block_of, return_index=True)[1].tolist()
    blocks = [
        pa.array(_folded_block(others[start:end].to_pylist()), texts.type)
        for start, end in pairwise([*starts, len(others)])
    ]
    lower = pc.ascii_lower(texts)
    return pc.replace_with_mask(lower, needs_more, pa.concat_arrays(blocks)) if blocks else lower


def _folded_block(texts: list[str]) -> list[str]:
    texts = [unicodedata.normalize("NFC", text).casefold() for text in texts]
    whole = "".join(texts)
    whole = "".join(_bare(whole[at : at + _BLOCK]) for at in range(0, len(whole), _BLOCK))
    ends = np.cumsum([len(text) for text in texts]).tolist()
    texts = [whole[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    for ligature, letters in _LIGATURES.items():
        if ligature in whole:
            texts = [text.replace(ligature, letters) for text in texts]
    if _LOOSE_ACCENTS.search(whole):
        texts = [_LOOSE_ACCENTS.sub("", text) for text in texts]
    return texts


def _bare(text: str) -> str:
    """NumPy looks the letters up several times faster than `str.translate` would."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    return _bare_letters().take(codes).tobytes().decode("utf-32-le")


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
