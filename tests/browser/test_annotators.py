from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from samples import tickets

from browser.driving import SERVER_AWAY
from jgcviz import Project

TABLE, TRUTH = tickets(90)
CLASSES = [*dict.fromkeys(TRUTH)]


@pytest.fixture
def server(serve, tmp_path):
    with Project.create(tmp_path / "tickets", TABLE[["id", "text"]]) as project:
        project.label(TRUTH[:30], author="Sam")
    return serve("serve", tmp_path / "tickets", env={"JGCVIZ_TOKEN": "the-owners"})


def invites(owner, name):
    """In the open Team dialog."""
    owner.page.get_by_label("Annotator’s name").fill(name)
    owner.presses("Enter")
    expect(owner.page.locator("#invitation b")).to_have_text(name)
    return SimpleNamespace(url=owner.page.get_by_label("Link", exact=True).input_value())


def answers(user, count, *, slip=0):
    for _ in range(count):
        user.sees_picture()
        user.presses(str(1 + (CLASSES.index(TRUTH.iloc[user.selection()[0]]) + slip) % 3))
        expect(user.page.locator("#save-state")).to_have_class("saved")


def test_an_owner_and_two_annotators_finish_a_job(server, visit):
    owner = visit(server).sees_first_sample().gives_name("Sam")
    page = owner.page
    page.get_by_role("button", name="Team").click()
    ada, bo = (visit(invites(owner, name)).sees_first_sample() for name in ("Ada", "<b>Bo</b>"))
    page.get_by_label("for spot checks").fill("50")
    owner.presses("Enter")
    assert "token" not in ada.page.url
    expect(bo.page.locator("#author")).to_have_text("<b>Bo</b>")
    for control in "#export", "#new-class", ".edit", "nav", "#audit-offer", ".model":
        expect(ada.page.locator(control)).to_have_count(0)

    answers(ada, 12)
    answers(bo, 12, slip=1)
    ada.presses("z")
    ada.reads("Undid labeling")
    page.get_by_role("button", name="Team").click()
    rows = page.locator("#counts tr")
    expect(rows.filter(has_text="Ada")).to_contain_text("(100%)")
    expect(rows.filter(has_text="Bo")).to_contain_text("(0%)")
    page.get_by_role("button", name="Withdraw: <b>Bo</b>").click()
    bo.expected_errors.append("401")
    expect(bo.page.locator("#alerts")).to_contain_text("This link is withdrawn")
    page.get_by_role("button", name="Take back labels: <b>Bo</b>").click()
    expect(rows.filter(has_text="Bo").locator("td").nth(1)).to_have_text("0")
    page.get_by_role("button", name="History").click()
    expect(page.locator("#history tr").first).to_contain_text("Taking back all labels of <b>Bo</b>")
    page.get_by_label("Whose actions").select_option("Ada")
    expect(page.locator("#history tr")).to_have_count(13)
    owner.presses("Escape")
    exported = owner.exports()
    assert len(exported) > 30
    assert exported == TRUTH[[*exported]].to_dict()


def test_one_browser_holds_two_people_and_keeps_their_labels_through_a_restart(server, visit):
    owner = visit(server).sees_first_sample()
    owner.page.get_by_role("button", name="Team").click()
    ada = visit(invites(owner, "Ada"), owner.page.context).sees_first_sample()
    owner.presses("Escape")
    for user in owner, ada:
        user.expected_errors += SERVER_AWAY
    server.stop()
    ada.presses("1")
    expect(ada.page.locator("#save-state")).to_contain_text("1 not saved")
    owner.page.wait_for_timeout(2500)  # for which a tab takes another's actions to be abandoned
    server.start()
    expect(ada.page.locator("#save-state")).to_have_class("saved")
    owner.sees_saved(31)
    owner.page.get_by_role("button", name="Team").click()
    owner.page.get_by_role("button", name="History").click()
    expect(owner.page.locator("#history b")).to_have_text(["Ada", "Sam"])
    owner.page.get_by_role("button", name="Take back").first.click()
    owner.sees_saved(30)
    owner.page.get_by_role("button", name="Restore").last.click()
    owner.sees_saved(31)
