"""The recipe in deploy/, without Docker: its command, behind a real Caddy with its Caddyfile."""

import json
import os
import re
import shutil
import ssl
import sys
from pathlib import Path
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
import yaml
from processes import free_port, listening, wait_for
from samples import tickets

DEPLOY = Path(__file__).parents[1] / "deploy"
LOCALLY = """{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
    https_port {port}
    storage file_system {folder}
}}
import {caddyfile}
"""


def test_a_users_data_is_served_behind_https(tmp_path):
    if not (shutil.which("caddy") or os.environ.get("JGCVIZ_REQUIRE_PROXY")):
        pytest.skip("Caddy is not installed.")
    tickets()[0][["id", "text"]].to_csv(tmp_path / "tickets.csv", index=False)
    chosen = {"SOURCE": "tickets.csv", "DOMAIN": "localhost", "JGCVIZ_TOKEN": "secret"}
    port, secure_port = free_port(), free_port()
    recipe = re.sub(
        r"\$\{(\w+)[^}]*\}",
        lambda found: chosen.get(found[1], "none"),
        (DEPLOY / "compose.yaml").read_text(),
    )
    for inside, here in (
        ("/data/", f"{tmp_path}/"),
        ("0.0.0.0", "127.0.0.1"),
        ("jgcviz:8050", "127.0.0.1:8050"),
        ("8050", f"{port}"),
    ):
        recipe = recipe.replace(inside, here)
    app, proxy = yaml.safe_load(recipe)["services"].values()
    assert "ports" not in app
    settings = LOCALLY.format(
        port=secure_port, folder=tmp_path / "caddy", caddyfile=DEPLOY / "Caddyfile"
    )
    (tmp_path / "Caddyfile").write_text(settings)
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    options = {
        "cwd": tmp_path,
        "env": os.environ | homes | app["environment"] | proxy["environment"],
    }
    root, log = f"https://localhost:{secure_port}/", tmp_path / "proxy.log"

    def browser():
        trusting = ssl.create_default_context(
            cafile=tmp_path / "caddy/pki/authorities/local/root.crt"
        )
        cookies = HTTPCookieProcessor()
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trusting), cookies)
        opener.open(f"{root}healthz").close()
        return opener, cookies.cookiejar

    def ask(opener, path, body=None):
        headers = {"Content-Type": "application/json", "Origin": root.rstrip("/")}
        with opener.open(
            Request(root + path, body and json.dumps(body).encode(), headers)
        ) as reply:
            return reply.read()

    with (
        listening([sys.executable, "-m", *app["command"]], port, tmp_path / "app.log", **options),
        listening(["caddy", "run"], secure_port, log, **options) as caddy,
    ):
        (owner, _), (annotator, cookies) = wait_for(browser, caddy, log), browser()
        assert b"main.js" in ask(owner, "?token=secret")
        [project] = json.loads(ask(owner, "v1/projects"))["items"]
        link = json.loads(ask(owner, f"api/{project['id']}/team/invite", {"name": "Ada"}))["link"]
        ask(annotator, link)
        door = link.partition("?")[0]
        assert json.loads(ask(annotator, f"{door}api/{project['id']}/facts"))["samples"] == 240
        assert [(one.secure, one.path) for one in cookies] == [(True, f"/{door}".rstrip("/"))]
