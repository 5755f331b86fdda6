"""The console in Chromium: the outbox and records."""

from console_stage import expect_toast, go
from playwright.sync_api import expect
from web_stage import Web


def test_a_busy_host_takes_neither_the_focus_nor_a_click(start_host, visit):
    web = Web(start_host, "[reply]\nauto_publish = false", plugins=["alive"])
    for conversation in "ab":
        web.say("hello", conversation=conversation)
    page = visit(web, "conversations")
    older = page.get_by_role("link", name="web:a")
    older.focus()
    web.say("once more", conversation="a")
    expect(older).to_contain_text("once more")
    expect(older).to_be_focused()

    go(page, "Outbox")
    newest = web.host.ask("replies")[0]["id"]
    page.get_by_label(f"Text of draft {newest}").focus()
    web.post("/console/ask/reject", {"ids": [newest]})
    expect(page.get_by_role("textbox")).to_have_count(2)
    expect(page.locator("textarea:focus")).to_have_count(0)

    go(page, "Plugins")
    page.get_by_role("button", name="Reload alive").hover()
    page.mouse.down()
    web.say("hello", conversation="c")
    expect(page.get_by_role("link", name="Outbox").locator(".counter")).to_have_text("3")
    page.mouse.up()
    expect_toast(page, "alive was reloaded.")
