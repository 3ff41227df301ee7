import zipfile
from contextlib import closing
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from jgcviz.web.app import create_app
from jgcviz.web.library import Library

TABLE = "id,x,y,picture\n" + "".join(f"s{row},{row},{row % 3},PATH\n" for row in range(12))


@pytest.fixture
def upload(tmp_path, monkeypatch):
    """Sends one file, reads it with the options, and returns the server's last answer."""
    monkeypatch.chdir(tmp_path)
    library = Library(None)
    http = create_app(library).server.test_client()

    def send(name, content, **options):
        key = http.post("/data/uploads", json={}).json["key"]
        url = f"/data/uploads/{key}"
        stored = http.put(url, query_string={"name": name}, data=content).json
        refused = stored or http.post(f"{url}/read", json=options).json
        library.upload(key).reading.wait()
        return (refused if "error" in refused else None) or http.get(url).json

    yield send
    library.close()


def test_an_upload_is_summarised(upload):
    assert upload("table.csv", TABLE)["summary"]["samples"] == 12


@pytest.mark.parametrize("name", ["../up.csv", "/root.csv", "a/../../b.csv", "..\\up.csv", ""])
def test_a_file_name_cannot_leave_the_upload_folder(upload, name):
    assert "cannot be the name" in upload(name, TABLE)["error"]


@pytest.mark.parametrize("option", ["labels", "truth", "previews", "encoders", "confined_to"])
def test_an_option_cannot_name_a_path_on_the_server(upload, tmp_path, option):
    (tmp_path / "private.csv").write_text("id,label\ns1,secret\n")
    for path in tmp_path / "private.csv", "private.csv":
        answer = upload("table.csv", TABLE, **{option: str(path)})
        assert answer.get("error") or answer["failure"]
        assert "secret" not in str(answer)


def test_a_colon_in_a_name_is_fine(upload):
    assert upload("12:30.csv", TABLE)["names"] == ["12:30.csv"]


def test_a_class_that_a_project_would_refuse_is_refused_early_and_the_rows_still_show(upload):
    answer = upload("a.csv", f"f,label\n1,{'long ' * 50}\n")
    assert "the limit is 200" in answer["failure"]
    assert [column["cells"][0][:4] for column in answer["tables"][0]["columns"]] == ["1", "long"]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(Library(None)) as library:
        yield Site(library)


class Site:
    def __init__(self, library):
        self.library, self.http = library, create_app(library).server.test_client()

    def post(self, path, **body):
        return self.http.post(f"/data/{path}", json=body).json

    def announce(self, key, files):
        files = [{"name": name, "size": len(one), "changed": 1} for name, one in files.items()]
        return dict(self.post(f"uploads/{key}/expect", files=files)["offsets"])

    def put(self, key, name, content, **more):
        asked = {"name": name} | more
        return self.http.put(f"/data/uploads/{key}", query_string=asked, data=content).json

    def drop(self, files):
        key = self.post("uploads")["key"]
        for name, content in files.items():
            self.put(key, name, content)
        return key

    def read(self, key, query="", **options):
        self.post(f"uploads/{key}/read?{query}", **options)
        self.library.upload(key).reading.wait()
        return self.http.get(f"/data/uploads/{key}").json

    def start(self, files, name="first"):
        self.read(key := self.drop(files))
        return self.library.named(self.post(f"uploads/{key}/start", name=name)["name"]).uid


def test_a_cut_upload_never_passes_for_a_whole_one_and_goes_on(site):
    content, key = TABLE.encode(), site.post("uploads")["key"]
    files = {"a.csv": content, "b.csv": content.replace(b"s", b"t")}
    assert site.announce(key, files) == {"a.csv": 0, "b.csv": 0}
    site.put(key, "a.csv", content, offset=0)
    site.put(key, "b.csv", files["b.csv"][:50], offset=0)
    site.library._uploads.pop(key).close()  # as after a restart
    status = site.read(key)
    assert (status["code"], "1 of 2 files" in status["failure"]) == ("cut_upload", True)
    assert "error" in site.post(f"uploads/{key}/start", name="half")
    assert site.announce(key, files) == {"b.csv": 50}
    assert "out of place" in site.put(key, "b.csv", files["b.csv"][60:], offset=60)["error"]
    site.put(key, "b.csv", files["b.csv"][40:], offset=40)
    assert site.read(key)["summary"]["samples"] == 24


def test_an_addition_follows_the_roles_on_screen(site):
    uid = site.start({"a.csv": TABLE})
    key = site.drop({"b.csv": "id,x,y,picture,verdict\nn1,1,2,PATH,good\ns0,0,0,PATH,bad\n"})
    status = site.read(key, f"uid={uid}&or-new", roles={"verdict": "labels"})
    said = [status["addition"][name] for name in ("new", "known", "labels", "new_classes")]
    assert (status["adds"], said) == (True, [1, 1, 1, ["good"]])
    assert site.post(f"uploads/{key}/add", uid=uid) == {"added": 1}
    assert site.library.project(uid).summary()["classes"] == ["good"]
    last = site.http.get(f"/data/catalogue?uid={uid}").json["lastAddition"]
    assert site.post("undo-addition", uid=uid, addition=last["id"]) == {"removed": 1}
    assert "no longer" in site.post("undo-addition", uid=uid, addition=last["id"])["error"]
    assert site.http.get(f"/api/{uid}/facts").json["samples"] == 12


def test_files_of_another_kind_are_read_as_a_new_project(site):
    uid = site.start({"a.csv": TABLE})
    status = site.read(key := site.drop({"b.csv": "x,depth\n1,2\n3,5\n"}), f"uid={uid}&or-new")
    assert (status["adds"], status["summary"]["samples"]) == (False, 2)
    assert "lacks the column 'y'" in site.read(key, f"uid={uid}")["failure"]


def test_dropped_photos_come_back_as_the_same_files_after_a_rename(site):
    def photo(shade):
        tags = Image.Exif()
        tags[ExifTags.Base.Model] = f"camera {shade}"
        Image.new("RGB", (1400, 900), (shade, 0, 0)).save(file := BytesIO(), "JPEG", exif=tags)
        return file.getvalue()

    name = f"DCIM/{'a long name ' * 8}é.JPG"
    first, second = {name: photo(0), "DCIM/2.jpg": photo(80)}, {name: photo(160)}
    uid = site.start(first)
    site.post(f"uploads/{site.drop(second)}/add", uid=uid)
    assert site.post("rename", project="first", name="Trip 2") == {"name": "Trip-2"}
    reply = site.http.get(f"/api/{uid}/export?format=zip", buffered=True)
    with zipfile.ZipFile(BytesIO(reply.data)) as archive:
        assert archive.read(name.replace("DCIM", "unlabeled")) == first[name]
        assert {*map(archive.read, archive.namelist())} == {*first.values(), *second.values()}


def test_a_removed_project_can_be_restored_and_a_taken_name_is_refused(site):
    uid, _ = site.start({"a.csv": TABLE}), site.start({"a.csv": TABLE}, "second")
    assert "already" in site.post("rename", project="first", name="second")["error"]
    site.post("remove", name="first")
    catalogue = site.http.get("/data/catalogue").json
    assert ([one["name"] for one in catalogue["projects"]], catalogue["removed"]) == (
        ["second"],
        ["first"],
    )
    assert "has been removed" in site.http.get(f"/api/{uid}/facts").json["error"]
    site.post("restore", name="first")
    assert site.http.get(f"/api/{uid}/facts").json["name"] == "first"
