"""Follow the tutorial in a browser, and save its pictures and the README's animation.

PYTHONPATH=. python docs/pictures.py

The answers are the tickets' model-labelled topics. It needs the extras `dev` and `encoders`.
"""

import csv
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import Server, User, launch

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"
CLASSES = ["delivery", "returns", "billing", "account", "faulty"]
FIRST_ANSWERS, FILMED = 30, 10
with (ROOT / "data/tickets-topics.csv").open() as topics:
    KEYS = [str(CLASSES.index(row["label"]) + 1) for row in csv.DictReader(topics)]


def save(page, name):
    page.wait_for_timeout(700)
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.save(IMAGES / f"{name}.png", optimize=True)


class Film:
    def __init__(self, page):
        self._page, self._frames, self._durations = page, [], []

    def take(self, milliseconds):
        frame = Image.open(BytesIO(self._page.screenshot())).convert("RGB")
        self._frames.append(frame.resize((1080, 675), Image.Resampling.LANCZOS))
        self._durations.append(milliseconds)

    def save(self, path):
        first, *rest = self._frames
        first.save(path, save_all=True, append_images=rest, duration=self._durations, loop=0)


def answer(user):
    user.sees_picture()
    user.presses(KEYS[user.selection()[0]])


def reach_target(user):
    page, has_audited = user.page, False
    while not page.locator("#target.reached").count():
        is_auditing = user.state("mode.kind") == "audit"
        if (step := page.locator("button#target:enabled:visible")).count():
            print("Pressed:", step.inner_text())
            step.click()
        elif user.selection():
            if is_auditing and not has_audited:
                save(page, "tutorial-audit")
            has_audited |= is_auditing
            answer(user)
        page.wait_for_timeout(200 if is_auditing else 900)


def follow(user):
    page = user.sees_first_sample().page
    film = Film(page)
    save(page, "tutorial-start")
    expect(page.locator("#encoding")).to_have_count(0, timeout=300_000)
    user.waits_until_settled()
    film.take(1500)
    for name in CLASSES:
        user.adds_class(name)
    page.wait_for_timeout(1000)
    for turn in range(FIRST_ANSWERS):
        user.waits_until_settled()
        if turn < FILMED:
            film.take(1100)
        answer(user)
    save(user.waits_until_settled().page, "label")
    film.take(1500)
    page.get_by_role("button", name="Audit the labels").click()
    page.get_by_label("should be right").fill("85")
    save(page, "tutorial-target")
    page.get_by_role("button", name="Start").click()
    page.wait_for_timeout(1000)
    reach_target(user)
    if user.state("mode.kind") == "audit":
        page.get_by_role("button", name="Back to the map").click()
    save(user.waits_until_settled().page, "tutorial-proof")
    film.take(3000)
    film.save(IMAGES / "loop.gif")
    print("Answers:", len(user.exports()))


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1440, "height": 900})
        server = Server("serve", ROOT / "data/tickets.csv", cwd=folder)
        try:
            follow(User(page, server.url))
        finally:
            print(server.stop())


if __name__ == "__main__":
    main()
