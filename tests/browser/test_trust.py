from playwright.sync_api import expect

from browser.driving import SERVER_AWAY
from jgcviz import Project


def test_a_blind_audit_survives_a_restart_and_ends_in_a_sentence(serve, visit, small_project):
    server = serve("serve", small_project)
    user = visit(server).sees_first_sample()
    user.expected_errors += SERVER_AWAY
    page, count = user.page, user.page.locator("#audit-count")
    page.get_by_role("button", name="Audit the labels").click()
    page.get_by_label("Trust the 3 imported labels").check()
    page.get_by_role("button", name="Only measure").click()
    page.get_by_label("Samples to check").fill("5")
    user.presses("Enter")
    expect(count).to_have_text("0 of 5 done")
    expect(page.locator("#sample .cells")).to_be_visible()
    for revealing in "#map", "#heatmap-final", "#queue", "#progress", "#sample figure":
        expect(page.locator(revealing)).to_be_hidden()
    expect(page.locator("#sample")).not_to_contain_text("Predicted")
    assert {meter.bounding_box()["width"] for meter in page.locator(".meter").all()} == {0}

    user.presses("Enter", "1")
    second = user.selection()
    user.presses("2", "z")
    assert user.selection() == second
    user.sees_saved(4)
    server.stop()
    server.start()
    page.reload()
    page.get_by_role("button", name="Resume the audit (1 of 5)").click()
    assert user.selection() == second
    user.sees_picture()
    user.presses("2", "s", "3", "1")
    expect(page.locator("#audit")).to_contain_text("of the 177 audited labels were right")
    page.get_by_role("button", name="Back to the map").click()
    assert len(user.sees_first_sample().exports()) == 7
    expect(page.locator(".toast")).to_contain_text("1 skipped")


def test_review_a_conflict_keep_to_a_pair_and_change_the_model(serve, visit, small_project):
    with Project.open(small_project) as project:
        project.label({"1": "c0", "2": "c1"})
    user = visit(serve("serve", small_project)).sees_first_sample().waits_until_settled()
    user.expected_errors.append("400")
    page = user.page
    page.get_by_role("button", name="Review").click()
    page.locator("#review [data-row='2']").click()
    expect(page.locator("#sample")).to_contain_text("an identical sample is labeled c0")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#review [data-row='2']")).to_have_count(0)

    page.get_by_role("button", name="Mixed pairs").click()
    names = page.locator("#pairs .pair").first.inner_text().split()
    page.locator("#pairs .pair").first.click()
    for name in names:
        expect(page.locator("#sample .heading")).to_contain_text(name)
    page.get_by_role("button", name="Show all classes").click()
    page.get_by_label("Ask by").select_option("random")
    expect(page.locator("#sample .heading")).to_contain_text("picked at random")

    page.get_by_role("button", name="Change").click()
    page.get_by_label("Method").select_option("lgc")
    page.get_by_label("How far labels spread").fill("2")
    user.presses("Enter")
    expect(page.locator("#model-editor .failure")).to_contain_text("below 1")
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_label("How far labels spread")).to_have_value("0.99")
    page.get_by_label("Mark weakly connected").check()
    expect(page.locator("#map-legend").get_by_text("Weakly connected")).to_be_visible()
    page.reload()
    expect(page.locator("#model-summary")).to_contain_text("LGC")
