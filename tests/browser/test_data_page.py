import io
import re
import zipfile

import numpy as np
import pandas as pd
from documents import write_docx, write_pdf
from PIL import Image
from playwright.sync_api import expect

from browser.driving import SERVER_AWAY


def test_from_a_zip_of_images_to_an_export(serve, visit, tmp_path):
    rng = np.random.default_rng(0)
    with zipfile.ZipFile(tmp_path / "stripes.zip", "w") as archive:
        for number in range(30):
            pixels = rng.integers(0, 60, (24, 24), np.uint8)
            (pixels if number % 2 else pixels.T)[8:16] += 180
            Image.fromarray(pixels).save(content := io.BytesIO(), "PNG")
            archive.writestr(f"{number}.png", content.getvalue())
    user = visit(serve("serve"))
    user.drops(tmp_path / "stripes.zip")
    expect(user.page.locator(".totals")).to_contain_text("30samples")
    user.page.get_by_role("button", name="Start labeling").click()

    user.sees_first_sample().adds_class("upright")
    user.adds_class("flat")
    heading = user.page.locator("#sample h2")
    for labeled in range(1, 5):
        expect(heading).to_contain_text(".png")
        number = int(heading.inner_text().removeprefix("Sample ").removesuffix(".png"))
        user.presses("2" if number % 2 else "1")
        user.sees_saved(labeled)
    user.page.get_by_title("Other formats").click()
    user.page.get_by_label("Format").select_option("parquet")
    table = pd.read_parquet(user.downloads(user.page.get_by_role("button", name="Download").click))
    expected = {f"{number}.png": "flat" if number % 2 else "upright" for number in range(30)}
    assert dict(zip(table.file, table.label, strict=True)) == expected
    assert (table.source == "human").sum() == 4


def test_a_bad_file_is_explained_and_a_guess_can_be_overridden(serve, visit, tmp_path):
    rows = [f"{row},{row % 7},{'oops' if row == 5 else row % 3}" for row in range(100, 0, -5)]
    (tmp_path / "plants.csv").write_text("\n".join(["height,width,age", *rows]))
    user = visit(serve("serve"))
    user.drops(tmp_path / "plants.csv")
    expect(user.page.locator(".failure")).to_contain_text("plants.csv, row 21, column 'age'")
    expect(user.page.get_by_role("button", name="Start labeling")).to_be_disabled()
    assert not (tmp_path / "jgcviz-projects").exists()
    expect(user.page.locator(".failure")).not_to_contain_text("--")
    user.page.get_by_role("button", name="Only show that column").click()
    user.page.get_by_role("button", name="Start labeling").click()
    user.sees_first_sample().page.get_by_role("link", name="Data").click()
    expect(user.page.locator("#data-summary")).to_contain_text("How “plants” was read")

    user.page.locator("#demo-list").get_by_role("button", name="digits").click()
    user.sees_saved(10)
    user.page.get_by_role("link", name="Data").click()
    user.page.locator("#project-list").get_by_role("button", name="plants").click()
    user.sees_saved(0)


