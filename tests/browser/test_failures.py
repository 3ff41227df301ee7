import re
from contextlib import suppress

import numpy as np
import pytest
from playwright.sync_api import Error, expect

from benchmarks.durability_server import logged_actions
from browser.driving import SERVER_AWAY
from jgcviz import Project

ONE_ROW = re.compile(r"^\d+$")
# While the file "full" exists, the system refuses the log's writes, even to root.
FULL_DISK = """
import os, resource
from jgcviz.store.log import Log
append, limits = Log.append, resource.getrlimit(resource.RLIMIT_FSIZE)
def append_without_room(log, entry):
    if os.path.exists("full"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        return append(log, entry)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
Log.append = append_without_room
"""
BROKEN = """
import {module} as module
def fail(*arguments, **options):
    raise MemoryError("no room")
module.{function} = fail
"""


def patched(code):
    return "-c", f"{code}\nfrom jgcviz.cli import main\nmain()"


def labels(user, key):
    """Labels the selected sample, and returns its row once the next is offered."""
    [row] = user.selection()
    user.presses(key)
    expect(user.page.locator("#sample")).not_to_have_attribute("data-rows", str(row))
    expect(user.page.locator("#sample")).to_have_attribute("data-rows", ONE_ROW)
    return row


def logged_labels(project):
    return [details["labels"] for *_, details in logged_actions(project)]


def test_a_label_that_cannot_be_written_is_kept(serve, visit, small_project, tmp_path):
    pytest.importorskip("resource")
    server = serve("serve", small_project, program=patched(FULL_DISK))
    user = visit(server).sees_first_sample()
    (tmp_path / "full").touch()
    first, second = labels(user, "1"), labels(user, "2")
    alerts = user.page.locator("#alerts")
    expect(alerts).to_contain_text("The disk may be full")
    expect(alerts).to_contain_text("2 actions not saved yet")
    user.lassoes_everything()
    expect(user.page.locator("#sample")).not_to_contain_text("The server is away")
    user.page.reload()
    expect(user.page.locator("#save-state")).to_have_text("3 labeled · 2 not saved")
    assert logged_labels(small_project) == []

    (tmp_path / "full").unlink()
    user.sees_saved(5)
    expect(alerts).to_be_empty()
    assert logged_labels(small_project) == [[[0, [first]]], [[1, [second]]]]


def test_labels_outlast_the_server_and_a_reload(serve, visit, small_project):
    server = serve("serve", small_project)
    user = visit(server).sees_first_sample()
    user.expected_errors += SERVER_AWAY
    page, alerts = user.page, user.page.locator("#alerts")

    def lose_reply(route):
        with suppress(Error):
            route.fetch()
        route.abort()

    page.route("**/actions?*", lose_reply)
    rows = [labels(user, "1")]
    expect(alerts).to_contain_text("1 action not saved yet")
    assert len(logged_labels(small_project)) == 1  # saved, though the page cannot know
    server.stop(kill=True)
    page.unroute_all(behavior="wait")
    rows += [labels(user, "2"), labels(user, "3")]
    expect(alerts).to_contain_text("The server cannot be reached. 3 actions not saved yet.")
    with pytest.raises(Error, match="net::ERR_"):
        page.reload()

    server.start()
    page.goto(server.url)
    user.sees_first_sample().sees_saved(6)
    expect(alerts).to_be_empty()
    rows.append(labels(user, "1"))  # is not taken for a repeat
    user.sees_saved(7)
    assert logged_labels(small_project) == [[[at % 3, [row]]] for at, row in enumerate(rows)]


def test_pictures_that_could_not_load_are_announced_and_come_later(serve, visit, tmp_path):
    pictures = np.random.default_rng(0).integers(0, 255, (200, 8, 8), np.uint8)
    Project.create(tmp_path / "noise", pictures, descriptors="pixels").close()
    server = serve("serve", tmp_path / "noise")
    user = visit(server).sees_first_sample().waits_until_settled()
    user.expected_errors += SERVER_AWAY
    page, failed = user.page, user.page.locator("#sample img[data-failed]")
    server.stop(kill=True)
    expect(page.locator("#alerts")).not_to_be_empty()
    user.lassoes_everything()
    expect(page.locator("#sample .warning")).to_contain_text("tiles may stay blank")
    expect(failed).not_to_have_count(0)
    expect(failed.first).to_be_hidden()
    server.start()
    expect(failed).to_have_count(0)
    expect(page.locator("#sample .warning")).to_have_count(0)


@pytest.mark.parametrize(
    ("part", "module", "function"),
    [
        ("model", "jgcviz.core.model.live_model", "node_set_for"),
        ("map", "jgcviz.maps.tsne", "optimise"),
    ],
)
def test_a_failure_is_shown_and_labeling_goes_on(
    serve, visit, small_project, tmp_path, part, module, function
):
    program = patched(BROKEN.format(module=module, function=function))
    empty_cache = {"JGCVIZ_CACHE": str(tmp_path / "cache")}
    user = visit(serve("serve", small_project, program=program, env=empty_cache))
    alerts = user.page.locator("#alerts")
    expect(alerts).to_contain_text(f"The {part} failed (MemoryError: no room)")
    expect(user.page.locator("#sample")).to_have_attribute("data-rows", ONE_ROW)
    given = {str(labels(user, "2")): "c1", str(labels(user, "3")): "c2"}
    user.sees_saved(5)
    assert user.exports().items() > given.items()
    expect(alerts).to_contain_text(f"The {part} failed")


def test_two_tabs_keep_their_own_selections(serve, visit, small_project):
    server = serve("serve", small_project)
    first = visit(server).sees_first_sample()
    second = visit(server, first.page.context).sees_first_sample()
    [kept] = second.selection()
    row = labels(first, "1")
    second.sees_saved(4)
    assert second.selection() == [kept] != [row]

    selected = first.selection()
    labels(second, "2")
    first.sees_saved(5)
    assert first.selection() == selected != second.selection()
    assert logged_labels(small_project) == [[[0, [row]]], [[1, [kept]]]]
