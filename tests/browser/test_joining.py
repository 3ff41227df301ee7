import re

import pandas as pd
from playwright.sync_api import expect


def test_a_label_is_given_before_the_pretrained_model_joins(tmp_path, serve, visit, text_model):
    texts = [f"the {'cat' if at % 2 else 'dog'} is here, number n{at}" for at in range(60)]
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "pets.csv", index_label="id")
    user = visit(serve("serve", "pets.csv", env={"JGCVIZ_ENCODER": str(text_model)}))
    page = user.sees_first_sample().page
    expect(page.locator("#encoding")).to_contain_text("A pretrained model is on its way")
    page.get_by_role("button", name="Audit the labels").click()
    user.reads("not all encoded yet")
    user.adds_class("cat")
    user.presses("1")
    user.sees_saved(1)
    expect(page.locator("#encoding")).to_have_count(0, timeout=180_000)
    expect(page.locator("section.model")).to_contain_text("3 views")
    expect(page.get_by_label("Search")).to_have_attribute("placeholder", re.compile("meaning"))
    assert list(user.exports().values()) == ["cat"]
