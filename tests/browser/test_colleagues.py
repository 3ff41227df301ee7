"""What the page says holds, with a colleague at work or the server away."""

import re

import pytest
from playwright.sync_api import expect

from browser.driving import MAIN, SERVER_AWAY
from jgcviz import Project


@pytest.fixture
def server(serve, small_project):
    return serve("serve", small_project)


def saves(dialog, **fields):
    for label, value in fields.items():
        control = dialog.locator(f"[name={label}]")
        (control.select_option if label in ("key", "into") else control.fill)(value)
    dialog.get_by_role("button", name="Save").click()


def test_two_named_tabs_edit_the_classes(server, visit, small_project):
    ann = visit(server).sees_first_sample().gives_name("Ann")
    bo = visit(server, ann.page.context).sees_first_sample().gives_name("Bo")
    ann.page.reload()
    expect(ann.sees_first_sample().page).to_have_title("small · Ann · jgcviz")

    waiting = ann.edits("c0")
    saves(bo.edits("c0"), name="cat", description="purrs")
    ann.sees_classes("1cat", "2c1", "3c2")
    saves(waiting, key="2")
    bo.sees_classes("2catpurrs", "1c1", "3c2")
    for user in ann, bo:
        expect(user.page.locator("#key-changes")).to_contain_text("Key 1 is now “c1”, not “cat”.")
    saves(ann.edits("c2"), description="other")
    ann.presses("z", "z")
    bo.sees_classes("1catpurrs", "2c1", "3c2")

    ann.adds_class("owl")
    bo.sees_classes("1cat", "2c1", "3c2", "4owl")
    bo.presses("4")
    ann.sees_saved(4)
    ann.presses("z")
    ann.reads("The class “owl” stays, because it has been used since.")
    server.stop()
    with Project.open(small_project) as project:
        assert len(project.find(where={"author": "Bo", "label": "owl"})) == 1


def test_a_disagreement_outlasts_a_lasso_and_an_unseen_label_a_backspace(
    serve, visit, small_project
):
    with Project.open(small_project) as project:
        project.label({"100": "c1", "150": "c2"}, author="Ann")
        project.label({"100": "c0"}, author="Bo")
    bo = visit(serve("serve", small_project)).sees_first_sample().gives_name("Bo")
    page = bo.waits_until_settled().page
    spot = bo.points()[100]
    bo.lassoes(spot["x"] - 6, spot["y"] - 6, spot["x"] + 6, spot["y"] + 6)
    revision = bo.state("labels.revision")
    bo.presses("1")
    page.wait_for_function(
        "([{page}, revision]) => page.state.insights.revision > revision",
        arg=[page.evaluate_handle(MAIN), revision],
    )
    page.get_by_role("button", name="Review").click()
    entry = page.locator("#review [data-row='100']")
    expect(entry).to_contain_text("Ann said c1, Bo said c0")
    expect(entry.locator(".snippet")).to_contain_text(re.compile(r"100 · -?\d"))

    labeled = bo.state("labels.labeled")
    bo.turns_to_second_opinions()
    bo.sees_picture()
    bo.presses("Backspace", "Delete")
    bo.reads("You have given no label to clear")
    bo.sees_saved(labeled)


def test_work_without_the_server_is_shown_and_applied_as_said(server, visit):
    user = visit(server).sees_first_sample().waits_until_settled()
    user.expected_errors += SERVER_AWAY
    page = user.page
    user.lassoes_everything()  # so that the previews are at hand
    expect(page.locator("#sample .tile").first).to_contain_text("·")
    server.stop()
    expect(page.locator("#alerts")).to_contain_text("cannot be reached")
    user.presses("3")
    page.get_by_role("button", name="Label only the other").click()
    user.lassoes_everything()
    user.presses("1")
    expect(page.get_by_role("dialog")).to_contain_text("179 of these 180 samples have a human")
    page.get_by_role("button", name="Cancel").click()

    saves(user.edits("c0"), name="cat")
    saves(user.edits("c1"), into="cat")
    user.edits("c2").get_by_role("button", name="Delete").click()
    user.reads("Deleted “c2” and its labels.")
    user.sees_classes("1cat")
    user.presses("3")
    user.reads("No class has the key 3")
    server.start()
    user.sees_saved(2)
    user.sees_classes("1cat")
    assert user.exports() == {"0": "cat", "60": "cat"}
