import zipfile
from itertools import combinations

import pandas as pd
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from samples import blobs, first_of_each, named

from browser.driving import SERVER_AWAY, User
from jgcviz import Project
from jgcviz.cli import main
from jgcviz.core.inspection.study.keeper import StudyKeeper

PATIENCE = 120_000
PARTS = ".annotation, .legend, .nsewdrag, .xtick text, .xtitle"


def test_a_study_is_cancelled_run_played_and_saved(serve, visit, small_project):
    server = serve("serve", "--project", small_project)
    user = visit(server).sees_first_sample()
    page, status = user.page, user.page.locator("#study-status")
    page.get_by_role("link", name="Study").click()
    run = page.get_by_role("button", name="Run the study")
    page.locator("#study-counts").fill("1, few")
    run.click()
    expect(status).to_contain_text("not 'few'")

    page.locator("#study-counts").fill("1, 4")
    page.locator("#study-splits").fill("1")
    page.get_by_text("Compare with logistic regression").click()
    run.click()
    expect(page.locator("#study-maps")).to_contain_text("4 labels a class", timeout=PATIENCE)
    expect(page.locator("#study-facts")).to_contain_text("logistic regression needs about")
    expect(page.locator("#study-accuracy .legendtext")).to_have_count(3)
    ticks = page.locator("#study-accuracy .ytick").all_text_contents()
    assert 0 < max(float(tick.rstrip("%")) for tick in ticks) <= 100

    page.locator("#study-splits").fill("100")
    run.click()
    expect(status).to_contain_text("of 297", timeout=PATIENCE)
    page.reload()
    expect(status).to_contain_text("of 297")
    expect(page.locator("#study-splits")).to_have_value("100")
    page.locator("#study-cancel").click()
    expect(status).to_contain_text("Cancelled")
    expect(page.locator("#study-facts")).to_contain_text("1, 4 labels a class, 1 split.")

    user.expected_errors += SERVER_AWAY
    server.stop()
    server.start()
    page.reload()
    expect(page.locator("#study-film .annotation")).to_contain_text("1 label a class")
    page.get_by_role("button", name="Play").focus()
    user.presses("Enter")
    expect(page.locator("#study-film .annotation")).to_contain_text("4 labels a class")
    user.presses("Tab", "ArrowLeft")
    expect(page.get_by_role("slider", name="Label count")).to_be_focused()
    expect(page.locator("#study-film .annotation")).to_contain_text("1 label a class")
    saved = user.downloads(page.locator(".study-film").get_by_role("button", name="SVG").click)
    assert saved.read_text("utf-8").count('class="point"') >= 180
    assert "Play" not in saved.read_text("utf-8")
    film = user.downloads(page.get_by_role("button", name="Save the film").click).read_bytes()
    assert film[4:8] == b"ftyp" or film[:4] == b"\x1aE\xdf\xa3"  # MP4 or WebM
    with zipfile.ZipFile(user.downloads(page.get_by_text("with its tables").click)) as files:
        assert {"report.html", "summary.csv", "comparison.csv"} < set(files.namelist())
    user.sees_saved(3)


@pytest.mark.parametrize("crowd", ["counts and classes", "models"])
def test_a_crowded_study_stays_legible(serve, visit, tmp_path, crowd):
    views, truth = blobs(per_class=12, classes=12)
    names = [f"a class with a very long name, number {value}" for value in truth]
    models = ["default", "jgcmfme", "fme", "relish", "lgc", "gfhf"]
    with Project.create(tmp_path / "crowd", views, truth=names) as project:
        plan = (models, [1, 2]) if crowd == "models" else (["lgc"], range(1, 9))
        studies = StudyKeeper(project._workspace)
        studies.start(plan[0], counts=plan[1], splits=1)
        studies.job.wait()
    page = visit(serve("serve", tmp_path / "crowd")).sees_first_sample().page
    page.get_by_role("link", name="Study").click()
    expect(page.locator("#study-maps .annotation")).to_have_count(len(plan[1]))
    for width, height in (1366, 650), (1440, 900):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(1000)
        for figure in "maps", "accuracy", "separation":
            parts = page.locator(f"#study-{figure}").locator(PARTS)
            boxes = [part.bounding_box() for part in parts.all()]
            assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
        hints = page.locator("#study-board .hint")
        assert hints.evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")


def overlap(one, other):
    return all(
        min(one[at] + one[size], other[at] + other[size]) - max(one[at], other[at]) > 2
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_without_truth_the_labels_are_replayed(serve, visit, tmp_path):
    views, truth = blobs()
    with Project.create(tmp_path / "own", views) as project:
        project.label(named(first_of_each(truth)))
        project.label({"5": "c0", "35": "c1", "65": "<b>bold</b>"})
    user = visit(serve("serve", "--project", tmp_path / "own")).sees_first_sample()
    page = user.page
    page.get_by_role("link", name="Study").click()
    page.get_by_role("button", name="Replay my labels").click()
    titles = page.locator("#study-maps .annotation")
    expect(titles).to_contain_text(["3 labels", "6 labels"], timeout=PATIENCE)
    expect(page.locator("#study-maps .legend")).to_contain_text("<b>bold</b>")
    expect(titles.last).to_contain_text("100.0% as now")
    expect(outdated := page.get_by_text("Out of date")).to_be_hidden()
    report = page.get_by_role("link", name="Save the report")
    assert "Out of date" not in user.downloads(report.click).read_text("utf-8")
    page.get_by_role("link", name="Label", exact=True).click()
    user.sees_first_sample().presses("1")
    user.sees_saved(7)
    page.get_by_role("link", name="Study").click()
    expect(outdated).to_be_visible()
    assert "Out of date" in user.downloads(report.click).read_text("utf-8")
    figure = user.downloads(
        page.locator("#study-board").get_by_role("button", name="SVG").first.click
    )
    assert "(out of date)" in figure.read_text("utf-8")


def test_the_report_works_offline(browser, tmp_path):
    views, truth = blobs()
    names = [("</script>", "b", "c")[value] for value in truth]
    table = pd.DataFrame(views[1]).add_prefix("x").assign(label=names)
    table.to_csv(tmp_path / "data.csv", index=False)
    line = ["study", str(tmp_path / "data.csv"), "-o", str(tmp_path), "--counts", "1,3"]
    assert CliRunner().invoke(main, [*line, "--splits", "1"]).exit_code == 0
    with browser.new_context(offline=True) as context:
        user = User(context.new_page(), address := (tmp_path / "report.html").as_uri())
        expect(user.page.locator("#study-maps .legend")).to_contain_text("</script>")
        saved = user.downloads(user.page.get_by_role("button", name="PNG").first.click)
        assert saved.read_bytes().startswith(b"\x89PNG")
        assert user.errors == []
        assert [url for url in user.requests if not url.startswith(("blob:", "data:"))] == [address]