def test_texts_without_an_encoder_get_a_warning_an_account_and_probabilities(
    serve, visit, tmp_path
):
    topics = ["card lost stolen wallet", "refund money order back"]
    texts = [f"please help {topics[row % 2]} number {'x' * row}" for row in range(40)]
    pd.DataFrame({"text": texts, "label": ["a", "b"] + [None] * 38}).to_csv(tmp_path / "t.csv")
    offline = {"JGCVIZ_ENCODER": "", "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
    user = visit(serve("serve", "t.csv", env=offline)).sees_first_sample()
    expect(user.page.locator("#sample .chance")).to_contain_text("%")
    expect(user.page.locator("#model-summary")).to_contain_text(
        "Decided by likeness to predicted classes"
    )
    user.page.get_by_role("link", name="No pretrained model").click()
    expect(user.page.locator("#data-summary .warning")).to_contain_text("compared by their words")

    user.drops(tmp_path / "t.csv")
    expect(user.page.locator(".totals")).to_contain_text("0new samples40known")
    user.page.get_by_role("button", name="A new project").click()
    expect(user.page.locator("#data-summary")).to_contain_text("A pretrained model will describe")
    user.page.get_by_text("More ways to read").click()
    user.page.get_by_label("Pretrained model").select_option("none")
    expect(user.page.locator("#data-summary .totals")).to_be_visible()
    expect(user.page.locator("#data-summary")).not_to_contain_text("will describe")
    user.page.get_by_role("button", name="Discard").click()
    expect(user.page.locator("#data-summary")).to_contain_text("How “t” was read")


def test_a_project_is_named_and_started_once_beside_another(serve, visit, small_project, tmp_path):
    pd.DataFrame({"x": range(20), "y": np.arange(20) % 7}).to_csv(tmp_path / "new.csv", index=False)
    user = visit(serve("serve", small_project)).sees_first_sample()
    page, held = user.page, []
    page.get_by_role("link", name="Data").click()
    page.route("**/uploads/*?name=*", lambda route: held.append(route))
    with page.expect_request(lambda request: request.method == "PUT"):
        user.drops(tmp_path / "new.csv")
    page.get_by_label("Project name").fill("Ju")
    for route in held:
        route.continue_()
    page.unroute_all()
    expect(page.locator(".summary:not(.stale) .totals")).to_be_visible()
    page.keyboard.type("ne")  # the box keeps the focus while the reading appears above it
    page.get_by_role("button", name="Start labeling").dblclick()
    expect(page.locator(".project-name")).to_have_text("June")
    assert sum(url.endswith("/start") for url in user.requests) == 1


def test_a_draft_is_mended_by_clicks_and_outlives_a_reload_and_a_restart(serve, visit, tmp_path):
    rows = [f"{row % 9},ticket {row} about my card,{'ab'[row % 2]},x{row % 3}" for row in range(20)]
    (tmp_path / "tickets.csv").write_text("\n".join(["id,text,channel,label", *rows]))
    (tmp_path / "stray.csv").write_text("f\n1\n")
    server = serve("serve")
    user = visit(server)
    page, role = user.page, lambda name: user.page.get_by_label(f"Role of {name}")
    user.drops(tmp_path / "tickets.csv")
    expect(page.locator(".first-rows")).to_contain_text("ticket 0 about my card")
    page.get_by_role("button", name="Number the rows").click()
    expect(role("label")).to_have_value("truth")
    role("channel").select_option("Labels")
    page.get_by_role("combobox", name="Truth").select_option("none")
    expect(page.locator(".totals")).to_contain_text("2classes20labeled0with")
    user.drops(tmp_path / "stray.csv")
    expect(page.locator(".failure")).to_contain_text("stray.csv")
    page.get_by_role("button", name="Remove stray.csv").click()
    page.get_by_label("Project name").fill("May")
    expect(page.locator(".totals")).to_be_visible()

    server.stop()
    server.start()
    page.reload()
    expect(role("channel")).to_have_value("labels")
    page.get_by_text("More ways to read").click()
    page.get_by_label("Means no label").fill("b")
    page.get_by_role("button", name="Start labeling").click()
    user.sees_saved(10)
    expect(page.locator(".project-name")).to_have_text("May")


def test_a_third_text_joins_the_two_that_were_found(serve, visit, tmp_path):
    rows = [f"Paper number {row},We tried it {row} times over,word{row}" for row in range(20)]
    (tmp_path / "papers.csv").write_text("\n".join(["title,abstract,keywords", *rows]))
    user = visit(serve("serve"))
    page, role = user.page, lambda name: user.page.get_by_label(f"Role of {name}")
    user.drops(tmp_path / "papers.csv")
    expect(role("title")).to_have_value("text")
    role("keywords").select_option("Text")
    role("title").select_option("Shown only")
    page.get_by_role("button", name="Start labeling").click()
    user.sees_first_sample()
    expect(page.locator("body")).to_contain_text(re.compile(r"We tried it \d+ times over\s+word"))


def test_dropped_documents_are_read_and_a_scan_is_named(serve, visit, tmp_path):
    user = visit(serve("serve"))
    user.drops(write_pdf(tmp_path / "lease.pdf", "The tenant rents the flat"))
    expect(user.page.locator(".first-rows")).to_contain_text("The tenant rents the flat")
    user.drops(write_docx(tmp_path / "bill.docx", "Please pay for the flat"))
    expect(user.page.locator(".first-rows")).to_contain_text("Please pay for the flat")
    user.drops(write_pdf(tmp_path / "scan.pdf", ""))
    expect(user.page.locator(".warning")).to_contain_text("'scan.pdf'")


def test_the_page_adds_and_removes_a_pretrained_model(serve, visit, text_model, tmp_path):
    texts = [f"{'cat' if row % 2 else 'dog'} {'x' * row}" for row in range(40)]
    pd.DataFrame({"text": texts, "label": ["a", "b"] + [None] * 38}).to_csv(tmp_path / "t.csv")
    hidden = text_model.rename(tmp_path / "away")
    server = serve("serve", "t.csv", "--encoder", "none", env={"JGCVIZ_ENCODER": str(text_model)})
    user = visit(server).sees_first_sample()
    page, editor = user.page, user.page.locator("#model-editor")
    page.get_by_role("button", name="Change").click()
    editor.get_by_role("button", name="Use a pretrained model").click()
    expect(editor.get_by_role("alert")).to_contain_text("Nothing was changed.")

    hidden.rename(text_model)
    editor.get_by_role("button", name="Use a pretrained model").click()
    user.presses("1")
    expect(editor.get_by_role("checkbox", name="tiny")).to_be_checked(timeout=120_000)
    expect(editor.get_by_role("alert")).to_have_count(0)
    editor.get_by_role("button", name="Remove").click()
    expect(editor.get_by_role("checkbox", name="tiny")).to_have_count(0)
    user.sees_saved(3)


def test_a_cut_upload_goes_on_in_its_own_tab_and_its_project_is_renamed(serve, visit, tmp_path):
    for name, start in ("a.csv", 0), ("b.csv", 100):
        rows = [f"{row},5;{'Grün' if row == 3 else 'Rot'}" for row in range(start, start + 100)]
        (tmp_path / name).write_text("\n".join(["Länge;Farbe", *rows]), "cp1252")
    user = visit(server := serve("serve"))
    page, button = user.page, lambda name: user.page.get_by_role("button", name=name, exact=True)
    user.expected_errors += [*SERVER_AWAY, "409"]  # the last, for polls of a removed project
    user.drops(tmp_path / "a.csv")
    page.get_by_role("button", name="Windows-1252").click()
    expect(page.locator(".totals")).to_contain_text("100samples")
    page.route("**/uploads/*?name=b.csv*", lambda route: route.abort())
    user.drops(tmp_path / "b.csv")
    expect(button("Resume")).to_be_visible()
    page.reload()
    expect(page.locator(".failure")).to_contain_text("1 of 2 files have arrived")
    expect(button("Start labeling")).to_be_disabled()

    tab = page.context.new_page()
    tab.goto(server.url)
    expect(tab.locator("#page-data.empty")).to_be_visible()
    tab.close()

    user.drops(tmp_path / "b.csv")
    expect(button("Resume")).to_be_visible()
    page.unroute_all()
    button("Resume").click()
    expect(page.locator(".totals")).to_contain_text("200samples")
    button("Start labeling").click()
    user.sees_first_sample().page.get_by_role("link", name="Data").click()
    button("Edit").click()
    page.get_by_label("New name").fill("Farben")
    page.keyboard.press("Enter")
    expect(page.locator(".project-name")).to_have_text("Farben")
    button("Edit").click()
    button("Remove").click()
    page.locator("#page-data.empty").get_by_text("Removed (1)").click()
    button("Restore").click()
    expect(page.locator("#project-list .entry")).to_have_text("Farben")
