import pandas as pd
from click.testing import CliRunner
from playwright.sync_api import expect
from samples import blobs, first_of_each, named

from browser.driving import User
from jgcviz import Project
from jgcviz.cli import main

PATIENCE = 120_000


def test_a_study_is_cancelled_run_played_and_saved(serve, visit, small_project):
    user = visit(serve("serve", "--project", small_project)).sees_first_sample()
    page = user.page
    page.get_by_role("link", name="Study").click()
    run = page.get_by_role("button", name="Run the study")
    page.locator("#study-counts").fill("1, few")
    run.click()
    expect(page.locator("#study-status")).to_contain_text("not 'few'")

    page.locator("#study-counts").fill("1, 4")
    page.locator("#study-splits").fill("100")
    run.click()
    expect(page.locator("#study-status")).to_contain_text("of 300", timeout=PATIENCE)
    page.locator("#study-cancel").click()
    expect(run).to_be_visible(timeout=PATIENCE)
    expect(page.locator("#study-board")).to_be_hidden()

    page.locator("#study-splits").fill("2")
    run.click()
    expect(page.locator("#study-maps")).to_contain_text("4 labels a class", timeout=PATIENCE)
    expect(page.locator("#study-accuracy .legendtext")).to_have_count(3)
    expect(page.locator("#study-film .annotation")).to_contain_text("1 label a class")
    page.locator("#study-film .updatemenu-button").click()
    expect(page.locator("#study-film .annotation")).to_contain_text("4 labels a class")
    saved = user.downloads(page.locator(".study-maps").get_by_role("button", name="SVG").click)
    assert saved.read_text("utf-8").count('class="point"') >= 2 * 180
    user.sees_saved(3)


def test_without_truth_the_labels_are_replayed(serve, visit, tmp_path):
    views, truth = blobs()
    with Project.create(tmp_path / "own", views) as project:
        project.label(named(first_of_each(truth)))
        project.label({"5": "c0", "35": "c1", "65": "<b>bold</b>"})
    page = visit(serve("serve", "--project", tmp_path / "own")).sees_first_sample().page
    page.get_by_role("link", name="Study").click()
    page.get_by_role("button", name="Replay my labels").click()
    titles = page.locator("#study-maps .annotation")
    expect(titles).to_contain_text(["3 labels", "6 labels"], timeout=PATIENCE)
    expect(page.locator("#study-maps .legend")).to_contain_text("<b>bold</b>")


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
