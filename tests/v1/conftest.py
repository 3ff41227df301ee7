from contextlib import closing

import pytest
from samples import tickets

from jgcviz import Project
from jgcviz.web.app import create_app
from jgcviz.web.guard import Access
from jgcviz.web.library import Library

TABLE, TRUTH = tickets()


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Project.create(tmp_path / "tickets", TABLE[["id", "text"]][:150]) as opened:
        opened.label(TRUTH[:15])
        yield opened


@pytest.fixture
def server(project):
    with closing(Library(project._workspace, is_lent=True)) as library:
        yield create_app(library, Access("secret")).server


@pytest.fixture
def http(server):
    client = server.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer secret"
    return client
