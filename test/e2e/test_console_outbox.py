"""The console in Chromium: the outbox and records."""

from console_stage import expect_toast, go, late_answer, press
from harness import wait_until
from mock_model import Gate, error, say
from playwright.sync_api import expect
from web_stage import TOKEN, Web

DRAFTS = "[reply]\nauto_publish = false"
PHONE = {"viewport": {"width": 360, "height": 740}}


def write_drafts(host, texts):
    for text in texts:
        host.ask("send", stream_id="test:1", text=text)
    host.settle("test:1")


def delivered(host, adapter):
    host.settle("test:1")
    return [each["text"] for each in adapter.delivered]


def row(page, number):
    return page.locator(".reply").filter(has=page.get_by_text(f"#{number}", exact=True))


def places(page):
    return page.locator(".steady .row").evaluate_all("rows => rows.map((row) => row.offsetTop)")


def tap_twice(page, name, wait):
    """The second tap falls on the same spot, once the page has shown what the first one did."""
    button = page.get_by_role("button", name=name, exact=True)
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    before = places(page)
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*spot)
    wait()
    page.mouse.click(*spot)
    assert places(page)[: len(before)] == before


def test_what_is_sent_is_what_was_read_and_in_its_order(start_host, visit):
    web = Web(start_host, DRAFTS)
    host = web.host
    adapter = host.adapter()
    texts = [f"draft {number}" for number in range(1, 37)]
    write_drafts(host, texts)
    page = visit(web, "outbox", **PHONE)
    page.goto(f"{web.url}/#/outbox?stream=test:1")
    expect(page.locator(".scope")).to_be_visible()
    page.get_by_label("Select all on this page").check()
    expect(page.locator(".tally")).to_have_text("30 selected")
    for link, first in [("Newer", "draft 31"), ("Oldest", "draft 1")]:
        page.get_by_role("link", name=link).click()
        expect(page.locator(".reply textarea").first).to_have_value(first)
    page.get_by_role("link", name="All conversations").click()
    expect(page.locator(".scope")).to_be_hidden()
    tap_twice(
        page, "Approve 1", lambda: expect(row(page, 1).get_by_role("status")).to_have_text("Sent")
    )
    assert delivered(host, adapter) == texts[:1]

    page.get_by_label("Text of draft 3", exact=True).fill("  ")
    page.get_by_label("Select all on this page").check()
    expect(page.get_by_text("30 of 35 selected")).to_be_visible()
    press(page, "Approve selected")
    expect_toast(page, "Draft 3 is empty. Write something, or reject it.")
    texts[2] = "mine"
    page.keyboard.type("x")
    page.locator("textarea:focus").fill("mine")

    # Somebody else edits one just as it is approved.
    texts[3] = "theirs"

    def overtake(route):
        host.ask("edit_draft", id=4, text="theirs")
        route.continue_()

    page.route("**/approve", overtake, times=1)
    press(page, "Approve selected")
    expect_toast(page, "Nothing was done, since these have changed: #4")
    assert delivered(host, adapter) == texts[:1]
    press(page, "Show it")
    expect(page.locator("textarea:focus")).to_have_value("theirs")
    page.get_by_label("Select reply 4", exact=True).check()
    press(page, "Approve selected")
    expect_toast(page, "Approved: 30")
    expect(row(page, 36)).to_be_visible()
    page.get_by_label("Select all on this page").check()
    press(page, "Approve selected")
    expect_toast(page, "Approved: 5")
    assert delivered(host, adapter) == texts
    press(page, "Refresh list")
    expect(page.get_by_text("No drafts")).to_be_visible()


def test_a_late_list_undoes_neither_a_save_nor_a_decision(start_host, visit):
    web = Web(start_host, DRAFTS)
    write_drafts(web.host, ["one", "two"])
    page = visit(web, "outbox")
    page.get_by_label("Select reply 1").check()
    with late_answer(page, web, "replies"):
        page.get_by_label("Text of draft 1").fill("mine")
        press(page, "Save")
        expect_toast(page, "Saved.")
        press(page, "Reject 2")
        expect(row(page, 2).get_by_role("status")).to_have_text("Rejected")
    assert page.get_by_label("Select reply 1").is_checked()
    assert row(page, 1).get_by_role("status").inner_text() == ""
    assert row(page, 2).get_by_role("status").inner_text() == "Rejected"


