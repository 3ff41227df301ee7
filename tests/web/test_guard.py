import re
import runpy
from pathlib import Path

import pytest
from internals import uid_of

from jgcviz.web.app import create_app
from jgcviz.web.guard import Access


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("JGCVIZ_TOKEN", raising=False)


@pytest.mark.parametrize(
    ("host", "names", "needs_token"),
    [
        ("127.0.0.1", [], False),
        ("::1", ["localhost"], False),
        ("0.0.0.0", [], True),
        ("", [], True),
        ("127.0.0.1", ["labels.example"], True),
        (None, [], True),
    ],
)
def test_only_a_private_server_goes_without_a_token(host, names, needs_token, monkeypatch):
    assert (Access.for_address(host, names).token is not None) == needs_token
    monkeypatch.setenv("JGCVIZ_TOKEN", "chosen")
    assert Access.for_address(host, names).token == "chosen"


def test_every_route_but_the_health_check_needs_the_token(project):
    server = create_app(project, Access("secret")).server
    http = server.test_client()
    open_routes = {
        rule.rule
        for rule in server.url_map.iter_rules()
        for method in rule.methods
        if http.open(re.sub("<[^>]+>", "1", rule.rule), method=method).status_code != 401
    }
    assert open_routes == {"/healthz"}
    assert http.get("/?token=wröng").status_code == 401
    assert http.get("/data/catalogue", headers={"Authorization": "Bearer secret"}).json["demos"]
    assert http.get("/?token=secret").location == "./"
    assert http.get("/data/catalogue").json["demos"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "[::1]:8050"}, 200),
        ({"Host": "Labels.example:8050", "Origin": "http://labels.example:8050"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_foreign_hosts_and_sites_are_refused(project, headers, status):
    http = create_app(project, Access(None, ["labels.example"])).server.test_client()
    action = {"kind": "add_class", "name": "new", "client": "tab", "seq": 1}
    url = f"/api/{uid_of(project)}/actions"
    assert http.post(url, json={"actions": [action]}, headers=headers).status_code == status
    assert ("new" in project.classes) == (status == 200)


@pytest.mark.parametrize(
    "path", ["../pyproject.toml", "%2e%2e/pyproject.toml", "..%2fpyproject.toml"]
)
def test_no_route_serves_other_files(app, path):
    for prefix in "/assets/", "/", "/_dash-component-suites/dash/":
        assert b"hatchling" not in app.server.test_client().get(prefix + path).data


def test_the_wsgi_entry_is_never_open(project, monkeypatch, capsys):
    monkeypatch.setenv("JGCVIZ_PROJECT", str(project.folder))
    monkeypatch.setattr("jgcviz.web.server.favour_key_presses", lambda: None)
    monkeypatch.setattr("jgcviz.core.workspace.Workspace", lambda _: project._workspace)
    http = runpy.run_path(str(Path(__file__).parents[2] / "app.py"))["server"].test_client()
    assert http.get("/data/catalogue").status_code == 401
    assert http.get(capsys.readouterr().err.split()[-1]).status_code == 302
    assert http.get("/data/catalogue").status_code == 200
