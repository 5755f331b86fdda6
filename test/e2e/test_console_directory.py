"""The console in Chromium: conversations, people, memory and jobs."""

from console_stage import MARKUP, expect_toast, press
from playwright.sync_api import expect
from web_stage import Web


def test_a_conversations_notes_are_added_edited_and_deleted(start_host, visit):
    web = Web(start_host)
    web.host.post("test:1", "hello")
    web.host.ask("save_document", stream_id="test:1", parts=[MARKUP], sender_id="ada")
    page = visit(web, "conversations")
    page.get_by_role("link", name="test:1").click()
    page.get_by_role("button", name="Notes").click()
    expect(page.get_by_label("Text of note 1")).to_have_value(MARKUP)
    page.get_by_label("A new note").fill("Closed on Monday.")
    press(page, "Add")
    page.get_by_label("Text of note 2").fill("Closed on Sunday.")
    press(page, "Save")
    expect_toast(page, "Saved.")
    press(page, "Delete 1")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_label("Text of note 1")).to_have_count(0)
    assert [note["text"] for note in web.host.ask("documents")] == ["Closed on Sunday."]
