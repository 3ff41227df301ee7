import pytest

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
