import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError

MIXED = ["a1,a2,b,hue,day,label", "1,2,3,red,1970-01-02,x", "4,5,6,Blue,1970-01-04,y"]


def read_like(data, path):
    return read_dataset(path, ReadOptions(like=data))


def test_columns_are_grouped_and_ignored(read, write):
    path = write("a.csv", *MIXED)
    views = read(path, views=["a*", "rest=b,hue,day"]).views
    assert [(view.name, view.columns) for view in views] == [
        ("a", ("a1", "a2")),
        ("rest", ("b", "hue=blue", "hue=red", "day")),
    ]
    assert views[1].values.tolist() == [[3, 0, 1, 1], [6, 1, 0, 3]]
    data = read(path, ignore="a*")
    assert (data.views[0].columns, list(data.details)) == (("b",), ["a1", "a2", "hue", "day"])
    assert "not used as features: 'hue', 'day'" in " ".join(data.notes)


def test_a_table_of_only_categories_is_encoded(read):
    frame = pd.DataFrame({name: list("xyxy") for name in "abcde"})
    assert read(frame).views[0].values[:2].tolist() == [[1, 0] * 5, [0, 1] * 5]


def test_the_order_of_day_and_month_is_never_guessed(read, write):
    with pytest.raises(InputError, match="row 2, column 'day': '01/02/1970' may have"):
        read(write("a.csv", "f,day", "1,01/02/1970"), views="day")
    data = read(write("a.csv", "f,day", "1,01/02/1970", "2,13/01/1970"), views="day")
    assert data.views[0].values.tolist() == [[31], [12]]


def test_new_samples_get_the_same_columns(read, write):
    data = read(write("a.csv", *MIXED), views="all=a*,b,hue,day")
    new = read_like(data, write("new.csv", "day,hue,b,extra,a2,a1", "1970-01-03,green,,9,2,1"))
    assert [(view.name, view.columns) for view in new.views] == [("all", data.views[0].columns)]
    assert_array_equal(new.views[0].values, [[1, 2, np.nan, 0, 0, 2]])
    with pytest.raises(InputError, match="lacks the column 'a2'"):
        read_like(data, write("new.csv", "day,hue,b,a1", "1970-01-03,red,1,1"))


def test_text_gives_counts_and_previews(read, write):
    texts = ["the cat saw the dog", "prices rose again this year", ""]
    data = read(write("a.csv", "id,remark", *(f"s{at},{text}" for at, text in enumerate(texts))))
    assert data.texts == texts
    assert [(view.name, view.missing) for view in data.views] == [("words", 1), ("characters", 1)]
    assert sorted(data.views[0].values[[0]].data) == [1, 1, 1, 2]
    new = read_like(data, write("new.csv", "id,remark", "n,The"))
    assert (new.views[0].values @ data.views[0].values.T).toarray().tolist() == [[2, 0, 0]]


def test_ignored_text_is_still_a_preview(read):
    data = read(pd.DataFrame({"f": [1, 2], "t": ["a", "b"]}), text_column="t", ignore="t")
    assert (data.texts, len(data.views)) == (["a", "b"], 1)


def test_image_paths_give_previews_and_views_if_nothing_else_does(read, write, tmp_path):
    Image.new("L", (8, 8), 90).save(tmp_path / "p.png")
    alone = read(write("a.csv", "path,label", "p.png,x", "gone.png,y"), descriptors="pixels")
    assert [(view.name, view.missing) for view in alone.views] == [("pixels", 1)]
    assert "pixels" in [view.name for view in read(tmp_path / "a.csv").views]
    beside = read(write("b.csv", "path,f", "p.png,1", "gone.png,2"))
    assert [view.name for view in beside.views] == ["b"]
    assert (np.diff(beside.pictures.offsets) > 0).tolist() == [True, False]


def test_rows_of_pixels_are_images(read):
    pixels = np.random.default_rng(0).integers(0, 256, (3, 64))
    pixels[0, :2] = 0, 255
    data = read(pd.DataFrame(pixels).assign(label=list("xyx")), image_shape="8x8")
    assert_array_equal(data.pictures.data, pixels.reshape(3, 8, 8))
