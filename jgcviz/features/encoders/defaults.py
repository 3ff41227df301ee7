"""The models that are used when none is named; docs/reference/encoders.md says why these."""

import re
from collections.abc import Callable, Sequence
from typing import Final

import numpy as np
from PIL import Image

from jgcviz.arrays import sample_rows
from jgcviz.features.encoders.hub import require_libraries
from jgcviz.late_imports import importing

ENGLISH: Final = ("sentence-transformers/all-MiniLM-L6-v2", "intfloat/e5-small-v2")
MULTILINGUAL: Final = ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",)
PHOTOGRAPHS: Final = ("facebook/dinov2-small",)
READS: Final = dict.fromkeys(ENGLISH + MULTILINGUAL, "texts") | dict.fromkeys(PHOTOGRAPHS, "images")
FOREIGN: Final = "Over a tenth of these texts are not in English"  # begins a note

# The defaults' families, and the models whose names say so.
_ENGLISH_ONLY = re.compile(r"all-(MiniLM|mpnet|\w*roberta)-.*|e5-(small|base|large).*|.*-en(-v.*)?")
_SURVEYED_TEXTS = 300
_PASSAGE_BYTES = 30  # a language cannot be told from less, so shorter texts are joined
_FOREIGN_ODDS = 10  # the log odds against English that settle it
_FOREIGN_SHARE = 0.1
_GLYPH_SIDE = 64
_TINT = 10  # of 255; a scan or a JPEG of something grey has channels that differ by less


def for_texts(texts: Sequence[str]) -> tuple[str, ...]:
    return MULTILINGUAL if foreign_share(texts) > _FOREIGN_SHARE else ENGLISH


def language_notes(names: Sequence[str], usual: Callable[[], Sequence[str]]) -> list[str]:
    """For a batch that meets these models. ``usual`` gives those that it would get by itself."""
    if not names or not all(map(_ENGLISH_ONLY.fullmatch, names)) or usual() != MULTILINGUAL:
        return []
    return [
        f"{FOREIGN}, the only language of {' and '.join(names)}, so expect more mistakes. Change "
        f"to a multilingual model with `jgcviz serve PROJECT --encoder {MULTILINGUAL[0]}`. "
        "Your labels stay."
    ]


def for_images(images: Sequence[Image.Image]) -> tuple[str, ...]:
    """Small grey pictures, such as digits, are no photographs, and keep to the descriptors."""

    def is_photograph(image: Image.Image) -> bool:
        tint = np.ptp(np.asarray(image.convert("RGB")), axis=2).max()
        return bool(max(image.size) > _GLYPH_SIDE or tint > _TINT)

    return PHOTOGRAPHS if any(map(is_photograph, images)) else ()


def foreign_share(texts: Sequence[str]) -> float:
    """The share of the texts that are clearly not English."""
    require_libraries()
    with importing:
        import py3langid

    passages = [""]
    for row in sample_rows(len(texts), _SURVEYED_TEXTS):
        if len(passages[-1].encode(errors="replace")) >= _PASSAGE_BYTES:
            passages.append("")
        passages[-1] = f"{passages[-1]} {texts[row][:500]}".strip()
    scores = (dict(py3langid.rank(one.encode(errors="replace"))) for one in passages)
    return float(np.mean([max(one.values()) - one["en"] > _FOREIGN_ODDS for one in scores]))
