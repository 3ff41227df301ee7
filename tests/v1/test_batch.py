"""Next week's batch over HTTP alone, and what a program is told when it errs."""

import base64
import re
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from samples import blobs, tagged_tickets, tickets

TABLE, TRUTH = tickets()
AT = "/v1/projects/tickets"


def every_item(http, path, **query):
    items, offset = [], 0
    while offset is not None:
        page = http.get(path, query_string=query | {"offset": offset, "limit": 70}).json
        items, offset = items + page["items"], page["next"]
    assert len(items) == page["total"]
    return items


def answer(http, items):
    labels = {one["id"]: TRUTH[one["id"]] for one in items}
    return http.post(f"{AT}/labels", json={"labels": labels, "author": "script"}).json


def test_next_weeks_batch(http, project):
    upload = http.post("/v1/uploads").json["upload"]
    batch = TABLE[["id", "text"]][140:].to_csv(index=False)
    assert http.put(f"/v1/uploads/{upload}?name=week-2.csv", data=batch).status_code == 204
    planned = http.post(f"{AT}/samples", json={"upload": upload, "dry_run": True}).json
    assert (planned["new"], planned["known"], len(project.ids)) == (90, 10, 150)
    assert http.post(f"{AT}/samples", json={"upload": upload}).json["ids"] == [*TABLE.id[150:]]

    weak = {"labels": dict(zip(TABLE.id, TABLE.guess, strict=True)), "confidence": {"t0": 0.5}}
    assert http.put(f"{AT}/weak-labels/maker/model", json=weak).status_code == 204
    assert http.get(f"{AT}/weak-labels").json["items"][0]["name"] == "maker/model"
    suggested = http.get(f"{AT}/suggestions?count=5").json["items"]
    assert [one["text"] for one in suggested] == [
        TABLE.text[int(one["id"][1:])] for one in suggested
    ]
    assert answer(http, suggested) == {"labels": 5, "new_classes": []}
    while due := http.post(f"{AT}/target", json={"accuracy": 0.85, "seed": 0}).json["items"]:
        answer(http, due)
    report = http.get(f"{AT}/audit").json["report"]
    assert report["reached"] and report["statement"] == str(project.report())

    wanted = project.predictions(probabilities=True)
    found = every_item(http, f"{AT}/predictions", probabilities="true")
    assert [one["label"] for one in found] == wanted.label.tolist()
    assert [one["probabilities"]["rate"] for one in found] == wanted["probability:rate"].tolist()
    labels = every_item(http, f"{AT}/labels")
    assert [one["id"] for one in labels] == wanted.id[wanted.source == "human"].tolist()
    assert {one["author"] for one in labels} == {None, "script"}
    with http.get(f"{AT}/export?format=parquet&columns=true") as export:
        assert pd.read_parquet(BytesIO(export.data)).label.tolist() == wanted.label.tolist()
        assert "at least 85%" in unquote(export.headers["Jgcviz-Notes"])


def test_an_audit_an_undo_and_an_addition_that_is_taken_out(http, project):
    added = http.post(f"{AT}/samples", json={"samples": [{"id": "007", "text": "a stolen card"}]})
    assert added.json["ids"] == ["007"]
    counts = {"name": "tickets", "samples": 151, "labeled": 15, "tags": False}
    assert http.get(AT).json.items() >= counts.items()
    assert http.get(f"{AT}/predictions?id=007").json["items"][0]["label"] == "card"
    assert http.delete(f"{AT}/last-addition").json == {"ids": ["007"]}
    drawn = http.post(f"{AT}/audit", json={"size": 10}).json["items"]
    answer(http, drawn)
    assert http.get(f"{AT}/audit").json["report"]["accuracy"] == [*project.report().accuracy]
    assert http.post(f"{AT}/undo?author=script").json == {"done": True}
    assert http.get(f"{AT}/audit").json == {"waiting": drawn, "report": None, "hunt": None}


def test_unseen_samples_are_predicted_as_in_python_and_a_text_is_never_a_path(
    http, project, tmp_path
):
    (tmp_path / "notes.txt").write_text("refund return money back purchase merchant")
    texts = ["my card is stolen", str(tmp_path / "notes.txt"), ""]
    found = http.post(f"{AT}/predictions", json={"samples": texts}).json["items"]
    wanted = project.predict(pd.DataFrame({"text": texts}))
    assert [one["confidence"] for one in found] == wanted.confidence.tolist()
    assert [one["unfamiliar"] for one in found] == wanted.unfamiliar.tolist()
    assert len(project.ids) == 150


