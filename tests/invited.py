"""An owner and annotators of one server, without a browser."""

import itertools
import json
import time

from internals import uid_of

TOKEN = "owners-token"


class Visitor:
    """The holder of a link, or else of the owner's token."""

    def __init__(self, app, project, link=None, client="tab"):
        self.http, self.client, self._numbers = app.server.test_client(), client, itertools.count(1)
        door, _, secret = (link or f"?token={TOKEN}").partition("?token=")
        self.root, self.headers = f"/{door}", {"Authorization": f"Bearer {secret}"}
        self.api, self._project = f"api/{uid_of(project)}", project

    def ask(self, method, path, **more):
        return self.http.open(self.root + path, method=method, headers=self.headers, **more)

    def get(self, path, **query):
        self._project._workspace.model.current()
        return self.ask("GET", f"{self.api}/{path}", query_string=query)

    def post(self, path, **body):
        return self.ask("POST", f"{self.api}/{path}", json=body)

    def act(self, kind, **details):
        action = {"kind": kind, "client": self.client, "seq": next(self._numbers)} | details
        return self.post("actions", actions=[action]).json["results"][0]

    def label(self, rows, name, **details):
        rows = [rows] if isinstance(rows, int) else [*rows]
        return self.act("label", groups=[{"name": name, "rows": rows}], **details)

    def offers(self, **body):
        self._project._workspace.model.current()
        while (offers := self.post("queue", client=self.client, **body).json["offers"]) is None:
            time.sleep(0.005)
        return offers

    def frame(self):
        content = self.get("frame", client=self.client).data
        return json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])
