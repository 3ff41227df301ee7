import itertools
import json
import time

import pytest
from internals import uid_of
from samples import blobs, first_of_each, named

from jgcviz import Project
from jgcviz.web.app import create_app


class Tab:
    """What the page's scripts send, without a browser."""

    def __init__(self, app, project, client, author=""):
        self.http, self.client, self.author = app.server.test_client(), client, author
        self._project, self.api = project, f"/api/{uid_of(project)}"
        self.numbers = itertools.count(1)

    def action(self, kind, **details):
        origin = {"client": self.client, "author": self.author, "seq": next(self.numbers)}
        return {"kind": kind, **origin, **details}

    def label(self, row, name, **details):
        return self.action("label", groups=[{"name": name, "rows": [row]}], **details)

    def post(self, path, **body):
        return self.http.post(f"{self.api}/{path}", json=body).json

    def send(self, *actions):
        return self.post("actions", actions=actions)

    def queue(self, **body):
        while (offers := self.post("queue", client=self.client, **body)["offers"]) is None:
            time.sleep(0.005)  # as the page does, while the ranking is made
        return [offer["row"] for offer in offers]

    def frame(self, **query):
        self._project._workspace.model.current()
        query = {"author": self.author} | query
        content = self.http.get(f"{self.api}/frame", query_string=query).data
        return json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])


@pytest.fixture
def project(tmp_path):
    views, truth = blobs(per_class=60)
    labels, truth = named(first_of_each(truth)), [f"c{value}" for value in truth]
    with Project.create(tmp_path / "work", views, labels=labels, truth=truth) as opened:
        opened.wait()
        yield opened


@pytest.fixture
def app(project):
    return create_app(project)


@pytest.fixture
def open_tab(app, project):
    return lambda client="tab", author="": Tab(app, project, client, author)
