"""The page under a path prefix, and in a notebook on another machine."""

import os
import sys

import pytest
from playwright.sync_api import expect
from processes import free_port, listening

from jgcviz import JgcvizError, Project

HUB_PATH = "/user/ada/"
# A browser that reaches the kernel's machine by this name has no other way in.
FAR_AWAY = "hub.localhost"


def test_every_page_works_under_a_prefix(serve, visit, small_project):
    server = serve("serve", small_project, "--prefix", "a/b", env={"JGCVIZ_TOKEN": "secret"})
    server.url = server.url.replace("/a/b/", "/a/b")
    user = visit(server)
    page = user.page
    user.sees_first_sample().presses("1")
    user.sees_saved(4)
    page.get_by_role("link", name="Study").click()
    expect(page.get_by_role("button", name="Run")).to_be_visible()
    page.get_by_role("link", name="Data").click()
    page.get_by_role("button", name="bridge").click()
    expect(page.locator(".project-name")).to_have_text("bridge")
    assert "/a/b/?project=bridge" in page.url
    assert {url.split("/")[3] for url in user.requests if url.startswith("http")} == {"a"}


def test_a_notebook_shows_the_page_through_jupyters_proxy(
    browser, small_project, tmp_path, monkeypatch
):
    pytest.importorskip("jupyter_server_proxy")
    port = free_port()
    settings = {
        "ip": "127.0.0.1",
        "port": port,
        "base_url": HUB_PATH,
        "allow_root": True,
        "allow_remote_access": True,
    }
    command = [sys.executable, "-m", "jupyter_server", "--IdentityProvider.token=jupyters"]
    command += [f"--ServerApp.{name}={value}" for name, value in settings.items()]
    homes = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    jupyter = f"http://{FAR_AWAY}:{port}{HUB_PATH}"
    with (
        listening(command, port, tmp_path / "jupyter.log", cwd=tmp_path, env=os.environ | homes),
        Project.open(small_project) as project,
        browser.new_context(viewport={"width": 1400, "height": 850}) as context,
    ):
        monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", HUB_PATH)
        monkeypatch.setenv("JGCVIZ_TOKEN", "from-the-environment")
        shown = project.show()
        assert "from-the-environment" not in shown._repr_html_()
        page, replies = context.new_page(), []
        page.goto(f"{jupyter}?token=jupyters")
        page.on("response", lambda reply: replies.append((reply.status, reply.url)))
        page.evaluate("(cell) => { document.body.innerHTML = cell; }", shown._repr_html_())
        cell = page.frame_locator("iframe")
        expect(cell.locator("#save-state")).to_have_text("3 labeled · saved")
        expect(cell.locator("#sample .cells")).to_be_visible()
        row = int(cell.locator("#sample").get_attribute("data-rows"))
        cell.get_by_role("button", name="Label as c1").click()
        expect(cell.locator("#save-state")).to_have_text("4 labeled · saved")
        assert project.predictions().label[row] == "c1"
        with page.expect_download() as download:
            cell.get_by_role("button", name="Export", exact=True).click()
        assert "human" in download.value.path().read_text("utf-8")
        cell.get_by_role("link", name="Graph").click()
        expect(cell.locator("#graph-heatmaps .hm")).not_to_have_count(0)
        astray = [
            (status, url)
            for status, url in replies
            if status >= 400 or not url.startswith((f"{jupyter}proxy/", "blob:", "data:"))
        ]
        assert [one for one in astray if "favicon" not in one[1]] == []


def test_the_way_of_a_frame_can_be_chosen(small_project, monkeypatch):
    for name in "JGCVIZ_TOKEN", "JUPYTERHUB_SERVICE_PREFIX":
        monkeypatch.delenv(name, raising=False)
    with Project.open(small_project) as project:
        assert project.show(proxy=True).address.startswith("/proxy/")
        assert "?token=" in project.serve()
        assert project.show(proxy="/jupyter").address.startswith("/jupyter/proxy/")
        assert project.show().address.startswith("http://127.0.0.1:")
        with pytest.raises(JgcvizError, match="proxy must be"):
            project.show(proxy="jupyter")
