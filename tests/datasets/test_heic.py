"""HEIC needs an extra."""

import numpy as np
import pytest
from PIL import Image

from jgcviz.errors import InputError

PICTURE = Image.linear_gradient("L").resize((32, 32))
HEIC_HEADER = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"


def test_it_is_read_like_any_photo(read, tmp_path):
    pillow_heif = pytest.importorskip("pillow_heif")
    PICTURE.save(tmp_path / "a.png")
    pillow_heif.from_pillow(PICTURE).save(tmp_path / "phone.HEIC", quality=95)
    one, other = read(tmp_path, descriptors="pixels").views[0].values
    assert np.abs(one - other).max() < 5


def test_without_the_extra_the_refusal_and_the_note_name_it(read, tmp_path, monkeypatch):
    Image.init()
    monkeypatch.delitem(Image.OPEN, "HEIF", raising=False)
    (tmp_path / "phone.heic").write_bytes(HEIC_HEADER)
    with pytest.raises(InputError, match=r"phone.heic.*\[heic\]"):
        read(tmp_path)
    PICTURE.save(tmp_path / "a.png")
    PICTURE.save(tmp_path / "converted.heic", "JPEG")
    data = read(tmp_path)
    assert data.ids == ["a.png", "converted.heic"]
    assert "[heic]" in " ".join(data.notes)
