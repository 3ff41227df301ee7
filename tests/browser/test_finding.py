import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from samples import blobs, first_of_each, named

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
    frame["sent"] = pd.date_range("2026-01-01 06:00", periods=80, freq="12h").astype(str)
    labels, roles = {"t2": "cards", "t3": "rates"}, {"fee": "shown", "sent": "shown"}
    Project.create(tmp_path / "work", frame, labels=labels, roles=roles).close()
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
    page.reload()
    expect(page.locator(".lines .line").first).to_have_attribute("data-row", "79")
    expect(page.locator("#search-box")).to_have_value("exchange")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#search-box")).to_have_value("")
    user.sees_saved(2)


def test_a_class_is_checked_by_the_screenful_on_a_slow_machine(user):
    page, tiles = user.has_a_slow_machine().page, user.page.locator(".checked")
    page.get_by_title("Show the samples of rates").click()
    expect(page.locator("#found")).to_have_text("40 of 80")
    user.presses("c")
    expect(page.get_by_role("button", name="Confirm 12")).to_be_visible()
    shown = tiles.evaluate_all("(all) => all.map((one) => one.dataset.row)")
    user.presses("ArrowDown")
    expect(tiles.nth(2)).to_have_attribute("aria-selected", "true")
    first, below = (tiles.nth(at).bounding_box() for at in (0, 2))
    assert (below["x"], below["y"] > first["y"]) == (first["x"], True)
    user.presses("1", "ArrowRight", "1", "c")
    expect(page.locator(".corrected")).to_have_count(2)
    user.presses("z")
    expect(page.locator(".corrected")).to_have_count(1)

    user.takes_a_look().double_presses_enter()
    user.sees_saved(14)
    expected = {f"t{row}": "rates" for row in shown} | {f"t{shown[2]}": "cards"}
    assert user.exports() == expected | {"t2": "cards", "t3": "rates"}
    user.presses("z")
    user.sees_saved(3)
    user.takes_a_look().page.get_by_role("button", name="Confirm").dblclick()
    user.sees_saved(14)
    user.takes_a_look().presses("1", "Escape")
    user.reads("1 correction is kept")
    user.sees_saved(15)


def test_ids_dates_percents_and_merged_classes_are_found(user):
    page, found = user.page, user.page.locator("#found")
    user.presses("f")
    user.types("T7\n")
    expect(found).to_have_text("11 of 80")
    expect(page.locator("#sample")).to_have_attribute("data-rows", "7")
    page.get_by_role("button", name="Clear").click()

    page.get_by_role("button", name="Filter…").click()
    page.get_by_role("checkbox", name="cards").check()
    for field, side, typed in ("sent", "To", "1/15/2026"), ("@probability", "From, in %", "1"):
        page.get_by_label("Field").select_option(field)
        page.get_by_label(side, exact=True).click()
        user.types(typed)
    page.get_by_label("Field").select_option("@class")
    expect(page.get_by_role("checkbox", name="cards")).to_be_checked()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#search")).to_contain_text("Probability: from 1%")
    expect(found).to_have_text("15 of 80")

    page.get_by_role("button", name="Remove the filter Probability").click()
    dialog = user.edits("cards")
    dialog.get_by_label("Merge into").select_option("rates")
    dialog.get_by_role("button", name="Save").click()
    expect(found).to_have_text("30 of 80")
    expect(page.locator("#search")).to_contain_text("rates")
    user.presses("z")
    expect(found).to_have_text("15 of 80")
    expect(page.locator("#search")).to_contain_text("cards")


def test_a_search_says_when_only_the_meaning_matched(tmp_path, text_model, serve, visit):
    frame = pd.DataFrame({"text": [f"{word} {at}" for at in range(40) for word in ("cat", "dog")]})
    Project.create(tmp_path / "pets", frame, text_column="text", encoders=[text_model]).close()
    user = visit(serve("serve", tmp_path / "pets")).sees_first_sample()
    user.presses("f")
    user.types("zxqv")
    expect(user.page.locator("#found")).to_contain_text("No sample has these words.")


def test_samples_outside_the_graph_are_listed_and_checked_with_their_classes(
    tmp_path, serve, visit
):
    views, truth = blobs(per_class=100, spread=0.3)
    model = {"name": "lgc", "graph_size": 100}
    Project.create(tmp_path / "big", views, labels=named(first_of_each(truth)), model=model).close()
    user = visit(serve("serve", tmp_path / "big")).sees_first_sample().waits_until_settled()
    page, outside = user.page, min(set(range(300)) - set(user.points()))
    line = page.locator(f'.line[data-row="{outside}"]')
    expect(line).to_contain_text(re.compile(r"c0\s*0\.\d\d"))
    expect(page.locator(".heads")).to_contain_text("Score")
    expect(page.locator(".count.faint")).to_have_text(["100"] * 3)
    line.click()
    expect(page.locator("#sample .shown-class")).to_contain_text(re.compile(r"Predicted\s*c0"))
    user.presses("c")
    for start in 1, 13:
        expect(page.locator(".checked").first).to_have_attribute("data-row", str(start))
        user.takes_a_look().presses("Enter")
    user.sees_saved(27)
    assert user.exports().keys() == {*map(str, range(25)), "100", "200"}


def test_a_long_text_is_marked_as_cut_and_shown_whole_and_as_text(user):
    page = user.page
    user.presses("c")
    expect(page.locator(".checked .more")).to_have_count(1)
    page.locator(".checked .more").click()
    expect(page.locator("#zoom")).to_contain_text("<b>the end</b>")
    user.presses("Escape")
    expect(page.locator("#sample .more")).to_be_visible()


def test_no_window_hides_a_control_or_squeezes_the_text(user):
    page = user.page
    for width in 800, 900, 1024, 1280, 1920:
        page.set_viewport_size({"width": width, "height": 720})
        for control in "#search-box", "#new-class", "#list", "#sample", "#export", "text=Ask by":
            expect(page.locator(control)).to_be_in_viewport(ratio=0.99)
        page.wait_for_function(
            """() => document.querySelector(".heads > :nth-child(2)").clientWidth + 1
                >= document.getElementById("list").clientWidth / 2"""
        )
