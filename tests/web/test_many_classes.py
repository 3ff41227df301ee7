"""With many classes, the page says what it cuts off."""

import pytest
from internals import serve
from samples import blobs, first_of_each, named

from jgcviz import Project
from jgcviz.core.inspection.heatmaps import Show
from jgcviz.web.figures.heatmap import class_key, linked_heatmaps
from jgcviz.web.graph_page.panels import account_of, panels_of


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    views, truth = blobs(per_class=12, classes=30)
    labels, names = named(first_of_each(truth)), [f"c{value}" for value in truth]
    folder = tmp_path_factory.mktemp("many") / "work"
    with Project.create(folder, views, labels=labels, truth=names) as project:
        project.wait()
        yield serve(project)


def top_of_scale(found):
    drawn = linked_heatmaps(panels_of(found), found.side, "")
    return drawn.data[1].zmax, drawn.data[1].colorbar.ticktext[-1]


def test_the_scale_by_class_holds_the_diagonal_and_a_clipped_one_says_so(page):
    summary = page.heatmaps("", show=Show.SUMMARY)
    top, text = top_of_scale(summary)
    assert top >= summary.graphs[1].diagonal().max()
    assert "≥" not in text
    assert top_of_scale(page.heatmaps("", show=Show.FIRST))[1].startswith("≥")


def test_no_colour_stands_twice_in_the_key(page):
    key = class_key(page.heatmaps("", show=Show.SUMMARY).side)
    assert len({entry["marker"]["color"] for entry in key}) == len(key) == 21
    assert key[-1]["name"] == "and 10 more"


def test_many_classes_are_still_a_list_to_filter_by(page):
    assert len(page.choices("", "@class")["values"]) == 30


def test_the_first_hundred_name_the_classes_that_they_leave_out(page):
    assert "of the first 10 of 30 classes" in page.heatmaps("", show=Show.FIRST).notes[0]


@pytest.mark.parametrize(
    ("round_", "words"), [(0, "round 0 is the initial S"), (1, "by round 1"), (None, "has moved.")]
)
def test_the_account_names_its_round(page, round_, words):
    rounds = page.rounds("", round_)
    assert words in account_of(rounds.changes, rounds)[0].children
