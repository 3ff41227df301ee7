"""The docs' text repeats only figures that the committed results, or the code, give."""

import csv
import math
import re
from pathlib import Path

import pytest
from scipy.stats import binomtest

from benchmarks import tables
from jgcviz.evaluation.counting import at_most

ROOT = Path(__file__).parents[1]
MEASURED = [path.relative_to(ROOT).as_posix() for path in tables.PAGES]
NO_MEASUREMENTS = ["At 0.5 jgcviz", "below 0.1% counts as 0.1%", "Python 3.11"]


def text_of(page):
    return " ".join((ROOT / page).read_text("utf-8").split())


@pytest.fixture(scope="module")
def cell():
    by_name = tables.tables()

    def look_up(table, row, column):
        header, *rows = (line[2:-2].split(" | ") for line in by_name[table].splitlines())
        [found] = [one for one in rows if one[0].strip("*") == row]
        return found[header.index(column)]

    return look_up


def test_the_readme_repeats_the_results(cell):
    readme = text_of("README.md")
    ratios = {
        "at 50 to 300 answers | 12": "fresh sets",
        "#tags) | 5": "tags-peers-fresh",
        "#weak-labels) | 5": "weak-peers-fresh",
        "against ASReview | 5": "screening-peers-fresh",
    }
    for job, table in ratios.items():
        assert f"{job} | {cell(table, 'Mean (median)', 'Ratio')} |" in readme
    start = cell("starting", "20,000 texts", "First question")
    label = cell("live", "`label` of a suggestion, after 1 s", "70,000").partition(",")[0]
    assert f"first question after {start}," in readme
    assert f"every score in {label}." in readme
    assert len(re.findall(r"\d\.\d+(?! or later)\b", readme)) == 2 * len(ratios) + 2


@pytest.mark.parametrize("page", MEASURED)
def test_no_measured_figure_is_typed_by_hand(page):
    text = (ROOT / page).read_text("utf-8")
    text = " ".join(re.sub(r"<!-- (table: .+|quoted) -->\n\n(\|.*\n)+", "", text).split())
    for phrase in NO_MEASUREMENTS:
        text = text.replace(phrase, "")
    assert re.findall(r".{20}(?<![\d.])\d+\.\d+(?![\d.]*\d).{10}", text) == []


def test_the_worked_examples_are_right():
    assert f"If more than {at_most(1, 60, 440, 0.036)} of the 440" in text_of("docs/method.md")
    lowest = [binomtest(size, size).proportion_ci().low for size in (59, 100, 300)]
    wanted = "starts at {:.1%} after 59 answers, at {:.1%} after 100, and at {:.1%} after 300"
    floored = (math.floor(1000 * one) / 1000 for one in lowest)
    assert wanted.format(*floored) in text_of("docs/reference/audits.md")
    read = (1 - 0.05 ** (1 / (found // 19 + 1)) for found in (25, 50, 600))
    wanted = r"read {:.0%} of what is left\..*{:.0%} with 50 members, and {:.0%} with 600"
    assert re.search(wanted.format(*read), text_of("docs/reference/hunts.md"))


def test_the_tutorial_describes_its_tickets():
    def rows(name):
        return list(csv.DictReader((ROOT / "data" / name).read_text("utf-8").splitlines()))

    tickets, topics = rows("tickets.csv"), rows("tickets-topics.csv")
    tutorial = text_of("docs/tutorial.md")
    assert f"You have {len({one['text'] for one in tickets})} support tickets" in tutorial
    assert [one["id"] for one in tickets] == [one["id"] for one in topics]
    assert {one["label"] for one in topics} == set(re.findall(r"\| `(\w+)` \| `\d`", tutorial))
