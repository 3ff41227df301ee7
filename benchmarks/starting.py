"""Time what comes before the first label: starting, reopening, `inspect` and the page's preview.

python -m benchmarks.starting --data FOLDER
"""

import argparse
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.encoding import photographs
from benchmarks.report import print_table
from benchmarks.scale_steps import made_up_texts
from tests.browser.driving import MAIN, Server, User, launch

RUNS = 3
HAS_SUMMARY = "/samples/.test(document.querySelector('.summary:not(.stale)')?.textContent)"
NUMBERS = "2,000 rows of numbers"


def sources_in(scratch, data):
    real = data / "real-work"
    pd.DataFrame({"text": made_up_texts(data, 20_000)[0]}).to_csv(
        scratch / "texts.csv", index=False
    )
    pd.read_csv(real / "banking.csv")[:1034].to_csv(scratch / "tickets.csv", index=False)
    (scratch / "photos").mkdir()
    for row, photo in enumerate(photographs(data)):
        for turn in range(5):
            larger = photo.rotate(2 * turn).resize((4 * photo.width, 4 * photo.height))
            larger.save(scratch / f"photos/{row}-{turn}.jpg")
    return {
        NUMBERS: real / "cells.csv",
        "1,034 tickets": scratch / "tickets.csv",
        "20,000 texts": scratch / "texts.csv",
        "5,000 photos": scratch / "photos",
    }


@contextmanager
def served(browser, folder, *sources):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    server = Server("serve", *sources, cwd=folder, env={"JGCVIZ_CACHE": f"{folder}/cache"})
    try:
        yield User(page, server.url)
    finally:
        page.close()
        server.stop()


def start_and_reopen(browser, source, folder):
    """Seconds to the first question, until the model has joined, and to a question again."""
    began = time.perf_counter()
    with served(browser, folder, source) as user:
        user.sees_first_sample()
        first = time.perf_counter() - began
        user.page.wait_for_function(
            "({page}) => !page.state.status.encoder?.awaitsModel",
            arg=user.page.evaluate_handle(MAIN),
            polling=100,
            timeout=120_000,
        )
        joined = time.perf_counter() - began
        user.waits_until_settled()
    began = time.perf_counter()
    with served(browser, folder, source) as user:
        user.sees_first_sample()
        return first, joined, time.perf_counter() - began


def preview(browser, source, folder):
    """From the drop until the page has the summary."""
    with served(browser, folder) as user:
        chooser = user.page.locator("input[type=file]").first
        chooser.wait_for(state="attached")
        began = time.perf_counter()
        chooser.set_input_files(source)
        user.page.wait_for_function(HAS_SUMMARY, polling=10)
        return time.perf_counter() - began


def python(*arguments):
    began = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - began


def reading(browser, source, folder):
    peer = python("-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", source)
    return peer, python("-m", "jgcviz", "inspect", source), preview(browser, source, folder)


def medians(measure, browser, sources, folder):
    """The sources take turns, and each run has an empty folder and an empty cache."""
    runs = {title: [] for title in sources}
    for _ in range(RUNS):
        for title, source in sources.items():
            folder.mkdir()
            runs[title].append(measure(browser, source, folder))
            shutil.rmtree(folder)
    return {title: np.median(own, axis=0) for title, own in runs.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds real-work/")
    data = parser.parse_args().data.resolve()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, folder = launch(playwright), Path(scratch, "work")
        sources = sources_in(Path(scratch), data)
        tables = {title: path for title, path in sources.items() if path.is_file()}
        rows = [
            [title, f"{peer:.2f} s", *(f"{one:.2f} s, {one / peer:.1f} times" for one in ours)]
            for title, (peer, *ours) in medians(reading, browser, tables, folder).items()
        ]
        header = ["Data", "`pandas.read_csv`", "`jgcviz inspect`", "The Data page's preview"]
        print_table("reading", header, rows)
        starts = medians(start_and_reopen, browser, sources, folder)
    rows = [
        [
            title,
            f"{first:.1f} s",
            f"{first / starts[NUMBERS][0]:.1f} times",
            f"{joined:.0f} s" * (title != NUMBERS),
            f"{again:.1f} s",
        ]
        for title, (first, joined, again) in starts.items()
    ]
    header = ["Data", "First question", "Against numbers", "The model has joined", "Reopening"]
    print_table("starting", header, rows)


if __name__ == "__main__":
    main()
