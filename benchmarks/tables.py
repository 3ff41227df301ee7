"""Fill the measured tables of the docs from the committed results in benchmarks/results.

python -m benchmarks.tables
"""

import re
from pathlib import Path

import numpy as np

from benchmarks import habit_tables, label_efficiency, labeling_protocol, real_work
from benchmarks.processes import committed_results
from benchmarks.real_work_protocol import DEVELOPMENT, FRESH, HARD_TABLES, MARKS, PROTOCOL, SETS
from benchmarks.report import RECORDED, markdown, mean_and_median, series

PAGES = [Path(__file__).parents[1] / f"docs/{name}.md" for name in ("results", "speed", "papers")]
_TABLE = re.compile(r"(<!-- table: (.+) -->\n\n)(?:\|.*\n)*")


def headline(results):
    groups = {
        "**Real work that shaped nothing**": (real_work, FRESH),
        "Real work that shaped the defaults": (real_work, SETS | HARD_TABLES | DEVELOPMENT),
        "A few labels a class, which shaped them too": (
            label_efficiency,
            labeling_protocol.EVERY_SET,
        ),
    }
    rows = []
    for title, (benchmark, sets) in groups.items():
        ratios = {name: benchmark.ratio_to_best(results, name)[0] for name in sets}
        behind = sorted((name for name in sets if ratios[name] >= 1.005), key=ratios.get)
        listed = ", ".join(f"{name} {ratios[name]:.2f}" for name in reversed(behind))
        rows.append([title, len(sets), mean_and_median([*ratios.values()]), listed or "none"])
    return markdown(["Sets", "Count", "Mean ratio (median)", "Behind on"], rows)


def setfit(results):
    """From the first start, as SetFit was given no other."""
    rows, ratios = [], []
    for (_, name, who), result in sorted(results.items()):
        if who.startswith("SetFit"):
            first = results[PROTOCOL, name, real_work.OURS]["by_seed"][0]
            ours, theirs = [first[MARKS.index(mark)] for mark in (100, 300)], result["losses"]
            ratios.append(np.mean(ours) / np.mean(theirs))
            rows.append([name, series(ours), series(theirs), f"{ratios[-1]:.2f}"])
    rows.append(["**Mean (median)**", "", "", mean_and_median(ratios)])
    return markdown(["Set", "Loss at 100 / 300", "SetFit's", "Ratio"], rows)


def tables():
    results = committed_results("peers_*") | committed_results("jgcviz_*")
    habits = committed_results("habits")
    return {path.stem: path.read_text("utf-8") for path in RECORDED.glob("*.md")} | {
        "headline": headline(results),
        "fresh sets": real_work.comparison(results, FRESH),
        "real work": real_work.comparison(results, SETS),
        "hard tables": real_work.comparison(results, HARD_TABLES),
        "other real work": real_work.comparison(results, DEVELOPMENT),
        "SetFit": setfit(results),
        "several views": label_efficiency.comparison(results, labeling_protocol.SETS),
        "other few labels": label_efficiency.comparison(results, labeling_protocol.DEVELOPMENT),
        "parts": label_efficiency.by_variant(committed_results("parts")),
        "right answers": habit_tables.right_answers(habits),
        "many classes": habit_tables.many_classes(habits),
        "hurry": habit_tables.hurry(habits),
        "slips": habit_tables.slips(habits),
        "review": habit_tables.review(habits),
    }


def filled(page):
    """Each table follows a comment that names it."""
    by_name = tables()
    return _TABLE.sub(lambda found: found[1] + by_name[found[2]], page)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8")), "utf-8")
