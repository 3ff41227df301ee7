import errno
import re
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from browser.driving import Server
from flask import Flask
from waitress.adjustments import Adjustments

from jgcviz.errors import JgcvizError
from jgcviz.web.server import SETTINGS, listening
from jgcviz.writers import xlsx


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, secret = tmp_path_factory.mktemp("served"), {"JGCVIZ_TOKEN": "secret"}
    started = Server("serve", "--allow-host", "lab_box", cwd=folder, env=secret)
    yield started
    assert "Traceback" not in started.stop()


def ask(server, path, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as connection:
        connection.request(
            "GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()}
        )
        with connection.getresponse() as response:
            return response.status, response.getheader("Set-Cookie")


def test_idle_connections_keep_nobody_out(server):
    with ExitStack() as opened:
        for _ in range(200):
            opened.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert ask(server, "/healthz")[0] == 200


def test_the_cookie_is_secure_behind_a_proxy_with_https(server):
    assert "Secure" in ask(server, "/?token=secret", X_Forwarded_Proto="https")[1]
    assert "Secure" not in ask(server, "/?token=secret")[1]


def test_a_host_name_may_have_an_underscore(server):
    own = {"Host": "lab_box:8050", "Origin": "http://lab_box:8050"}
    assert ask(server, "/data/catalogue?token=secret", **own)[0] == 200
    assert ask(server, "/data/catalogue?token=secret", Host="other_box")[0] == 400


def test_a_busy_port_is_refused(server):
    with pytest.raises(JgcvizError, match="in use"):
        listening(Flask("busy"), "127.0.0.1", server.port)


def test_the_manuals_waitress_line_has_the_servers_own_limits():
    manual = (Path(__file__).parents[2] / "docs/reference/deployment.md").read_text("utf-8")
    words = re.search(r"waitress-serve (.*)", manual.replace("\\\n", ""))[1].split()
    given, _ = Adjustments.parse_args(words)
    documented = Adjustments(**{name: given[name] for name in SETTINGS})
    assert {name: getattr(documented, name) for name in SETTINGS} == SETTINGS


@pytest.mark.parametrize("path", ["{api}/actions", "{api}/find", "/_dash-update-component"])
@pytest.mark.parametrize("body", ["[" * 500_000, '{"a":' * 500_000 + "1" + "}" * 500_000], ids=len)
def test_deep_json_is_a_bad_request(open_tab, path, body):
    tab = open_tab()
    answer = tab.http.post(path.format(api=tab.api), data=body, content_type="application/json")
    assert answer.status_code == 400


@pytest.mark.parametrize("body", [[], {"a": {"a": {}}}, {"output": "none.such"}])
def test_a_call_of_no_callback_is_a_bad_request(open_tab, body):
    assert open_tab().http.post("/_dash-update-component", json=body).status_code == 400


def test_a_full_disk_is_named_to_the_page(open_tab, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "a library's many words")

    monkeypatch.setattr(xlsx, "_write_cell", full)
    tab = open_tab()
    answer = tab.http.get(f"{tab.api}/export?format=xlsx")
    assert answer.json["error"] == "The server cannot use its disk: No space left on device."
    assert answer.json["code"] == "disk"
