"""A review's job: from a file of abstracts to the word that it may stop."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from browser.driving import MAIN

SOUGHT = ["bees", "pollen", "hive", "nectar", "wasps", "honey"]
OTHERS = ["bridges", "concrete", "steel", "traffic", "rivets", "asphalt", "beams", "load"]
FILLER = "This paper has an introduction, some tables, a discussion and many references."


def papers():
    """The last is long, and only its end tells."""
    rng = np.random.default_rng(0)
    is_sought = np.arange(40) % 5 == 4
    words = [" ".join(rng.choice(SOUGHT if one else OTHERS, 8)) for one in is_sought]
    abstracts = [f"{FILLER * 6} We study {one}." for one in words]
    abstracts[-1] = f"{' '.join([FILLER] * 150)} We study {words[-1]}."
    titles = [f"A study in {number} parts" for number in range(40)]
    return pd.DataFrame({"title": titles, "abstract": abstracts}), is_sought


def test_papers_are_read_in_the_middle_and_hunted_until_the_page_says_stop(tmp_path, serve, visit):
    table, is_sought = papers()
    labels = {0: "exclude", 1: "exclude", 4: "include", 9: "include"}
    table.assign(label=table.index.map(labels)).to_csv(tmp_path / "papers.csv", index=False)
    user = visit(serve("serve", "papers.csv")).sees_first_sample().waits_until_settled()
    page = user.page
    text, map_ = (page.locator(one).bounding_box() for one in ("#sample .text", "#map"))
    assert text["width"] > 2 * map_["width"]
    assert text["height"] > 500

    page.locator("#new-class").click()
    user.types("maybe\nundecided 1\n")  # no letter of the second name acts as a key
    user.sees_classes("1exclude", "2include", "3maybe", "4undecided 1")
    user.presses("Escape", "z", "z")
    user.sees_classes("1exclude", "2include")

    user.presses("f")
    user.types("39\n")
    expect(page.locator("#sample .title")).to_have_text("A study in 39 parts")
    page.get_by_role("button", name="Why?").click()
    expect(page.locator("#sample mark")).to_contain_text("We study")
    expect(page.locator("#sample mark")).to_be_in_viewport()
    page.get_by_role("button", name="Clear", exact=True).click()

    page.get_by_role("button", name="Find nearly all of one class").click()
    page.get_by_role("dialog").get_by_label("Class").select_option("include")
    page.get_by_label("Percent of it to find").fill("70")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#finds")).to_have_text("0 found in 0 read, and 2 known")

    page.evaluate("sessionStorage.clear()")  # the project has the hunt, and not only this tab
    page.reload()
    read = []
    expect(page.locator("#queue-order option:checked")).to_have_text("Hunt: include")
    while True:
        page.wait_for_function(
            "({page: {state}}) => state.shown !== null || state.isQueueEmpty",
            arg=page.evaluate_handle(MAIN),
        )
        if not (rows := user.selection()):
            break
        read += rows
        user.presses("2" if is_sought[rows[0]] else "1")
        user.sees_saved(len(labels) + len(read))
    expect(page.locator("#recall")).to_have_text("✓ At least 70% found. You can stop.")
    expect(page.locator("#finds")).to_contain_text(f"6 found in {len(read)} read")
    page.get_by_role("button", name="Counts to report").click()
    excluded = 2 + len(read) - 6
    expect(page.locator("#hunt-counts tr").last).to_have_text(re.compile(f"408{excluded}$"))
