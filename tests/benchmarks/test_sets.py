import subprocess
from io import BytesIO
from zipfile import ZipFile

import pandas as pd
import pytest
from PIL import Image

from benchmarks import labeling_protocol, real_work_protocol
from benchmarks.sets.__main__ import RECIPES, main
from benchmarks.sets.photos import photos_in
from benchmarks.sets.recipe import Recipe, copy_of, table_of
from benchmarks.sets.sources import Package, Repository


def git(folder, *arguments):
    who = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", "-C", folder, *who, *arguments], text=True).strip()


@pytest.fixture
def recipes(tmp_path):
    """From a repository whose table was emptied after the pinned commit."""
    origin = tmp_path / "host/owner/name"
    for colour in "red", "blue":
        (origin / "photos" / colour).mkdir(parents=True)
        for number in range(3):
            Image.new("RGB", (512, 64), colour).save(origin / f"photos/{colour}/{number}.jpg")
    table = pd.DataFrame({"truth": list("ab" * 5), "value": range(10)})
    table.to_csv(origin / "table.csv", index=False)
    git(origin, "init", "--quiet")
    git(origin, "add", ".")
    git(origin, "commit", "--quiet", "--message=First")
    source = Repository("owner/name", git(origin, "rev-parse", "HEAD"), str(tmp_path / "host"))
    (origin / "table.csv").write_text("")
    git(origin, "commit", "--quiet", "--all", "--message=Second")
    write_table = table_of(lambda files: pd.read_csv(BytesIO(files.read("table.csv"))), most=4)
    return {
        "tables/few.csv": Recipe("Ada", source, write_table),
        "photos/colours.csv": Recipe("Bo", source, photos_in("photos", 4)),
    }


def test_a_table_comes_from_the_pinned_commit_and_is_the_same_each_time(recipes, tmp_path, capsys):
    main([str(tmp_path / "first"), "few"], recipes)
    assert capsys.readouterr().out == "tables/few.csv: Ada\n"
    table = pd.read_csv(tmp_path / "first/tables/few.csv")
    assert list(table) == ["id", "value", "truth"]
    assert list(table.id) == ["r0000", "r0001", "r0002", "r0003"]
    assert list(table.truth) == ["ab"[value % 2] for value in table.value]

    (tmp_path / "host").rename(tmp_path / "gone")  # so only the kept clone can serve
    main([str(tmp_path / "second"), "--sources", str(tmp_path / "first/sources")], recipes)
    assert pd.read_csv(tmp_path / "second/tables/few.csv").equals(table)


def test_photos_are_shrunk_and_keep_their_class_under_a_number(recipes, tmp_path):
    main([str(tmp_path), "photos"], recipes)
    table = pd.read_csv(tmp_path / "photos/colours.csv")
    with ZipFile(tmp_path / "photos/colours.zip") as archive:
        assert archive.namelist() == list(table.id) == [f"000{n}.jpg" for n in range(4)]
        images = [Image.open(BytesIO(archive.read(name))) for name in table.id]
    assert {image.size for image in images} == {(256, 32)}
    assert [image.getpixel((0, 0))[0] > 128 for image in images] == list(table.truth == "red")


def test_a_wheel_that_is_there_is_read_without_installing_it(tmp_path):
    with ZipFile(tmp_path / "some_data-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("some_data/file", "content")
    recipe = Recipe("Ada", Package("some-data", "1.0"), copy_of("some_data/file"))
    recipe.build(tmp_path / "sets/copy", tmp_path)
    assert (tmp_path / "sets/copy").read_text() == "content"


def test_an_unknown_name_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path), "nothing"])
    assert "There is no set nothing." in capsys.readouterr().err


def test_every_file_of_the_protocols_has_a_recipe():
    named = [*real_work_protocol.EVERY_SET.values(), *labeling_protocol.EVERY_SET.values()]
    assert {file for file in named if not callable(file)} <= set(RECIPES)
