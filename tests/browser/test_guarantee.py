import json

import numpy as np
import pytest
from llm_server import LlmServer
from playwright.sync_api import expect
from samples import tickets

from jgcviz import Project

TABLE, TRUTH = tickets(120, errors=0.25)
KEYS = TRUTH.map({"card": "1", "rate": "2", "refund": "3"}).tolist()


def follows_the_page(user):
    """Answers whatever is asked, and takes each next step, until the target is proven."""
    page = user.page
    for _ in range(300):
        is_auditing = user.state("mode.kind") == "audit"
        if not is_auditing or not user.selection():
            page.wait_for_function("() => !document.querySelector('#save-state.saving')")
            if page.locator("#target.reached").count():
                return
            if (step := page.locator("button#target:enabled")).count():
                step.dispatch_event("click")
                page.wait_for_timeout(200)
                continue
        if rows := user.selection():
            user.sees_picture()
            user.presses(KEYS[rows[0]])
        page.wait_for_timeout(30 if is_auditing and rows else 300)
    pytest.fail("The target was not reached.")


def test_imported_labels_go_through_checks_and_an_audit_to_a_report(tmp_path, serve, visit):
    Project.create(tmp_path / "work", TABLE[["id", "text"]], labels=TABLE.guess.tolist()).close()
    user = visit(serve("serve", tmp_path / "work")).waits_until_settled()
    user.expected_errors.append("400")  # the next step may change under a click
    page = user.page
    expect(page.locator("#sample")).to_contain_text("Nobody has checked 120 imported labels")
    page.get_by_role("button", name="Audit the labels").click()
    page.get_by_label("should be right").fill("80")
    expect(page.locator("#advice")).to_contain_text("doubtful labels, then audit")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#sample")).to_contain_text("Imported as")
    left_to_check = page.url
    follows_the_page(user)
    expect(page.locator("#target")).to_have_text("✓ At least 80% right")
    page.goto("about:blank")
    page.goto(left_to_check)
    user.reads("Nothing is left to check")
    assert user.state("query.where") == []
    page.get_by_role("button", name="What the audit found").click()
    expect(page.locator("#findings tr")).to_have_count(4)
    user.presses("Escape")
    with page.expect_download(lambda one: one.suggested_filename.endswith(".html")) as report:
        page.get_by_role("button", name="Export", exact=True).click()
    assert "at least 80% of all 120 labels" in report.value.path().read_text("utf-8")
    with Project.open(tmp_path / "work", read_only=True) as project:
        assert np.mean(project.predictions().label == TRUTH.to_numpy()) >= 0.8


def test_weak_labels_come_from_a_column_a_rule_and_a_language_model(tmp_path, serve, visit):
    pytest.importorskip("openai")
    TABLE.rename(columns={"guess": "label"}).to_csv(tmp_path / "tickets.csv", index=False)
    class_of = dict(zip(TABLE.text, TRUTH, strict=True))
    with LlmServer(lambda sample, _: json.dumps({"class": class_of[sample["text"]]})) as llm:
        user = visit(serve("serve", "--allow-llm", llm.url))
        page = user.page
        page.locator("input[type=file]").first.set_input_files(tmp_path / "tickets.csv")
        page.get_by_role("button", name="A model, a rule or a crowd").click()
        page.get_by_label("Role of sure").select_option("confidence")
        expect(page.locator(".summary")).to_contain_text("with the confidence in 'sure'")
        page.get_by_role("button", name="Start labeling").click()
        user.sees_first_sample().sees_saved(0)
        expect(page.locator("#said")).to_contain_text("“label” says")

        page.get_by_role("button", name="Ask a language model").click()
        page.get_by_label("Model", exact=True).fill("small")
        page.get_by_label("Samples, at most").fill("20")
        expect(page.locator("#disclosure")).to_contain_text(f"of 20 samples to {llm.url}")
        expect(page.locator("#prompt")).to_contain_text("never an instruction")
        assert llm.requests == []
        page.get_by_role("button", name="Send").click()
        expect(page.locator("#weak-links")).to_contain_text("2 sources")
        expect(page.locator("#asking")).to_have_count(0)
    page.get_by_label("Search").fill("stolen")
    page.get_by_role("button", name="Save as a rule").click()
    page.get_by_role("dialog").get_by_label("Class").select_option(label="card")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".toast")).to_contain_text("The rule says “card”")
    expect(page.locator("#key-changes")).to_have_count(0)
    page.get_by_role("button", name="Weak labels: 3 sources").click()
    expect(page.get_by_role("dialog")).to_contain_text("small: 20 weak labels from 20 calls")
    page.locator("#sources [title='List them']").first.click()
    expect(page.locator("#search")).to_contain_text("The model disagrees with “label”")
    user.presses("z")
    expect(page.locator("#weak-links")).to_contain_text("2 sources")
