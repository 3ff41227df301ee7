"""Start the real command, and act on its page as a user does. The benchmarks use it too."""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache, cached_property
from pathlib import Path

from playwright.sync_api import expect

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
MAIN = "import(new URL('assets/js/main.js', location.href))"
SERVER_AWAY = ["net::ERR_"]
LEFT_IN_FLIGHT = ["the server did not respond"]  # Dash's words for a callback cut off by a reload
expect.set_options(timeout=30_000)


def find_browser():
    names = [os.environ.get("JGCVIZ_BROWSER", ""), *BROWSERS, MAC_CHROME]
    return next(filter(None, map(shutil.which, names)), None)


@cache
def firefox_downloads():
    return tempfile.TemporaryDirectory()


def launch(playwright):
    program = find_browser()
    if "firefox" in Path(program).name:
        options = {"executable_path": program, "downloads_path": firefox_downloads().name}
        return playwright.firefox.launch(channel="moz-firefox", **options)
    flags = ["--disable-background-networking"]
    return playwright.chromium.launch(executable_path=program, args=flags)


class Server:
    """`jgcviz ARGUMENTS` on a free loopback port, which it keeps through restarts."""

    def __init__(self, *arguments, cwd=None, env=None, program=("-m", "jgcviz")):
        self.command = [sys.executable, *program, *map(str, arguments), "--no-browser"]
        self.cwd, self.env, self.port = cwd, os.environ | (env or {}), 0
        self.start()

    def start(self):
        handle, name = tempfile.mkstemp(suffix=".log")
        self.log = Path(name)
        command = [*self.command, "--port", str(self.port)]
        self.process = subprocess.Popen(
            command, stdout=handle, stderr=handle, cwd=self.cwd, env=self.env
        )
        os.close(handle)
        deadline = time.monotonic() + 300
        while not (found := re.search(r"(http://127\.0\.0\.1:(\d+)/\S*) ", self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{self.stop(kill=True)}")
            time.sleep(0.02)
        self.url, self.port = found[1], int(found[2])

    def stop(self, kill=False):
        """Returns what the server printed."""
        (self.process.kill if kill else self.process.terminate)()
        self.process.wait(60)
        output = self.log.read_text() if self.log.exists() else ""
        self.log.unlink(missing_ok=True)
        return output


class User:
    def __init__(self, page, url):
        self.page = page
        self.errors = []
        self.requests = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        page.on("request", lambda request: self.requests.append(request.url))
        self.expected_errors = [*LEFT_IN_FLIGHT]
        page.goto(url, wait_until="domcontentloaded")

    def expects(self, error):
        return any(expected in error for expected in self.expected_errors)

    def sees_first_sample(self):
        expect(self.page.locator("#sample")).to_have_attribute("data-rows", re.compile(r"^\d+$"))
        expect(self.page.locator("#map")).to_have_attribute("data-positions", re.compile("."))
        self.sees_picture()
        return self

    def waits_until_settled(self):
        """Until the outbox is empty, no worker is busy, and the map shows the newest frame."""
        self.page.wait_for_function(
            """({page: {state}}) => {
                const {status, labels, points, pending} = state;
                const map = document.getElementById("map");
                return points && !pending.length && !status.solver.busy && !status.mapper.busy
                    && map.dataset.positions === points.stamp
                    && map.dataset.revision === String(labels.revision);
            }""",
            arg=self.page.evaluate_handle(MAIN),
            timeout=120_000,
        )
        return self

    def state(self, part):
        return self.page.evaluate(f"{MAIN}.then(({{page}}) => page.state.{part})")

    def sees_saved(self, labeled):
        expect(self.page.locator("#save-state")).to_have_text(f"{labeled:,} labeled · saved")

    def presses(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def types(self, text):
        self.page.keyboard.type(text, delay=25)

    def double_presses_enter(self):
        """120 ms apart by the events' own clock, however slowly the page takes them."""
        if (chromium := self._devtools) is None:
            self.presses("Enter", "Enter")
            return
        enter = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}
        start = time.time()
        for delay in 0, 0.12:
            for kind in "keyDown", "keyUp":
                timing = {"type": kind, "timestamp": start + delay}
                chromium.send("Input.dispatchKeyEvent", enter | timing)

    def has_a_slow_machine(self):
        if self._devtools:
            self._devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        return self

    @cached_property
    def _devtools(self):
        context = self.page.context
        is_chromium = context.browser.browser_type.name == "chromium"
        return context.new_cdp_session(self.page) if is_chromium else None

    def takes_a_look(self):
        """Enter confirms only what has been on screen for a moment."""
        self.sees_picture()
        self.page.wait_for_function(
            "({page}) => performance.now() - page.state.proposedAt > 800",
            arg=self.page.evaluate_handle(MAIN),
        )
        return self

    def reads(self, message):
        expect(self.page.locator(".toast")).to_contain_text(message)

    def sees_classes(self, *lines):
        """Each line is a key and a name."""
        rows = self.page.locator("#class-list .class-row")
        expect(rows).to_have_text([re.compile(f"^{re.escape(line)}") for line in lines])

    def edits(self, name):
        self.page.get_by_role("button", name=f"Edit {name}").click()
        return self.page.get_by_role("dialog")

    def gives_name(self, name):
        self.page.locator("#author").click()
        self.presses("ControlOrMeta+a")
        self.types(f"{name}\n")
        expect(self.page.locator("#author")).to_have_text(name)
        return self

    def turns_to_second_opinions(self):
        self.page.get_by_role("button", name="Team").click()
        self.page.get_by_label("Percent of the samples").fill("100")
        self.presses("Enter")
        self.page.wait_for_function(
            "({page}) => page.state.offers[0]?.second", arg=self.page.evaluate_handle(MAIN)
        )
        self.presses("Escape")

    def selection(self):
        return self.state("selection.rows")

    def points(self):
        """Each drawn row's pixel, class and marks. A canvas has no elements to find."""
        points = self.page.evaluate(
            """async () => {
                const script = (name) => import(new URL(`assets/js/${name}.js`, location.href));
                const {shownClass, BORDER} = await script("state/selectors");
                const {state, viewport: view} = (await script("main")).page;
                const box = document.getElementById("map").getBoundingClientRect();
                return view.drawn.map((point) => [state.points.rows[point], {
                    x: box.left + view.x[point],
                    y: box.top + view.y[point],
                    class: shownClass(state, state.points.rows[point]).labelClass?.name,
                    border: Boolean(state.points.marks[point] & BORDER),
                }]);
            }"""
        )
        return dict(points)

    def colour_at(self, point):
        """The colour that the map really has at a point."""
        script = """({x, y}) => {
            const canvas = document.querySelector("#map canvas");
            const {left, top} = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }"""
        return "#{:02X}{:02X}{:02X}".format(*self.page.evaluate(script, point))

    def clicks_point(self, row):
        point = self.points()[row]
        self.page.mouse.click(point["x"], point["y"])
        self.sees_picture()

    def sees_picture(self):
        self.page.wait_for_function(
            "({page}) => page.state.shown !== null", arg=self.page.evaluate_handle(MAIN)
        )

    def lassoes(self, left, top, right, bottom):
        mouse, panel = self.page.mouse, self.page.locator("#sample")
        before = panel.get_attribute("data-rows")
        mouse.move(left, top)
        mouse.down()
        for corner in (right, top), (right, bottom), (left, bottom), (left, top + 1):
            mouse.move(*corner, steps=3)
        mouse.up()
        expect(panel).not_to_have_attribute("data-rows", before)

    def lassoes_everything(self):
        box = self.page.locator("#map").bounding_box()
        left, top = box["x"] + 3, box["y"] + 3
        self.lassoes(left + box["width"] - 6, top, left, top + box["height"] - 6)

    def painted(self, canvas):
        return self.page.locator(f"#{canvas}").evaluate("(canvas) => canvas.toDataURL()")

    def sees_change(self, canvas, before):
        script = "([id, before]) => document.getElementById(id).toDataURL() !== before"
        self.page.wait_for_function(script, arg=[canvas, before])

    def drops(self, path):
        transfer = self.page.evaluate_handle(
            """([name, bytes]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([new Uint8Array(bytes)], name));
                return transfer;
            }""",
            [path.name, list(path.read_bytes())],
        )
        self.page.get_by_text("Drop files").dispatch_event("drop", {"dataTransfer": transfer})

    def adds_class(self, name):
        self.page.locator("#new-class").fill(name)
        self.presses("Enter")
        if not self.page.locator("#new-class").input_value():
            self.presses("Escape")

    def downloads(self, click):
        if self._devtools is None:
            return self._downloads_in_firefox(click)
        with self.page.expect_download() as download:
            click()
        return download.value.path()

    def _downloads_in_firefox(self, click):
        """It reports no download that a script starts, so this watches its folder."""
        folder = Path(firefox_downloads().name)
        before = set(folder.iterdir())
        click()
        for _ in range(300):
            self.page.wait_for_timeout(100)
            new = set(folder.iterdir()) - before
            if len(new) and all(one.suffix != ".part" and one.stat().st_size for one in new):
                return min(new, key=lambda path: path.stat().st_mtime)
        raise TimeoutError("Nothing was downloaded.")

    def exports(self):
        """The human labels in a fresh export, by id."""
        path = self.downloads(self.page.get_by_role("button", name="Export", exact=True).click)
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return {row["id"]: row["label"] for row in rows if row["source"] == "human"}
