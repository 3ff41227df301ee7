"""Forty classes: reaching them, grouping them, a guideline, and a split."""

import csv

import numpy as np
import pytest
from playwright.sync_api import expect
from samples import blobs

from browser.driving import MAIN
from jgcviz import Project

NAMES = [
    f"{thing}_{trouble}_on_the_journey"
    for thing in ("seat", "meal", "luggage", "ticket", "flight", "lounge", "voucher", "refund")
    for trouble in ("missing", "damaged", "delayed", "overpriced", "changed")
]


@pytest.fixture
def project(tmp_path):
    """Two labels a class. The first class also has those of a second cluster, rows 10 to 19."""
    views, truth = blobs(per_class=10, classes=len(NAMES) + 1, spread=0.3)
    names = np.array([NAMES[0], *NAMES])[truth]
    with Project.create(tmp_path / "work", views) as made:
        made.label({str(row): names[row] for row in range(len(truth)) if row % 10 < 2})
    return tmp_path / "work"


def exported(user):
    path = user.downloads(user.page.get_by_role("button", name="Export", exact=True).click)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def captions(user):
    return user.page.evaluate(f"{MAIN}.then(({{page}}) => page.viewport.captions)")


def test_many_classes_from_the_first_key_to_the_export(project, serve, visit):
    user = visit(serve("serve", project)).sees_first_sample().waits_until_settled()
    page = user.page

    whole = captions(user)
    assert 5 < len(whole) < len(NAMES) / 2
    unnamed = next(one for one in user.points().values() if one["class"] not in whole)
    page.mouse.move(unnamed["x"], unnamed["y"])
    for _ in range(6):
        page.mouse.wheel(0, -400)
    page.wait_for_function(
        "([{page}, name]) => page.viewport.captions.includes(name)",
        arg=[page.evaluate_handle(MAIN), unnamed["class"]],
    )

    [first], second_best = user.selection(), page.locator("#sample .score").nth(1)
    expect(second_best.locator("kbd")).to_have_text("W")
    user.takes_a_look()
    name = second_best.locator(".name").text_content()
    user.presses("k", "j")
    user.types("=Two things\n")
    expect(page.locator("#flag-note")).to_contain_text("=Two things")
    user.presses("w")
    user.sees_saved(83)
    user.sees_picture()
    [second] = user.selection()
    user.presses("n")
    user.types("delay lugage\n")
    user.sees_saved(84)

    page.get_by_role("button", name="Group…").click()
    user.types("Bags")
    page.get_by_label("Narrow the classes").fill("luggage")
    page.get_by_role("button", name="Tick the 5 shown").click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".class-group .class-row")).to_have_count(5)
    page.get_by_role("button", name="Fold Bags").click()
    expect(page.locator(".class-group .class-row")).to_have_count(0)
    page.get_by_role("button", name="Unfold Bags").click()

    editor = user.edits(name)
    editor.get_by_label("Description").fill("What it is.\n<b>What it is not.</b>")
    editor.get_by_role("button", name="Save").click()
    user.waits_until_settled()
    page.reload()
    user.sees_first_sample().presses("b")
    user.types("what it is not")
    entry = page.locator("#guideline article", has=page.locator(".prose"))
    assert entry.locator(".prose").inner_text() == "What it is.\n<b>What it is not.</b>"
    expect(entry.locator(".example")).to_have_attribute("data-row", str(first))
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Flags 1").click()
    expect(page.locator("#flags")).to_contain_text("=Two things")

    rows = exported(user)
    assert (rows[first]["label"], rows[first]["flag_note"].lstrip("'")) == (name, "=Two things")
    assert (rows[second]["label"], rows[second]["label_group"]) == (NAMES[12], "Bags")

    page.get_by_role("button", name="Audit the labels").click()
    page.get_by_role("button", name="Only measure").click()
    page.get_by_label("Samples to check").fill("2")
    user.presses("Enter")
    expect(page.locator("#every-class .score")).to_have_count(len(NAMES))
    for button in page.locator("#every-class .score").all():
        expect(button).to_be_in_viewport()


def test_a_split_outlasts_a_reload_and_ends_with_its_last_label(project, serve, visit):
    user = visit(serve("serve", project)).sees_first_sample().waits_until_settled()
    page = user.page
    user.edits(NAMES[0]).get_by_role("button", name="Split it").click()
    expect(page.locator(".part")).to_have_count(2)
    for part in page.locator(".part").all():
        row = int(part.locator(".example").first.get_attribute("data-row"))
        part.locator("input").fill("aisle" if row < 10 else "window")
    user.presses("Enter")
    expect(page.locator(".checked")).to_have_count(6)  # two old labels and a typical sample, twice

    page.reload()
    user.sees_first_sample()
    page.get_by_role("button", name="Sort 4 labels into its parts").click()
    for row, part in (1, "window"), (10, "aisle"):
        page.locator(f'.checked[data-row="{row}"]').click()
        user.sees_picture()
        user.presses(page.locator("#part-keys > span", has_text=part).locator("kbd").inner_text())
    user.takes_a_look().presses("Enter")
    expect(page.locator("#screen")).to_contain_text("is sorted")
    expect(page.get_by_role("button", name=f"Edit {NAMES[0]}")).to_have_count(0)
    labels = user.exports()
    assert [labels[row] for row in ("0", "1", "10", "11")] == ["aisle", "window"] * 2

    user.presses("z")
    expect(page.get_by_role("button", name=f"Edit {NAMES[0]}")).to_have_count(1)
    assert user.exports()["0"] == NAMES[0]
