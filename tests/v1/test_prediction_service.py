import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.request import Request, urlopen

import pandas as pd
import pytest
from samples import tickets

from jgcviz import JgcvizError, Project
from jgcviz.core.prediction.served import Served
from jgcviz.web.guard import Access
from jgcviz.web.v1.predicting import prediction_app

TABLE, TRUTH = tickets()
TEXTS = ["my card is stolen", "zebra xylophone"]


def test_one_command_serves_a_saved_classifier(project, tmp_path):
    project.export(tmp_path / "saved.jgcviz")
    command = [sys.executable, "-m", "jgcviz", "serve-predictions", "saved.jgcviz", "--port", "0"]
    env = os.environ | {"JGCVIZ_TOKEN": "secret"}
    with subprocess.Popen(
        [*command, "--prefix", "tickets/"], stdout=subprocess.PIPE, env=env, text=True
    ) as process:
        try:
            url = re.search(r"http://\S+/tickets/v1/predictions", process.stdout.readline())[0]
            body, headers = (
                json.dumps({"samples": TEXTS}).encode(),
                {"Content-Type": "application/json"},
            )
            with pytest.raises(OSError, match="401") as refusal:
                urlopen(Request(url, body, headers))
            refusal.value.close()
            with urlopen(Request(url, body, headers | {"Authorization": "Bearer secret"})) as reply:
                found = json.load(reply)["items"]
        finally:
            process.terminate()
    wanted = project.predict(TEXTS, probabilities=True)
    assert [one["probabilities"]["card"] for one in found] == wanted["probability:card"].tolist()
    assert [one["unfamiliar"] for one in found] == [False, True]


def test_it_follows_a_project_that_is_being_labeled(project, monkeypatch):
    monkeypatch.setattr("jgcviz.core.prediction.served._PAUSE", 0.02)
    with closing(Served(project.folder)) as served:
        http = prediction_app(served, Access()).test_client()

        def model_once(holds):
            deadline = time.monotonic() + 60
            while not holds(model := http.get("/v1/model").json) and time.monotonic() < deadline:
                time.sleep(0.02)
            return model

        def label():
            return http.post("/v1/predictions", json={"samples": TEXTS}).json["items"][0]["label"]

        assert label() == "card"
        project.rename_class("card", "plastic")
        model_once(lambda model: "plastic" in model["classes"])
        assert label() == "plastic"
        project.label(dict.fromkeys(TRUTH.index[:15]))
        assert "no labels" in model_once(lambda model: model["warning"])["warning"]
        assert label() == "plastic"
        assert http.get("/v1/projects").status_code == 404


def test_what_cannot_predict_is_refused_at_the_start(tmp_path):
    Project.create(tmp_path / "empty", TABLE[["id", "text"]]).close()
    for name, words in ("empty", "no labels yet"), ("absent", "no classifier or project"):
        with pytest.raises(JgcvizError, match=words):
            Served(tmp_path / name)


def test_an_encoder_is_loaded_once_for_all_requests(text_model, tmp_path, monkeypatch):
    texts = pd.DataFrame(
        {
            "text": [
                f"{word} and more words, number {at}" for at in range(15) for word in ("cat", "dog")
            ]
        }
    )
    with Project.create(
        tmp_path / "work", texts, text_column="text", encoders=[text_model]
    ) as project:
        project.label({"0": "cat", "1": "dog"})
        project.export(tmp_path / "saved.jgcviz")
    http = prediction_app(Served(tmp_path / "saved.jgcviz"), Access()).test_client()
    monkeypatch.setattr("jgcviz.features.encoders.networks.text_network", None)
    assert (
        http.post("/v1/predictions", json={"samples": ["a new cat"]}).json["items"][0]["label"]
        == "cat"
    )


def test_requests_at_once_get_what_one_alone_does(project):
    with closing(Served(project.folder)) as served, ThreadPoolExecutor(8) as pool:
        app = prediction_app(served, Access())

        def ask(_):
            return app.test_client().post("/v1/predictions", json={"samples": TEXTS}).json

        assert [*pool.map(ask, range(150))] == [ask(0)] * 150
