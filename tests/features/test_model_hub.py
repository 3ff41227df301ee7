"""Models from a hub, which is a small server of these tests."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import pytest

from jgcviz import Classifier, JgcvizError, Project
from jgcviz.features.encoders import hub
from jgcviz.progress import Cancelled

MODEL, FIRST, SECOND = "maker/tiny", "1" * 40, "2" * 40
TEXTS = pd.DataFrame({"text": ["cat", "dog", "cat cat", "dog dog"]})


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Reply)
        self.commits, self.refusal = {}, None

    def publish(self, commit, folder):
        self.commits[commit] = {path.name: path.read_bytes() for path in folder.iterdir()}


class Reply(BaseHTTPRequestHandler):
    def do_GET(self):
        commits, parts = self.server.commits, unquote(urlsplit(self.path).path).split("/")
        if MODEL not in self.path:
            return self.reply(404, X_Error_Code="RepoNotFound")
        if "resolve" in parts:
            return self.file(parts[4], parts[5])
        if "tree" not in parts:
            return self.reply(200, json.dumps({"id": MODEL, "sha": max(commits)}).encode())
        if parts[6] not in commits:
            return self.reply(404, X_Error_Code="RevisionNotFound")
        files = [
            {"type": "file", "path": name, "size": len(content), "oid": tag_of(content)}
            for name, content in commits[parts[6]].items()
        ]
        return self.reply(200, json.dumps(files).encode())

    do_HEAD = do_GET  # noqa: N815

    def file(self, revision, name):
        if self.server.refusal:
            return self.reply(401, X_Error_Code=self.server.refusal)
        commit = max(self.server.commits) if revision == "main" else revision
        content = self.server.commits[commit][name]
        return self.reply(200, content, X_Repo_Commit=commit, ETag=tag_of(content))

    def reply(self, status, content=b"", **headers):
        self.send_response(status)
        for name, value in (headers | {"Content_Length": len(content)}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


def tag_of(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture
def server(text_model, tmp_path, monkeypatch):
    from huggingface_hub import constants

    with Hub() as server:
        server.publish(FIRST, text_model)
        address = f"http://127.0.0.1:{server.server_port}"
        files = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def block(monkeypatch):
    """As a proxy does that refuses the connection."""
    import httpx2

    def refuse(*_, **__):
        raise httpx2.ProxyError("403 Forbidden")

    monkeypatch.setattr(httpx2.Client, "send", refuse)


def test_a_project_keeps_to_its_commit_when_main_moves(server, retrain, tmp_path, monkeypatch):
    labels = {"0": "cat", "1": "dog"}
    with Project.create(tmp_path / "work", TEXTS, labels=labels, encoders=MODEL) as project:
        project.classifier().save(tmp_path / "saved.jgcviz")
        expected = project.classifier().predict_proba(["dog cat"])
    server.publish(SECOND, retrain())
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "elsewhere"))
    assert hub.folder_of(MODEL).name == SECOND
    with Project.open(tmp_path / "work") as project:
        project.add(["dog"], keep_repeats=True)
        dataset = project._workspace.dataset
        view = dataset.views[-1]
        assert (view.encoder, view.revision) == (MODEL, FIRST)
        np.testing.assert_allclose(view.values[4], view.values[1], atol=1e-5)
        [cosines] = project._workspace.model.meaning.fits(dataset, ["cat"])
        np.testing.assert_allclose(cosines[:, 0], view.values @ view.values[0], atol=1e-5)
    loaded = Classifier.load(tmp_path / "saved.jgcviz")
    np.testing.assert_allclose(loaded.predict_proba(["dog cat"]), expected, atol=1e-5)


def test_a_folder_may_stand_in_for_it_with_a_warning(server, text_model, tmp_path, caplog):
    with Project.create(tmp_path / "work", TEXTS, encoders=MODEL) as project:
        assert project.add(["cat dog"], encoders=text_model) == ["4"]
    assert f"stands in for {MODEL}" in caplog.text


def test_a_commit_that_is_gone_is_not_replaced(server):
    with pytest.raises(JgcvizError, match=f"no longer has the commit {SECOND}"):
        hub.folder_of(MODEL, revision=SECOND)


@pytest.mark.parametrize("with_file_list", [False, True])
def test_another_programs_copy_is_used_behind_a_proxy(server, monkeypatch, with_file_list):
    from huggingface_hub import hf_hub_download, snapshot_download

    needed = list(server.commits[FIRST])
    server.commits[FIRST]["data_config.json"] = b"{}"
    for name in needed:
        hf_hub_download(MODEL, name)
    if with_file_list:
        snapshot_download(MODEL, allow_patterns=needed)
    block(monkeypatch)
    assert hub.folder_of(MODEL).name == hub.folder_of(MODEL, revision=FIRST).name == FIRST


def test_a_copy_that_lacks_a_needed_file_is_not_used(server, monkeypatch):
    from huggingface_hub import snapshot_download

    snapshot_download(MODEL, ignore_patterns="vocab.txt")
    block(monkeypatch)
    with pytest.raises(hub.UnavailableError, match=r"is not here.*403 Forbidden"):
        hub.folder_of(MODEL)


def test_a_gated_model_says_how_to_get_access(server):
    server.refusal = "GatedRepo"
    with pytest.raises(hub.UnavailableError, match=r"is gated.*hf auth login") as raised:
        hub.folder_of(MODEL)
    assert "Go online" not in str(raised.value)


def test_an_unknown_name_is_not_blamed_on_the_network(server):
    with pytest.raises(hub.UnavailableError, match="Check the name"):
        hub.folder_of("maker/tyni")


def test_tokenizers_files_are_fetched_and_code_is_not(server):
    wanted = {*server.commits[FIRST], "bpe.codes", "source.spm", "prophetnet.tokenizer"}
    server.commits[FIRST] = dict.fromkeys([*wanted, "own.py", "pytorch_model.bin"], b"x")
    assert {path.name for path in hub.folder_of(MODEL).iterdir()} == wanted


def test_a_download_reports_its_progress_and_can_be_stopped(server):
    def stop_at_first_bytes(step, share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        hub.folder_of(MODEL, stop_at_first_bytes)
    shares = []
    assert hub.folder_of(MODEL, lambda step, share: shares.append(share)).name == FIRST
    assert max(shares) > 0.5
