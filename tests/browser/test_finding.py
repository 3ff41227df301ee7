import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.driving import MAIN
from jgcviz import Project

WORDS = {"cards": "card was lost or stolen", "rates": "exchange rate looks wrong"}
# As on a busy machine, the next frame is drawn only after the next letter has been typed.
DELAY_FRAMES = """() => {
    const [request, held] = [requestAnimationFrame, []];
    window.requestAnimationFrame = (draw) => void held.push(draw);
    addEventListener("input", function release({target}) {
        if (target.value !== "exchan") return;
        removeEventListener("input", release);
        window.requestAnimationFrame = request;
        for (const draw of held) draw(performance.now());
    });
}"""


@pytest.fixture
def user(tmp_path, serve, visit):
    kinds = [*WORDS] * 40
    days, places = ["Monday", "Tuesday", "Friday", "Sunday", "Easter"], "ABCDEFGH"
    texts = [
        f"My {WORDS[kind]} on {days[at % 5]} at {places[at // 10] * 3}"
        for at, kind in enumerate(kinds)
    ]
    texts[0] += " and so on" * 600 + " <b>the end</b>"
    frame = pd.DataFrame({"id": [f"t{at}" for at in range(80)], "text": texts, "fee": range(80)})
    labels = {"t2": "cards", "t3": "rates"}
    Project.create(tmp_path / "work", frame, labels=labels, roles={"fee": "shown"}).close()
    return visit(serve("serve", tmp_path / "work")).sees_first_sample().waits_until_settled()


def test_the_list_the_queue_and_the_address_follow_a_search_and_a_filter(user):
    page = user.page
    user.presses("f")
    page.evaluate(DELAY_FRAMES)
    page.keyboard.type("excha")
    page.wait_for_function(
        "({page}) => page.state.query.text === 'excha'", arg=page.evaluate_handle(MAIN), polling=20
    )
    page.keyboard.type("n")
    expect(page.locator("#found")).to_be_visible()
    page.keyboard.type("ge")
    expect(page.locator("#search-box")).to_have_value("exchange")
    expect(page.locator("#found")).to_have_text("40 of 80")
    page.get_by_role("button", name="Filter…").click()
    page.get_by_label("Field").select_option("fee")
    page.get_by_label("From").fill("70")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#found")).to_have_text("5 of 80")
    page.reload()
    expect(page.locator("#list")).to_have_attribute("data-count", "5")
    expect(page.locator("#sample")).to_have_attribute("data-rows", re.compile("^7[13579]$"))
    for _ in range(2):
        page.get_by_title("Sort by fee").click()
    expect(page.locator(".lines .line").first).to_have_attribute("data-row", "79")
    expect(page.locator("#search-box")).to_have_value("exchange")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#search-box")).to_have_value("")
    user.sees_saved(2)


def test_a_class_is_opened_checked_by_the_screenful_and_taken_back(user):
    page = user.page
    page.get_by_title("Show the samples of rates").click()
    expect(page.locator("#found")).to_have_text("40 of 80")
    user.presses("c")
    expect(page.get_by_role("button", name="Confirm 12")).to_be_visible()
    shown = page.locator(".checked").evaluate_all("(all) => all.map((one) => one.dataset.row)")
    user.presses("1")
    page.get_by_role("button", name="Confirm").dblclick()
    user.sees_saved(14)
    expected = {f"t{row}": "rates" for row in shown} | {f"t{shown[0]}": "cards"}
    assert user.exports() == expected | {"t2": "cards", "t3": "rates"}
    user.presses("z")
    user.sees_saved(2)


def test_a_long_text_is_shown_whole_and_as_text(user):
    user.page.locator('.line[data-row="0"]').click()
    user.presses("v")
    expect(user.page.locator("#zoom")).to_contain_text("<b>the end</b>")


@pytest.mark.parametrize("width", [1024, 1280])
def test_small_windows_hide_no_control(user, width):
    user.page.set_viewport_size({"width": width, "height": 720})
    for control in "#search-box", "#new-class", "#list", "#export", "text=Ask by":
        expect(user.page.locator(control)).to_be_in_viewport(ratio=0.99)
