from playwright.sync_api import expect


def test_two_people_label_one_project(serve, visit, small_project):
    server = serve("serve", small_project, env={"JGCVIZ_TOKEN": "for the test"})
    first, second = (visit(server).sees_first_sample() for _ in range(2))
    assert "token" not in first.page.url
    assert first.selection() != second.selection()
    first.page.locator("#author").click()
    first.page.get_by_role("dialog").get_by_label("Name").fill("first")
    first.presses("Enter")
    expect(first.page.locator("#author")).to_have_text("first")

    [row] = first.selection()
    first.presses("1")
    second.sees_saved(4)
    second.presses("z")
    expect(second.page.locator(".toast")).to_have_text("There is nothing to undo.")
    second.waits_until_settled().clicks_point(row)
    expect(second.page.locator("#sample")).to_contain_text("by first")
    second.presses("2")
    first.page.get_by_role("button", name="Review").click()
    expect(first.page.locator("#page-label")).to_contain_text("Owner")
    second.presses("z")
    assert second.exports()[str(row)] == "c0"