def test_an_edit_outlives_a_reload_a_session_and_anothers_approval(start_host, visit):
    web = Web(start_host, DRAFTS)
    host = web.host
    adapter = host.adapter()
    write_drafts(host, ["one", "two"])
    page = visit(web, "outbox")
    field = page.get_by_label("Text of draft 1")
    field.fill("my own words")
    page.context.clear_cookies()
    web.refresh_pages()
    page.locator("#token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(field).to_have_value("my own words")

    web.post("/console/ask/approve", {"ids": [1]})
    expect(row(page, 1)).to_contain_text("Your edit was not sent")
    page.reload()
    expect(field).to_have_value("my own words")
    press(page, "Discard my edit")
    expect(row(page, 1).get_by_role("status")).to_have_text("Sent")

    # The platform refuses it, and again at once when it is sent again.
    adapter.respond = lambda params: {"status": "failed", "permanent": True, "reason": "too long"}
    page.get_by_label("Text of draft 2").fill("edited")
    press(page, "Approve 2")
    expect(row(page, 2).get_by_role("status")).to_have_text("Not sent: too long")
    page.get_by_role("link", name="Failed").click()
    outcome = row(page, 2).get_by_role("status")
    tap_twice(page, "Send again 2", lambda: expect(outcome).to_have_text("Not sent: too long"))
    assert delivered(host, adapter) == ["one", "edited", "edited"]
    expect(page.locator(".toasts .bad")).to_have_count(0)

    page.goto(f"{web.url}/#/turn?id=2")
    expect(page.get_by_role("heading", name="approved, but could not be sent")).to_be_visible()
    expect(page.locator("blockquote")).to_have_text("edited")
    web.post("/console/ask/reject", {"ids": [2]})
    expect(page.get_by_role("heading", name="its draft was rejected")).to_be_visible()


def test_unanswered_messages_are_answered_once_or_dismissed(start_host, model, visit):
    web = Web(start_host, "[reply]\nmax_retries = 0")
    host = web.host
    adapter = host.adapter()
    model.respond = lambda body: error(400, "out of order")
    for number, stream in enumerate(["test:1", "test:2", "test:2", "test:3", "test:4"], 1):
        host.post(stream, f"question {number}")
        host.settle(stream)
    page = visit(web, "records", **PHONE)
    expect(page.locator(".record", has_text="out of order")).to_have_count(5)
    expect(page.locator('nav [href="#/records"] .counter')).to_have_text("5")

    gate = Gate()
    model.respond = lambda body: gate.hold(say("at last"))
    first = page.locator(".record", has_text="question 1").locator(".badge")
    tap_twice(page, "Answer again 1", lambda: expect(first).to_have_text("Pending"))
    last = page.locator(".record", has_text="question 5").locator(".badge")
    tap_twice(page, "Dismiss 5", lambda: expect(last).to_have_text("Dismissed"))
    press(page, "Answer all")
    page.get_by_role("dialog").get_by_role("button", name="Answer all").click()
    expect_toast(page, "Being answered: 3")
    gate.open()
    expect(page.get_by_text("Unanswered: 0")).to_be_visible()
    wait_until(lambda: len(adapter.delivered) == 3)
    assert sorted(each["stream_id"] for each in host.ask("replies")) == [
        "test:1",
        "test:2",
        "test:3",
    ]
    press(page, "Refresh list")
    expect(page.get_by_text("No unanswered messages")).to_be_visible()

    page.get_by_role("link", name="Every attempt").click()
    press(page, "Answer again 1")
    page.get_by_role("dialog").get_by_role("button", name="Answer again").click()
    wait_until(lambda: len(adapter.delivered) == 4)


def test_a_busy_host_takes_neither_the_focus_nor_a_click(start_host, visit):
    web = Web(start_host, DRAFTS, plugins=["alive"])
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
    page.get_by_role("button", name=f"Approve {newest}").focus()
    web.post("/console/ask/reject", {"ids": [newest]})
    expect(row(page, newest).get_by_role("status")).to_be_focused()

    go(page, "Plugins")
    page.get_by_role("button", name="Reload alive").hover()
    page.mouse.down()
    web.say("hello", conversation="c")
    expect(page.get_by_role("link", name="Outbox").locator(".counter")).to_have_text("3")
    page.mouse.up()
    expect_toast(page, "alive was reloaded.")
