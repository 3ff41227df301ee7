"""An action names the sample and the class that were on screen, or is refused with a message."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from samples import first_of_each, named

from benchmarks.durability_server import logged_actions
from browser.driving import MAIN, SERVER_AWAY, find_browser
from jgcviz import Project


@pytest.fixture
def server(serve, small_project):
    return serve("serve", small_project)


@pytest.fixture
def user(visit, server):
    return visit(server).sees_first_sample()


def test_a_page_that_back_restores_still_saves(browser, visit, server, small_project):
    caching = browser.browser_type.launch(
        executable_path=find_browser(),
        args=["--disable-background-networking"],
        ignore_default_args=["--disable-back-forward-cache"],
    )
    try:
        user = visit(server, caching.new_context()).sees_first_sample()
        user.presses("1")
        user.sees_saved(4)
        user.page.evaluate("window.isFirst = true")
        user.page.goto(f"{server.url}healthz")
        user.page.goto(server.url)
        user.sees_first_sample().presses("2", "2")
        user.sees_saved(6)
        user.page.evaluate("history.go(-2)")
        # Playwright loses its hold on a restored page, so ask the browser itself.
        session = user.page.context.new_cdp_session(user.page)

        def holds(condition):
            for _ in range(300):
                if session.send("Runtime.evaluate", {"expression": condition})["result"].get(
                    "value"
                ):
                    return True
                user.page.wait_for_timeout(100)
            return False

        assert holds("window.isFirst")
        key = 'new KeyboardEvent("keydown", {key: "3", bubbles: true, cancelable: true})'
        assert holds(f"!document.body.dispatchEvent({key})")
        assert holds('document.getElementById("save-state").className === "saved"')
        assert [details["labels"][0][0] for *_, details in logged_actions(small_project)] == [
            0,
            1,
            1,
            2,
        ]
    finally:
        caching.close()


def test_keys_with_no_sample_on_screen_are_refused(user, small_project):
    user.expected_errors += SERVER_AWAY
    user.waits_until_settled()
    held = len({*user.selection(), *user.state("offers.map(({row}) => row)")}) - 1
    user.page.context.set_offline(True)
    user.page.keyboard.type("1" * 100)
    user.reads("No sample is on screen")
    user.page.context.set_offline(False)
    user.sees_saved(4 + held)
    user.waits_until_settled().clicks_point(100)
    user.waits_until_settled()
    assert len(logged_actions(small_project)) == 1 + held


def test_a_key_is_refused_until_the_picture_is_there(serve, visit, browser, tmp_path):
    truth = np.arange(40) % 2
    stack = np.random.default_rng(0).random((40, 12, 12)) + truth[:, None, None]
    Project.create(tmp_path / "work", stack, labels=named(first_of_each(truth))).close()
    context, delayed = browser.new_context(), []
    context.route("**/pictures/*", lambda route: delayed.append(route))
    user = visit(serve("serve", tmp_path / "work"), context)
    expect(user.page.locator("#sample")).to_have_attribute("data-rows", re.compile(r"^\d+$"))
    user.presses("1")
    user.reads("not on screen yet")
    for route in delayed:
        route.continue_()
    context.unroute_all()
    user.sees_first_sample().presses("2")
    user.sees_saved(3)
    assert len(logged_actions(tmp_path / "work")) == 1


def test_a_double_click_gives_one_label(user, small_project):
    for done, button in enumerate(["#class-list .key", ".score", ".commands button"], 1):
        user.waits_until_settled().page.locator(button).first.dblclick()
        user.reads("counts once")
        user.sees_saved(3 + done)
    assert len(logged_actions(small_project)) == 3


def test_a_second_browser_with_no_name_cannot_undo_the_firsts_label(user, visit, server):
    [row] = user.selection()
    user.presses("1")
    second = visit(server).sees_first_sample()
    second.sees_saved(4)
    second.presses("z")
    second.reads("nothing to undo")
    user.page.reload()
    user.sees_first_sample().presses("z")
    user.reads(f"Undid labeling sample {row} as “c0”.")


def test_keys_stay_with_their_classes_and_can_be_set(user, visit, server):
    colleague = visit(server).sees_first_sample()
    user.edits("c0").get_by_role("button", name="Delete").click()
    colleague.sees_classes("2c1", "3c2")
    colleague.presses("1")
    colleague.reads("No class has the key 1")
    [row] = colleague.selection()
    colleague.presses("2")
    assert colleague.exports()[str(row)] == "c1"
    dialog = user.edits("c2")
    dialog.get_by_label("Key").select_option(label="2")
    dialog.get_by_role("button", name="Save").click()
    colleague.sees_classes("3c1", "2c2")


def test_enter_does_what_the_picker_shows(user):
    user.adds_class("not spam")
    user.adds_class("horse")
    given, page = {}, user.page
    for typed, shown, name in [("spam", "Add “spam”", "spam"), ("HOR", "Label as horse", "horse")]:
        given[str(*user.selection())] = name
        user.presses("n")
        page.keyboard.type(typed)
        expect(page.locator(".option.active")).to_contain_text(shown)
        user.presses("Enter")
    user.adds_class("Not_spam")
    user.reads("There is a class “not spam” already")
    assert user.exports().items() > given.items()
    user.sees_classes("1c0", "2c1", "3c2", "4not spam", "5horse", "6spam")


def test_undo_takes_back_a_skip_and_leaves_the_label_before_it(user):
    user.presses("1")
    user.sees_saved(4)
    skipped = user.selection()
    user.presses("s", "z")
    user.reads("Undid skipping 1 sample")
    assert user.selection() == skipped
    assert len(user.exports()) == 4


def test_a_lasso_of_empty_space_selects_nothing(user):
    user.waits_until_settled().lassoes_everything()
    box = user.page.locator("#map").bounding_box()
    user.lassoes(box["x"] + 1, box["y"] + 1, box["x"] + 9, box["y"] + 9)
    user.presses("Enter")
    user.reads("Select a sample first")
    user.lassoes_everything()
    promise = user.page.locator("#sample .on-screen").inner_text()
    assert sum(map(int, re.findall(r"(\d+) as “c\d”", promise))) == 177
    user.presses("Enter")
    user.reads("Accepted 177 predictions")


def test_another_tab_sends_what_a_closed_one_left(user, visit, server):
    other = visit(server, user.page.context).sees_first_sample()
    user.expected_errors += SERVER_AWAY
    user.page.route("**/actions?*", lambda route: route.abort())
    user.presses("1", "2")
    user.page.close()
    other.sees_saved(5)


def test_renaming_to_another_classs_name_asks_first(user):
    user.edits("c0").get_by_label("Name").fill("c1")
    user.presses("Enter")
    question = user.page.get_by_role("dialog", name="Merge the two classes?")
    question.get_by_role("button", name="Cancel").click()
    assert sorted(user.exports().values()) == ["c0", "c1", "c2"]


def test_a_chosen_pair_outlives_a_reload(user):
    user.page.get_by_role("button", name="Mixed pairs").click()
    user.page.locator("button.pair").first.click()
    focus = user.page.locator("#pair-focus")
    chosen = focus.text_content()
    user.page.reload()
    expect(focus).to_be_visible()
    expect(focus).to_have_text(chosen)


def test_a_digit_after_enter_in_the_border_field_labels(user):
    user.page.get_by_label("Border share in percent").fill("8")
    user.presses("Enter", "1")
    user.sees_saved(4)
    expect(user.page.get_by_label("Border share in percent")).to_have_value("8")


def test_a_row_whose_values_have_not_arrived_cannot_be_labeled(user, small_project):
    user.expected_errors += SERVER_AWAY
    points = user.waits_until_settled().points()
    known = user.page.evaluate(f"{MAIN}.then(({{page}}) => [...page.previews.known.keys()])")
    point = points[max(points.keys() - {*known})]
    user.page.route("**/previews?*", lambda route: route.abort())
    user.page.mouse.click(point["x"], point["y"])
    user.presses("1")
    user.reads("not on screen yet")
    user.page.unroute_all()
    user.sees_picture()
    assert logged_actions(small_project) == []


def test_the_page_can_be_unmounted_and_mounted_elsewhere(user, small_project):
    user.page.evaluate(
        """async () => {
            const {page, mounted} = await import("/assets/js/main.js");
            const {mount} = await import("/assets/js/mount.js");
            mounted.abort();
            const host = Object.assign(document.createElement("div"), {id: "host"});
            document.getElementById("shell").append(host);
            mount(host, page.state.facts, new AbortController().signal);
        }"""
    )
    expect(user.page.locator("#app")).to_be_empty()
    expect(user.page.locator("#host #sample .cells")).to_be_visible()
    user.presses("1")
    user.sees_saved(4)
    assert len(logged_actions(small_project)) == 1
