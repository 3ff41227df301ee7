"""Send recorded requests to a server. It uses only HTTP and the public `Project`.

A step has a ``request`` such as ``"GET /api/{uid}/facts"``, and may have:

``json``, ``text`` or ``base64``
    The request's body.
``keep``
    Names for fields of the reply, which later requests use in braces.
``until``
    A field that must be set, or with ``not`` before it unset. The request is repeated until then.
``after_learning``
    Wait for the model first.
``form``
    The values of a Dash form. The request then presses its button, ``press``.
"""

import base64
import csv
import json
import mimetypes
import os
import re
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from werkzeug.http import parse_options_header

from jgcviz import Project
from jgcviz.web.app import create_app

_PATIENCE = 180  # seconds; only a reply that never becomes ready uses them
_HEADERS = "Jgcviz-Partial", "Jgcviz-Audit"
_HUMAN = 1  # the bit in a point's marks


@contextmanager
def conversation_about(table, options):
    """About a new project in the working folder, where the server also puts those that it makes."""
    os.environ.update(JGCVIZ_CACHE=str(Path("cache").resolve()), JGCVIZ_ENCODER="none")
    Path("tickets.csv").write_text("\n".join(table) + "\n")
    with Project.create("tickets", "tickets.csv", **options) as project:
        yield Conversation(project)


class Conversation:
    def __init__(self, project):
        self._project = project
        self._http = create_app(project).server.test_client()
        self._kept = {}

    def reply_to(self, step):
        if step.get("after_learning"):
            self._project.wait(_PATIENCE)
        deadline = time.monotonic() + _PATIENCE
        while True:
            reply = self._send(step)
            for name, path in step.get("keep", {}).items():
                self._kept[name] = _field(reply, path)
            if _is_ready(reply, step.get("until")):
                return reply
            if time.monotonic() > deadline:
                raise TimeoutError(f"{step['request']} never had {step['until']}: {reply}")
            time.sleep(0.03)

    def _send(self, step):
        step = self._filled_in(step)
        method, url = step["request"].split(" ", 1)
        body = {}
        if "json" in step:
            body = {"data": json.dumps(step["json"]), "content_type": "application/json"}
        elif "text" in step:
            body = {"data": step["text"]}
        elif "base64" in step:
            body = {"data": base64.b64decode(step["base64"])}
        elif "form" in step:
            body = {"json": self._callback(step["press"], step["form"])}
        with self._http.open(url, method=method, **body) as response:
            return {"status": response.status_code} if "form" in step else _decoded(url, response)

    def _filled_in(self, value):
        if isinstance(value, dict):
            return {name: self._filled_in(one) for name, one in value.items()}
        if isinstance(value, list):
            return [self._filled_in(one) for one in value]
        if isinstance(value, str):
            return re.sub(r"\{(\w+)\}", lambda found: str(self._kept[found[1]]), value)
        return value

    def _callback(self, button, form):
        """What Dash's script would send for a click."""
        [callback] = (
            one
            for one in self._http.get("/_dash-dependencies").json
            if any(source["id"] == button for source in one["inputs"])
        )
        outputs = (name.split(".") for name in callback["output"].strip(".").split("..."))
        return {
            "output": callback["output"],
            "outputs": [{"id": owner, "property": name} for owner, name in outputs],
            "inputs": [one | {"value": form.get(one["id"])} for one in callback["inputs"]],
            "state": [one | {"value": form.get(one["id"])} for one in callback["state"]],
            "changedPropIds": [f"{button}.n_clicks"],
        }


def _is_ready(reply, until):
    if until is None:
        return True
    path = until.removeprefix("not ")
    return bool(_field(reply, path)) == (path == until)


def _field(reply, path):
    for name in path.split("."):
        reply = reply.get(name) if isinstance(reply, dict) else None
    return reply


def _decoded(url, response):
    reply = {"status": response.status_code, "type": response.mimetype}
    reply |= {name: response.headers[name] for name in _HEADERS if name in response.headers}
    route = url.partition("?")[0].rpartition("/")[2]
    if "Content-Disposition" in response.headers:
        return reply | _download(response)
    if route == "_dash-layout":
        return reply | {"body": json.loads(response.json["props"]["data-facts"])}
    if response.is_json:
        return reply | {"body": response.json}
    if response.status_code != 200:
        return reply
    if route == "frame":
        return reply | _frame(response.data)
    if route == "find":
        return reply | {"body": np.frombuffer(response.data, "<u4").tolist()}
    if response.mimetype.startswith("image/"):
        return reply | {"cache": response.headers["Cache-Control"], "begins": _start(response)}
    return reply | {"body": response.text}


def _download(response):
    name = parse_options_header(response.headers["Content-Disposition"])[1]["filename"]
    found = {"file": name, "begins": _start(response)}
    # Systems differ in the types that they know for a file's ending.
    if response.mimetype == (mimetypes.guess_type(name)[0] or "application/octet-stream"):
        found["type"] = "that of the file's ending"
    if name.endswith(".csv"):
        columns = zip(*csv.reader(response.text.splitlines()), strict=True)
        found["columns"] = {head: cells for head, *cells in columns}
    return found


def _start(response):
    return response.data[:4].decode("ascii", "backslashreplace")


def _frame(content):
    """The summary's length, the summary, and the arrays, read as the page reads them."""
    start = 4 + int.from_bytes(content[:4], "little")
    summary = json.loads(content[4:start])
    found = {"is_aligned": start % 4 == 0, "body": summary}
    if "map" not in summary:
        return found
    layout = {"rows": "<u4", "x": "<f4", "y": "<f4"} if summary["map"]["moved"] else {}
    layout |= {"place": "<u2", "confidence": "u1", "marks": "u1"}
    arrays = {}
    for name, kind in layout.items():
        arrays[name] = np.frombuffer(content, kind, summary["map"]["count"], start)
        start += arrays[name].nbytes
    arrays["human"] = np.flatnonzero(arrays["marks"] & _HUMAN)
    return found | {"arrays": {name: array.tolist() for name, array in arrays.items()}}
