import os

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from samples import blobs, first_of_each, named

from browser.driving import Server, User, find_browser, launch
from jgcviz import Project


@pytest.fixture(scope="package")
def browser():
    if find_browser() is None:
        message = "Install Chromium or Chrome, or name its program in JGCVIZ_BROWSER."
        (pytest.fail if os.environ.get("JGCVIZ_REQUIRE_BROWSER") else pytest.skip)(message)
    with sync_playwright() as playwright:
        started = launch(playwright)
        yield started
        started.close()


@pytest.fixture
def serve(browser, tmp_path):
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, cwd=tmp_path, **options))
        return servers[-1]

    yield start
    for server in servers:
        assert "Traceback" not in server.stop()


@pytest.fixture
def visit(browser, serve):
    """Opens a page. Any console error, and any request to another host, fails the test."""
    users = []

    def open_page(server, context=None):
        context = context or browser.new_context(viewport={"width": 1440, "height": 900})
        users.append(User(context.new_page(), server.url))
        return users[-1]

    yield open_page
    errors = [error for user in users for error in user.errors if not user.expects(error)]
    requests = [url for user in users for url in user.requests]
    for user in users:
        user.page.context.close()
    assert errors == []
    assert [u for u in requests if not u.startswith(("http://127.0.0.1:", "blob:", "data:"))] == []


@pytest.fixture
def small_project(tmp_path):
    """Three overlapping classes, c0 to c2, with one label each. Rows 1 to 20 are identical."""
    views, truth = blobs(per_class=60, spread=1.3)
    for view in views:
        view[1:21] = view[1]
    labels, truth = named(first_of_each(truth)), np.char.add("c", truth.astype(str))
    Project.create(tmp_path / "small", views, labels=labels, truth=truth).close()
    return tmp_path / "small"
