import re

import pytest
from playwright.sync_api import expect
from samples import blobs, first_of_each, named

from jgcviz import Project

PLOT = "document.querySelector('#graph-heatmaps .js-plotly-plot')"
LAYOUT = f"{PLOT}.layout"
FILLS_ITS_FRAME = """() => {
    const frame = document.getElementById("graph-frame");
    return Math.abs(frame.querySelector("svg").clientHeight - frame.clientHeight) < 2;
}"""


@pytest.fixture
def on_graph(serve, visit, small_project):
    user = visit(serve("serve", small_project)).sees_first_sample().waits_until_settled()
    user.page.get_by_role("link", name="Graph").click()
    # A smaller figure comes first, of which nothing may carry over.
    user.page.wait_for_function(f"{PLOT}?.calcdata?.[0]?.[0].z?.length < 100")
    user.page.get_by_text("The first 100").click()
    expect(user.page.locator("#graph-note")).to_contain_text("100 samples")
    user.page.wait_for_function(f"{PLOT}.calcdata?.[0]?.[0].z?.length === 100")
    return user


def spot(page, across, down):
    box = page.locator("#graph-heatmaps .nsewdrag").first.bounding_box()
    return box["x"] + box["width"] * across, box["y"] + box["height"] * down


def pair_on_card(page):
    expect(tiles := page.locator("#graph-cell .tile")).to_have_count(2)
    return [int(tile.get_attribute("data-row")) for tile in tiles.all()]


def test_inspecting_the_graph(serve, visit, small_project):
    user = visit(serve("serve", small_project)).sees_first_sample().waits_until_settled()
    page = user.page
    page.get_by_role("button", name="Why?").click()
    expect(page.locator("#sample")).to_contain_text("Human labels that count most")
    user.lassoes_everything()
    page.get_by_role("link", name="Graph").click()
    plot, note = page.locator("#graph-heatmaps"), page.locator("#graph-note")
    expect(page.locator("#graph-figures")).to_contain_text("Rests on the ground truth")
    expect(page.locator("#graph-why")).to_contain_text("How far each view agrees")
    page.get_by_text("The map’s selection").click()
    expect(note).to_contain_text("180 samples")
    page.get_by_text("The first 100").click()
    expect(note).to_contain_text("100 samples")

    expect(plot.locator(".legendtext")).to_have_text(["c0", "c1", "c2"])
    expect(page.locator("#graph-changes")).to_contain_text("of the weight has moved")
    saved_widths = []
    for size in {"width": 1366, "height": 650}, {"width": 1440, "height": 900}:
        page.set_viewport_size(size)
        expect(page.locator("#graph-round")).to_be_in_viewport(ratio=0.99)
        page.wait_for_function(FILLS_ITS_FRAME)
        svg = user.downloads(page.locator("#page-graph").get_by_role("button", name="SVG").click)
        saved_widths.append(
            re.search(r'xyplot"[^>]*><rect width="([\d.]+)', svg.read_text("utf-8"))[1]
        )
    assert saved_widths[0] == saved_widths[1]
    page.locator("#graph-round").get_by_role("slider").press("ArrowLeft")
    expect(plot).to_contain_text("S after round 2")
    page.get_by_text("Whole graph").first.click()
    page.get_by_text("Each view", exact=True).click()
    expect(plot).to_contain_text("view2, weight")
    saved = user.downloads(page.locator("#page-graph").get_by_role("button", name="SVG").click)
    assert "view2, weight" in saved.read_text("utf-8")
    assert ">c2<" in saved.read_text("utf-8")
    assert "zoomed in" not in saved.read_text("utf-8")