def test_projects_of_photos_arrays_and_tags(http):
    def photo(colour):
        Image.new("RGB", (16, 16), colour).save(file := BytesIO(), "PNG")
        return base64.b64encode(file.getvalue()).decode()

    photos = {f"{at}.png": photo((255 * (at % 2), at, 255 - 255 * (at % 2))) for at in range(12)}
    table, _ = tagged_tickets(40)
    rows = blobs(classes=2, spread=0.1)[0][0].tolist()
    for name, samples, labels, unseen in (
        (
            "photos",
            {"files": photos},
            {"0.png": "a", "1.png": "b"},
            {"files": {"x.png": photo("blue")}},
        ),
        ("array", {"samples": rows}, {"0": "a", "59": "b"}, {"samples": rows[1:2]}),
    ):
        made = http.post("/v1/projects", json={"name": name, **samples}).json
        at = f"/v1/projects/{made['id']}"
        assert http.post(f"{at}/labels", json={"labels": labels, "add_classes": True}).json[
            "new_classes"
        ] == ["a", "b"]
        assert http.post(f"{at}/predictions", json=unseen).json["items"][0]["label"] == "a"
    picture = http.get("/v1/projects/photos/picture?id=1.png")
    assert np.asarray(Image.open(BytesIO(picture.data)).convert("RGB"))[0, 0, 0] > 200

    sent = {"name": "tags", "samples": table.to_dict("records"), "options": {"tags": True}}
    assert http.post("/v1/projects", json=sent).json["tags"]
    http.post(
        "/v1/projects/tags/labels",
        json={"labels": {"t1": ["a", "b"], "t2": [], "t3": {"a": True}}, "add_classes": True},
    )
    assert [one["label"] for one in every_item(http, "/v1/projects/tags/labels")] == [
        ["a", "b"],
        [],
        ["a"],
    ]
    assert {one["name"] for one in every_item(http, "/v1/projects")} == {
        "tickets",
        "photos",
        "array",
        "tags",
    }


@pytest.mark.parametrize(
    ("request_", "body", "status", "code", "words"),
    [
        ("GET /v1/projects/other", None, 404, "not_found", "no project 'other'"),
        ("GET /v1/other", None, 404, "not_found", "not found"),
        (f"GET {AT}/target", None, 405, "bad_input", "not allowed"),
        (f"GET {AT}/predictions?id=t999", None, 400, "unknown_sample", "t999"),
        (f"GET {AT}/predictions?limit=0", None, 400, "bad_input", "limit"),
        (f"GET {AT}/predictions?probability=true", None, 400, "bad_input", "no such parameter"),
        (
            f"POST {AT}/samples?dry_run=true",
            {"samples": ["a"]},
            400,
            "bad_input",
            "no such parameter",
        ),
        (
            f"POST {AT}/samples",
            {"samples": ["a"], "dryrun": True},
            400,
            "bad_input",
            "no such field",
        ),
        (f"GET {AT}/suggestions?seeking=owl", None, 400, "unknown_class", "owl"),
        (
            f"POST {AT}/labels",
            {"labels": {"t20": "card", "x": "card"}},
            400,
            "unknown_sample",
            "'x'",
        ),
        (f"POST {AT}/labels", {"labels": {"t20": ["card"]}}, 400, "bad_input", "tags=True"),
        (f"POST {AT}/labels", {"labels": {"t20": "Card"}}, 400, "unknown_class", "add_classes"),
        (f"POST {AT}/labels", None, 400, "bad_input", "JSON object"),
        (f"POST {AT}/samples", {}, 400, "bad_input", "exactly one"),
        (f"POST {AT}/samples", {"upload": "../x"}, 404, "not_found", "no such upload"),
        (f"POST {AT}/samples", {"files": {"../a.csv": ""}}, 400, "bad_input", "cannot be the name"),
        (f"POST {AT}/samples", {"files": {"a.csv": "id,text"}}, 400, "bad_input", "not base64"),
        (
            f"POST {AT}/predictions",
            {"samples": ["a"], "options": {"encoders": ["x"]}},
            400,
            "bad_input",
            "Encoders",
        ),
        (f"POST {AT}/predictions", {"samples": [[1.0], "a"]}, 400, "bad_input", "one length"),
    ],
)
def test_an_error_has_a_code_and_changes_nothing(
    http, project, request_, body, status, code, words
):
    method, path = request_.split()
    reply = http.open(path, method=method, json=body)
    assert (reply.status_code, reply.json["code"]) == (status, code)
    assert words in reply.json["error"]
    assert len(project.history()) == 1


def test_the_manuals_script_does_it_on_a_real_server(project, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs/reference/http.md").read_text("utf-8")
    script = re.search(r"```py\n(.*?)```", manual, re.S)[1]
    monkeypatch.setenv("JGCVIZ_TOKEN", "a-long-secret")
    TABLE[["id", "text"]][150:].to_csv("next-week.csv", index=False)
    by_text = dict(zip(TABLE.text, TRUTH, strict=True))
    names = {"input": lambda question: by_text[question.splitlines()[0]]}
    exec(script.replace("http://127.0.0.1:8050/", project.serve().partition("?")[0]), names)
    names["session"].close()
    assert "at least 90% of all 240" in capsys.readouterr().out.lower()
    assert pd.read_csv("labeled.csv").id.tolist() == TABLE.id.tolist()
