from playwright.sync_api import expect


def test_inspecting_the_graph(serve, visit, small_project):
    user = visit(serve("serve", small_project)).sees_first_sample().waits_until_settled()
    page = user.page
    page.get_by_role("button", name="Why?").click()
    expect(page.locator("#sample")).to_contain_text("Human labels that count most")
    user.lassoes_everything()
    page.get_by_role("link", name="Graph").click()
    plot, note = page.locator("#graph-heatmaps"), page.locator("#graph-note")
    expect(page.locator("#graph-figures")).to_contain_text("Rests on the ground truth")
    expect(page.locator("#graph-why")).to_contain_text("How far each view agrees")
    page.get_by_text("The map’s selection").click()
    expect(note).to_contain_text("180 samples")
    page.get_by_text("The first 100").click()
    expect(note).to_contain_text("100 samples")

    box = plot.locator(".nsewdrag").first.bounding_box()
    x, y = box["x"] + box["width"] * 0.4, box["y"] + box["height"] * 0.8
    page.mouse.move(x, y)
    expect(page.locator("#graph-cell .tile")).to_have_count(2)
    pair = [int(tile.get_attribute("data-row")) for tile in page.locator("#graph-cell .tile").all()]
    page.mouse.click(x, y)
    expect(page.get_by_role("link", name="Label them")).to_be_visible()
    assert user.selection() == pair
    assert pair[1] < 60 <= pair[0]  # a row of the second class, and a column of the first

    page.mouse.down()
    page.mouse.move(x + 80, y - 80, steps=4)
    page.mouse.up()
    page.wait_for_function("""() => {
        const {xaxis, xaxis4} = document.querySelector("#graph-heatmaps .js-plotly-plot").layout;
        return xaxis.range[0] > 10 && xaxis4.range[0] === xaxis.range[0];
    }""")
    page.locator("#graph-round").get_by_role("slider").press("ArrowLeft")
    expect(plot).to_contain_text("S after round 2")
    page.get_by_text("Whole graph").first.click()
    page.get_by_text("Each view", exact=True).click()
    expect(plot).to_contain_text("view2, weight")
    saved = user.downloads(page.locator("#page-graph").get_by_role("button", name="SVG").click)
    assert "view2, weight" in saved.read_text("utf-8")