def test_a_selected_cell_stays_through_moves_and_zooms(on_graph):
    user, page = on_graph, on_graph.page
    page.mouse.move(*spot(page, 0.1, 0.5))
    pair = pair_on_card(page)
    page.mouse.click(*spot(page, 0.1, 0.5))
    expect(page.get_by_role("link", name="Label them")).to_be_visible()
    assert user.selection() == pair
    user.presses("ArrowDown", "+", "0")  # while the pointer rests on the clicked cell
    page.wait_for_timeout(300)
    assert pair_on_card(page) == [pair[0] + 1, pair[1]]
    assert pair[1] < 60 <= pair[0]  # a row of the second class, and a column of the first
    page.mouse.move(*spot(page, 0.8, 0.2), steps=8)
    expect(page.locator("#graph-cell .tile").first).not_to_have_attribute("data-row", str(pair[0]))
    page.mouse.down()
    page.mouse.move(*spot(page, 0.5, 0.5), steps=4)
    page.mouse.up()
    page.wait_for_function(f"{LAYOUT}.xaxis.range[0] > 10 && {LAYOUT}.xaxis4.range[0] > 10")
    area = page.locator("#graph-heatmaps .nsewdrag").first.bounding_box()
    bands = [one.bounding_box() for one in page.locator("#graph-heatmaps .shapelayer path").all()]
    assert any(area["y"] - 12 < one["y"] < area["y"] and one["height"] < 10 for one in bands if one)
    page.wait_for_timeout(500)
    page.mouse.dblclick(*spot(page, 0.3, 0.7), delay=30)
    page.wait_for_function(f"{LAYOUT}.xaxis.range[0] < 0")
    ranges = page.evaluate(f"['xaxis', 'xaxis4', 'yaxis4'].flatMap((name) => {LAYOUT}[name].range)")
    assert ranges == pytest.approx([-0.5, 99.5, -0.5, 99.5, 99.5, -0.5], abs=0.4)
    page.wait_for_timeout(700)  # a single click would have selected by now
    page.mouse.move(5, 5, steps=4)
    expect(page.locator("#graph-cell .tile").first).to_have_attribute("data-row", str(pair[0]))
    assert user.selection() == pair_on_card(page) == pair
    page.locator("#graph-round").get_by_role("slider", name="Round of the solver").focus()
    for _ in range(12):
        user.presses("Tab")
        if page.evaluate("document.activeElement.id") == "graph-frame":
            break
    user.presses("Escape", "ArrowDown", "ArrowDown", "ArrowRight")
    page.wait_for_timeout(200)
    user.presses("Enter")
    expect(page.locator("#graph-cell .tile").first).to_have_attribute("data-row", "2")
    assert user.selection() == [2, 1]

    tooltip, card = page.locator("#graph-heatmaps .hoverlayer"), page.locator("#graph-cell")
    user.presses("+", "+", "p", "p", "p")
    expect(tooltip).to_contain_text("change")
    page.locator("#graph-round").get_by_role("slider").press("Home")
    expect(card).to_contain_text("Weight in S after round 0")
    expect(card.locator("dd").last).to_have_text("0.000")
    page.wait_for_function(f"{LAYOUT}.xaxis4.range[1] === 24.5")
    saved = user.downloads(page.locator("#page-graph").get_by_role("button", name="SVG").click)
    assert "(zoomed in)" in saved.read_text("utf-8")
    page.locator("#graph-frame").press("ArrowDown")
    page.get_by_text("One sample’s neighbourhood").dispatch_event("click")  # the focus stays
    expect(page.locator("#graph-note")).to_contain_text("▸ marks sample 2.")
    expect(tooltip).to_be_empty()


def test_it_says_what_is_left_out_or_not_found(serve, visit, tmp_path):
    views, truth = blobs(per_class=80, widths=[3] * 18)
    Project.create(tmp_path / "wide", views, labels=named(first_of_each(truth))).close()
    user = visit(serve("serve", tmp_path / "wide")).sees_first_sample().waits_until_settled()
    page, note = user.page, user.page.locator("#graph-note")
    user.lassoes_everything()
    page.get_by_role("link", name="Graph").click()
    page.get_by_text("The map’s selection").click()
    expect(note).to_contain_text("Only 200 of the 240 selected samples")
    page.get_by_text("One sample’s neighbourhood").click()
    for typed, said in ("nobody", "Not found"), (" 17 ", "▸ marks sample 17"):
        page.locator("#graph-sample").fill(typed)
        user.presses("Enter")
        expect(note).to_contain_text(said)
    expect(page.locator("#graph-why")).to_contain_text(re.compile(r"Sample\s*17"))
    page.mouse.click(*spot(page, 0.9, 0.9))
    expect(note).not_to_contain_text("▸ marks sample 17.")
    clicked = user.selection()
    page.get_by_text("Each view", exact=True).click()
    expect(note).to_contain_text("Only the 16 heaviest of 18 views")
    page.get_by_role("link", name=re.compile("Label (them|it)")).click()
    assert user.selection() == clicked != [17]
