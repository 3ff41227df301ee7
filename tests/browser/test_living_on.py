import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from samples import blobs

from browser.driving import MAIN, SERVER_AWAY
from jgcviz import Project

VIEWS, TRUTH = blobs(per_class=50, spread=0.4)
ROWS = pd.DataFrame(np.hstack(VIEWS)).add_prefix("x").assign(id=[f"s{n}" for n in range(150)])
ROWS = ROWS.sample(frac=1, random_state=0)
LABELS = {f"s{row}": f"c{TRUTH[row]}" for row in ROWS.index[:12]}


@pytest.fixture
def folder(tmp_path):
    with Project.create(tmp_path / "work", ROWS[:100].reset_index(drop=True)) as project:
        project.label(LABELS, author="Ada")
    return project.folder


def test_a_drop_adds_samples_while_another_person_labels(folder, tmp_path, serve, visit):
    server = serve("serve", folder)
    user, other = (visit(server).sees_first_sample().waits_until_settled() for _ in range(2))
    before = other.points()
    ROWS.to_csv(grown := tmp_path / "grown.csv", index=False)
    user.page.get_by_role("link", name="Data").click()
    user.drops(grown)
    expect(user.page.locator(".totals")).to_contain_text("50new samples100known")
    user.page.get_by_role("button", name="Add to this project").dblclick()
    expect(user.page.get_by_text("Added 50 samples.")).to_be_visible()
    expect(other.page.locator("#list")).to_have_attribute("data-count", "150")
    other.page.wait_for_function(
        "({page}) => page.state.points.rows.length === 150", arg=other.page.evaluate_handle(MAIN)
    )
    after = other.waits_until_settled().points()
    moves = [np.hypot(*(after[row][c] - before[row][c] for c in "xy")) for row in before]
    assert np.median(moves) < 40
    other.page.locator('.line[data-row="12"]').click()
    other.presses("1")
    user.sees_saved(13)
    assert len(user.exports()) == 13

    user.page.get_by_role("link", name="Data").click()
    user.page.get_by_role("button", name="Undo this addition").click()
    for one in user, other:
        one.expected_errors += ["400"]  # of requests about rows that have just gone
    user.page.get_by_role("button", name="Take them out").click()
    expect(other.page.locator("#list")).to_have_attribute("data-count", "100")
    expect(user.page.locator(".totals")).to_contain_text("100samples")
    other.sees_saved(13)


def test_opening_a_demo_leaves_others_in_their_project(folder, serve, visit):
    server = serve("serve", folder)
    user, other = (visit(server).sees_first_sample() for _ in range(2))
    other.page.get_by_role("link", name="Data").click()
    other.page.get_by_role("button", name=re.compile("^bridge")).click()
    expect(other.page).to_have_url(re.compile(r"/\?project=bridge"))
    other.sees_first_sample()
    user.presses("1")
    user.sees_saved(13)
    other.expected_errors += SERVER_AWAY
    user.expected_errors += SERVER_AWAY
    server.stop()
    other.presses("1")
    server.start()
    other.sees_saved(other.state("labels.labeled") + len(other.state("pending")))
    other.page.reload()
    expect(other.page.locator(".project-name")).to_have_text("bridge")


def test_a_second_person_is_asked_blindly_and_a_disagreement_is_reviewed(folder, serve, visit):
    user = visit(serve("serve", folder)).sees_first_sample()
    page = user.page
    page.get_by_role("button", name="Your name").click()
    page.keyboard.type("Bo\n")
    user.turns_to_second_opinions()
    expect(page.locator("#hidden-note")).to_contain_text("12 samples are hidden")
    page.wait_for_function(
        """([{page: {state}}, shown]) =>
            state.found?.rows.length === shown && state.points.rows.length === shown""",
        arg=[page.evaluate_handle(MAIN), user.state("facts.samples") - 12],
    )
    page.get_by_role("link", name="Graph").click()
    expect(page.locator("#graph-why")).to_contain_text("hidden until you have answered")
    page.get_by_role("link", name="Label", exact=True).click()
    names = [one["name"] for one in user.state("labels.classes")]
    for is_wrong in True, False, False, False:
        user.sees_picture()
        expect(page.locator("#sample .shown-class")).to_have_text("Which class is this?")
        first = names.index(LABELS[ROWS.id.iloc[user.selection()[0]]])
        user.presses(str(1 + (first + is_wrong) % 3))
    expect(page.locator("#hidden-note")).to_contain_text("8 samples are hidden")
    page.get_by_role("button", name="Team").click()
    expect(page.locator("#agreement")).to_contain_text("agreed on 3 of 4. Cohen’s kappa is 0.")
    expect(page.locator("#counts td:nth-child(2)")).to_have_text(["12", "4"])
    user.presses("Escape")
    page.get_by_role("button", name="Review").click()
    expect(page.locator("#review")).to_contain_text(re.compile("Ada said c., Bo said c."))


def test_two_people_in_one_audit_each_label_the_sample_that_they_read(folder, serve, visit):
    with Project.open(folder) as project:
        project.start_audit(10, seed=0)
    server = serve("serve", folder)
    ann, bo = (visit(server) for _ in range(2))
    for user in ann, bo:
        user.page.get_by_role("button", name=re.compile("Resume the audit")).click()
        user.sees_picture()
    [shared] = bo.selection()
    ann.presses("1")
    expect(bo.page.locator("#audit-count")).to_have_text("1 of 10 done")
    assert bo.selection() == [shared]
    bo.presses("1")
    bo.sees_saved(13)
    assert len({shared, *ann.selection(), *bo.selection()}) == 3


@pytest.mark.parametrize("token", ["", "from the environment"])
def test_the_page_works_in_a_frame_of_another_site(folder, tmp_path, browser, monkeypatch, token):
    monkeypatch.setenv("JGCVIZ_TOKEN", token)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with (
        Project.open(folder) as project,
        HTTPServer(("127.0.0.1", 0), handler) as site,
        ThreadPoolExecutor(1) as pool,
    ):
        (tmp_path / "cell.html").write_text(project.show()._repr_html_())
        pool.submit(site.serve_forever)
        page = browser.new_page(viewport={"width": 1300, "height": 800})
        try:
            page.goto(f"http://localhost:{site.server_port}/cell.html")
            cell = page.frame_locator("iframe")
            project.label({ROWS.id.iloc[50]: "c0"})
            expect(cell.locator("#save-state")).to_have_text("13 labeled · saved")
            with page.expect_response(
                lambda reply: reply.request.post_data == '{"rows":[0]}' and "selection" in reply.url
            ):
                cell.locator('.line[data-row="0"]').click()
            assert project.selection == [ROWS.id.iloc[0]]
            page.keyboard.press("Delete")
            expect(cell.locator("#save-state")).to_have_text("12 labeled · saved")
            assert project.predictions().source[0] == "model"
        finally:
            page.close()
            site.shutdown()
