import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect
from samples import TOPICS, tagged_tickets

from browser.driving import SERVER_AWAY
from jgcviz import Project

TABLE, TRUTH = tagged_tickets(80)
TAGS = list(TRUTH.values())


def answers(user):
    user.sees_picture()
    [row], ticks = user.selection(), user.page.locator("#ticks button")
    for key, name in enumerate(TOPICS, 1):
        if (ticks.nth(key - 1).get_attribute("aria-pressed") == "true") != (name in TAGS[row]):
            user.presses(str(key))
    user.takes_a_look().presses("Enter" if TAGS[row] else "x")
    expect(user.page.locator("#sample")).not_to_have_attribute("data-rows", str(row))
    return row


def test_tags_go_from_a_raw_file_to_an_audited_export_by_keyboard(tmp_path, serve, visit):
    first = [";".join(tags) for tags in TAGS[:12]]
    TABLE.assign(label=first + [""] * 68).to_csv(tmp_path / "tickets.csv", index=False)
    user = visit(serve("serve"))
    page = user.page
    user.drops(tmp_path / "tickets.csv")
    page.get_by_role("button", name="Yes, they are tags").press("Enter")
    expect(page.locator(".totals")).to_contain_text("3tags")
    page.get_by_role("button", name="Start labeling").press("Space")
    user.sees_first_sample().waits_until_settled()
    imported = sum(map(bool, first))
    for _ in range(2):
        answers(user)
    user.sees_picture()
    user.presses("n")
    user.types("rate\n\n")
    user.sees_saved(imported + 3)

    user.presses("c")
    user.types("card\n")
    expect(page.locator(".checked").first).to_contain_text("card")
    marked, shown = user.selection()[0], page.locator(".checked").count()
    user.sees_picture()
    user.presses("x")
    expect(page.locator(".checked").first).to_contain_text("not card")
    user.takes_a_look().presses("Enter")
    expect(page.locator("#progress")).to_contain_text(f"Partly{shown}")

    user.presses("Escape")
    page.locator("#progress button").press("Space")
    expect(page.locator(".lines [role=row]")).to_have_count(shown)
    user.presses("g", "Enter")
    page.get_by_role("button", name="Only measure").press("Space")
    page.get_by_label("Samples to check").fill("4")
    user.presses("Enter")
    expect(page.locator("#sample")).to_contain_text("Which tags apply?")
    drawn = user.state("mode.audit.rows")
    expect(page.locator("#ticks [aria-pressed=true]")).to_have_count(0)
    for _ in drawn:
        answers(user)
    expect(page.locator("#audit")).to_contain_text("had every tag right")
    user.presses("g", "Enter")
    expect(page.locator("#findings tr")).to_have_count(4)

    user.presses("Escape", "h", "Tab", "Enter")
    for name in "0 and 1", "as they were audited":
        page.get_by_label(name).press("Space")
    path = user.downloads(lambda: user.presses("Enter"))
    table = pd.read_csv(path, keep_default_na=False)
    assert table.label[drawn].tolist() == ["|".join(TAGS[row]) for row in drawn]
    assert set(table.check[drawn]) <= {"right", "wrong"}
    if marked not in drawn:
        assert table.loc[marked, ["source", "answered", "tag:card"]].tolist() == [
            "partial",
            "card",
            0,
        ]


def test_answers_outlast_the_server_and_a_reload(tmp_path, serve, visit):
    with Project.create(tmp_path / "work", TABLE, tags=True) as project:
        for name in TOPICS:
            project.add_class(name)
    server = serve("serve", project.folder)
    user = visit(server).sees_first_sample().waits_until_settled()
    user.expected_errors += SERVER_AWAY
    server.stop(kill=True)
    rows = [answers(user) for _ in range(3)]
    expect(user.page.locator("#alerts")).to_contain_text("3 actions not saved yet")
    user.page.goto("about:blank")

    server.start()
    user.page.goto(server.url)
    user.sees_first_sample().sees_saved(3)
    server.stop()
    with Project.open(project.folder) as project:
        assert project.predictions().label.iloc[rows].tolist() == [TAGS[row] for row in rows]


def test_a_project_is_copied_into_tags_and_lassoed(small_project, serve, visit):
    user = visit(serve("serve", small_project)).sees_first_sample()
    page = user.page
    page.get_by_role("link", name="Data").click()
    page.get_by_role("button", name="Copy this project into one of tags").click()
    expect(page.locator(".project-name")).to_have_text("small-tags")
    user.sees_first_sample().waits_until_settled().lassoes_everything()
    user.presses("2")
    user.reads("Saved for 177 samples. 3 were answered already, 2 of them otherwise.")
    page.get_by_label("Colour by").select_option(label="Tag: c1")
    user.waits_until_settled()
    colours = {user.colour_at(point) for point in user.points().values()}
    palette = user.state("facts.palette")
    assert palette[1] in colours and not {palette[0], palette[2]} & colours
    user.presses("z")
    user.reads("Undid giving the tag “c1” on 177 samples")
    page.get_by_role("link", name="Study").click()
    expect(page.locator(".study-invitation")).to_contain_text("cannot run on tags")
    expect(page.get_by_role("button", name="Run the study")).to_be_hidden()


def test_pasted_tags_save_no_answer_and_all_fit_under_a_photo(tmp_path, serve, visit):
    (folder := tmp_path / "photos").mkdir()
    for at, pixels in enumerate(np.random.default_rng(0).integers(0, 256, (12, 200, 300, 3))):
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{at}.jpg")
    user = visit(serve("serve", folder, "--tags", "--encoder", "none")).sees_first_sample()
    page = user.page
    page.set_viewport_size({"width": 1280, "height": 720})
    user.presses("l")
    page.locator("#new-class").evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        "\n".join(f"tag {at}" for at in range(10)),
    )
    expect(page.locator("#ticks button").nth(9)).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#new-class")).to_be_focused()
    user.takes_a_look().presses("Enter")
    expect(page.locator("#new-class")).not_to_be_focused()
    user.sees_saved(0)
