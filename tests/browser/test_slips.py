"""Double clicks, double presses and other keyboards give no label that nobody meant."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driving import MAIN
from jgcviz import Project

WITHOUT_NEWER_FEATURES = """
    delete Map.groupBy;
    delete Object.groupBy;
    delete URLSearchParams.prototype.size;
    delete CanvasRenderingContext2D.prototype.reset;
"""


@pytest.fixture
def user(serve, visit, browser, small_project):
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.add_init_script(WITHOUT_NEWER_FEATURES)
    return visit(serve("serve", small_project), context).sees_first_sample().waits_until_settled()


def test_doubles_count_once_on_a_slow_machine(user):
    page = user.has_a_slow_machine().page
    user.takes_a_look().double_presses_enter()
    user.sees_saved(4)
    page.locator("#new-class").click()
    user.types("owl")
    user.takes_a_look().double_presses_enter()
    user.sees_classes("1c0", "2c1", "3c2", "4owl")
    user.sees_saved(4)

    page.evaluate("getSelection().selectAllChildren(document.body)")  # as a stray drag does
    user.waits_until_settled().lassoes_everything()
    page.locator("#sample .droppable .tile").first.dblclick()
    expect(page.locator("#sample h2")).to_have_text("179 samples")
    user.presses("z")
    expect(page.locator("#sample h2")).to_have_text("180 samples")

    user.presses("Escape")
    user.sees_picture()
    user.presses("n")
    page.evaluate(
        """({page}) => {
            page.viewport.rowNear = () => 179; // wherever the option is, a point is under it
        }""",
        page.evaluate_handle(MAIN),
    )
    page.get_by_role("dialog").get_by_role("button", name="Label as c1").dblclick()
    user.sees_saved(5)
    assert not user.state("selection.isPicked")


def test_a_lasso_takes_only_the_pair_and_the_card_says_when_all_is_labeled(user):
    page = user.page
    page.get_by_role("button", name="Mixed pairs").click()
    page.locator("#pairs .pair").first.click()
    page.wait_for_function(
        "({page}) => page.state.points.marks.some((marks) => marks & 8)",
        arg=page.evaluate_handle(MAIN),
    )
    user.lassoes_everything()
    vivid = user.state("points.marks.filter((marks) => !(marks & 8)).length")
    assert len(user.selection()) == vivid < 180

    page.get_by_role("button", name="Show all classes").click()
    page.wait_for_function(
        "({page}) => page.state.points.marks.every((marks) => !(marks & 8))",
        arg=page.evaluate_handle(MAIN),
    )
    user.lassoes_everything()
    user.presses("Enter")
    expect(page.locator("#sample")).to_contain_text("Every sample is labeled")
    page.dispatch_event("body", "keydown", {"key": "Я", "code": "KeyZ"})
    user.sees_saved(3)
    page.get_by_role("button", name="Heatmaps").click()
    expect(page.locator("#title-final")).to_be_visible()
    page.dispatch_event("body", "keydown", {"key": "F", "code": "KeyF"})  # with Caps Lock
    user.types("17")
    expect(page).to_have_url(re.compile("q=17"))


def test_a_photo_is_shown_large_and_one_of_a_kind_is_no_plural(tmp_path, serve, visit):
    (photos := tmp_path / "photos").mkdir()
    for shade in range(4):
        Image.new("RGB", (600, 800), (60 * shade, 0, 0)).save(photos / f"{shade}.jpg")
    Project.create(tmp_path / "album", photos, descriptors="colour").close()
    page = visit(serve("serve", tmp_path / "album")).sees_first_sample().page
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(large := page.locator("#sample .sharp")).to_have_js_property("naturalHeight", 800)
    assert large.bounding_box()["height"] >= 300
    page.set_viewport_size({"width": 1366, "height": 650})
    page.get_by_role("button", name="Review").click()
    expect(page.locator("#sample .shown-class")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("link", name="Data").click()
    expect(page.locator(".totals > *").nth(1)).to_have_text("1view")
    expect(page).to_have_title("Data · album · jgcviz")
