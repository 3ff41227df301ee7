import numpy as np
from playwright.sync_api import expect
from samples import blobs, first_of_each, named

from browser.driving import SERVER_AWAY
from jgcviz import Project
from jgcviz.palette import PALETTE


def test_the_live_loop_on_the_demo(serve, visit):
    server = serve("demo")
    user = visit(server).sees_first_sample().waits_until_settled()
    user.expected_errors += SERVER_AWAY
    before, heatmap, starting = user.points(), user.painted("heatmap-final"), user.exports()
    assert user.page.evaluate("document.documentElement.scrollHeight") == 900

    user.clicks_point(next(row for row, point in before.items() if point["border"]))
    [row] = user.selection()
    assert before[row]["border"]
    key = "2" if before[row]["class"] == "1" else "1"
    user.presses(key)
    user.sees_saved(11)
    user.sees_change("heatmap-final", heatmap)
    after = user.waits_until_settled().points()
    moves = [np.hypot(*(after[r][side] - before[r][side] for side in "xy")) for r in before]
    assert sum(after[r]["class"] != before[r]["class"] for r in before) > 1
    assert user.colour_at(after[row]) == PALETTE[int(key) - 1]
    assert max(moves) > 20
    assert np.median(moves) < 60  # the rest holds still

    spot = after[0]
    user.lassoes(spot["x"] - 25, spot["y"] - 25, spot["x"] + 25, spot["y"] + 25)
    lassoed = {str(row) for row in user.selection()} | set(starting) | {str(row)}
    user.presses("Enter")
    user.sees_saved(len(lassoed))
    user.presses("z")
    user.sees_saved(11)

    server.stop()
    server.start()
    user.page.reload()
    assert user.sees_first_sample().exports() == starting | {str(row): key}


def test_thirty_quick_keys_give_thirty_labels_in_order(serve, visit, small_project):
    server = serve("serve", small_project)
    user = visit(server).sees_first_sample()
    keys = np.random.default_rng(0).integers(1, 4, 30)
    user.page.keyboard.type("".join(map(str, keys)))
    user.sees_saved(33)
    server.stop()
    with Project.open(small_project) as project:
        entries = [e for e in project._workspace.book.ledger.entries.values() if e.kind == "label"]
    assert [entry.details["labels"][0][0] + 1 for entry in entries] == list(keys)


def test_selecting(serve, visit, small_project):
    user = visit(serve("serve", small_project)).sees_first_sample().waits_until_settled()
    page = user.page

    user.clicks_point(100)
    [row] = user.selection()
    user.presses("1")
    user.sees_saved(4)
    user.presses("z", "s")
    user.sees_saved(3)
    user.waits_until_settled().clicks_point(row)
    assert user.selection() == [row]

    user.clicks_point(5)
    page.get_by_role("button", name="at this spot").click()
    assert set(user.selection()) >= set(range(1, 21))

    user.lassoes_everything()
    stray = page.locator("#sample .droppable .tile").first
    dropped = stray.get_attribute("data-row")
    stray.click()
    positions = page.locator("#map").get_attribute("data-positions")
    page.get_by_role("button", name="Features").click()
    expect(page.locator("#map")).not_to_have_attribute("data-positions", positions)
    user.presses("2")
    page.get_by_role("button", name="Label only the other").click()
    expected = {str(row): "c1" for row in range(180) if str(row) != dropped}
    user.sees_saved(len(expected | dict.fromkeys(["0", "60", "120"])))
    assert user.exports() == expected | {"0": "c0", "60": "c1", "120": "c2"}


def test_zoom_stays_while_the_map_follows(serve, visit, small_project):
    user = visit(serve("serve", small_project)).sees_first_sample().waits_until_settled()
    point = user.points()[60]
    user.page.mouse.move(point["x"], point["y"])
    expect(user.page.locator(".tooltip")).to_contain_text("c1")
    for _ in range(3):
        user.page.mouse.wheel(0, -300)
    selected = user.selection()
    with user.page.expect_request("**/actions?*"):
        user.adds_class("other")
    assert user.waits_until_settled().selection() == selected
    user.presses("1")
    user.sees_saved(4)
    assert len(user.waits_until_settled().points()) < 90
    user.page.get_by_role("button", name="Fit").click()
    user.page.evaluate("new Promise(requestAnimationFrame)")
    assert len(user.points()) == 180


def test_classes_from_nothing(serve, visit, tmp_path):
    Project.create(tmp_path / "bare", blobs()[0]).close()
    user = visit(serve("serve", tmp_path / "bare")).sees_first_sample()
    page, names = user.page, user.page.locator("#class-list .name")
    page.get_by_role("button", name="Heatmaps").click()
    expect(page.locator("#title-ideal")).to_have_text("Ideal S, from the current labels")

    page.locator("#new-class").press_sequentially("class 2")
    user.presses("Enter", "Escape")
    expect(names).to_have_text(["class 2"])
    user.sees_saved(0)
    page.dispatch_event("body", "keydown", {"key": "&", "code": "Digit1"})  # AZERTY
    user.sees_saved(1)
    user.presses("n")
    page.keyboard.type("<b>x</b>\n")
    user.sees_saved(2)
    expect(names).to_have_text(["class 2", "<b>x</b>"])

    page.get_by_role("button", name="Edit class 2").click()
    page.get_by_label("Name").fill("<b>x</b>")
    user.presses("Enter")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(names).to_have_text(["<b>x</b>"])
    assert list(user.exports().values()) == ["<b>x</b>"] * 2
    user.presses("z")
    expect(names).to_have_text(["class 2", "<b>x</b>"])
    page.get_by_role("button", name="Edit class 2").click()
    page.get_by_role("button", name="Delete").click()
    user.sees_saved(1)
    user.presses("Control+z")
    user.sees_saved(2)
    user.presses("?")
    expect(page.get_by_role("dialog")).to_contain_text("Accept the prediction")


def test_two_hundred_classes_on_a_map_too_large_to_draw_whole(serve, visit, tmp_path):
    views, truth = blobs(per_class=35, classes=200, spread=0.2, widths=(12,))
    labels = named(first_of_each(truth))
    Project.create(tmp_path / "many", views, labels=labels, model={"max_iter": 0}).close()
    user = visit(serve("serve", tmp_path / "many")).sees_first_sample()
    expect(user.page.locator("#map-note")).to_contain_text("of 7,000 points")
    assert set(user.points()) >= {*map(int, labels), *user.selection()}

    [row] = user.selection()
    user.presses("n")
    user.page.keyboard.type("c173\n")
    user.sees_saved(201)
    user.adds_class("c17")  # the box under the classes finds, and neither labels nor adds
    expect(user.page.locator("#class-list .class-row")).to_have_count(11)
    user.adds_class("173")
    user.reads("Some classes fit “173”")
    expect(user.page.locator("#class-list .name")).to_have_text(["c173"])
    user.presses("Escape")
    expect(user.page.locator("#class-list .class-row")).to_have_count(200)
    labeled = user.exports()
    assert (len(labeled), labeled[str(row)]) == (201, "c173")
    user.lassoes_everything()
    expect(user.page.locator("#sample h2")).to_have_text("7,000 samples")
    expect(user.page.locator("#sample .on-screen")).to_contain_text("in 198 other classes")
