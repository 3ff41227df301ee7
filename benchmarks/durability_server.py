"""The real `jgcviz serve` in a process of its own, and the requests that a page makes of it."""

import json
import multiprocessing
import os
import re
import sqlite3
import sys
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode

import numpy as np

from jgcviz import Project
from jgcviz.cli import main

CLASSES = ("a", "b", "c")  # sample i starts with class i


def create_project(folder, samples, seed):
    """Three overlapping clusters in two views. Returns the project's id."""
    rng, cluster = np.random.default_rng(seed), np.arange(samples) % len(CLASSES)
    views = [rng.normal(size=(3, 8))[cluster] + rng.normal(size=(samples, 8)) for _ in range(2)]
    labels = [*CLASSES, *[None] * (samples - len(CLASSES))]
    with Project.create(folder, views, labels=labels) as project:
        return project._workspace.folder.uid


def logged_actions(folder):
    """The client, number, author and details of each action, read without jgcviz's own code."""
    query = "SELECT client, seq, author, details FROM entries WHERE client NOT NULL ORDER BY id"
    with closing(sqlite3.connect(folder / "labels.sqlite")) as log:
        if (verdict := log.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
            raise RuntimeError(f"The log is damaged: {verdict}")
        return [(*origin, json.loads(details)) for *origin, details in log.execute(query)]


class Server:
    """Listens on a free loopback port until it is killed."""

    def __init__(self, folder, uid):
        self._api, output = f"/api/{uid}", folder.parent / "server.txt"
        output.write_text("")
        self._process = process_context().Process(target=_serve, args=(folder, output), daemon=True)
        self._process.start()
        deadline = time.monotonic() + 300
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)/", output.read_text())):
            if not self._process.is_alive() or time.monotonic() > deadline:
                self.close()
                raise RuntimeError(f"The server did not start:\n{output.read_text()}")
            time.sleep(0.005)
        self._port = int(found[1])

    def kill(self):
        self._process.kill()

    def close(self):
        self.kill()
        self._process.join()

    def post(self, route, **body):
        return json.loads(self._request("POST", route, json.dumps(body).encode()))

    def frame(self, **query):
        content = self._request("GET", f"frame?{urlencode(query)}")
        return json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])

    def _request(self, method, route, body=None):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=120)) as connection:
            headers = {"Content-Type": "application/json"}
            connection.request(method, f"{self._api}/{route}", body, headers)
            try:
                with connection.getresponse() as response:
                    content = response.read()
            except HTTPException as error:
                raise ConnectionError("The reply was cut off.") from error
        if response.status != 200:
            raise RuntimeError(f"{route} answered {response.status}: {content[:300]!r}")
        if not content:
            raise ConnectionError("The reply was cut off within its headers.")
        return content


def process_context():
    """A fork server imports the libraries once, rather than at every restart."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.durability_preload"])
    return context


def _serve(folder, output):
    os.environ["JGCVIZ_CACHE"] = str(folder.parent / "cache")
    sys.stdout = sys.stderr = output.open("a", buffering=1)
    main(["serve", str(folder), "--no-browser", "--port", "0"], prog_name="jgcviz")
