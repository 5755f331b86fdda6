"""The console in Chromium: its frame, and ways that lead through several pages."""

import contextlib
import re
import sqlite3

from console_stage import MARKUP, expect_toast, go, press, write
from harness import PATIENCE, wait_until
from mock_model import error
from playwright.sync_api import expect
from web_stage import Web

PAGES = """overview playground conversations people memory jobs outbox records costs plugins
settings""".split()


def test_a_message_its_trace_a_setting_a_draft_and_a_reload(start_host, model, visit):
    web = Web(start_host, "# My own words.\n[reply]\nmax_retries = 0", plugins=["alive"])
    page = visit(web, "playground")
    write(page, MARKUP)
    expect(page.locator(".bubble")).to_have_text([MARKUP, f"echo: {MARKUP}"])
    expect(page.locator("main img, .bubble b")).to_have_count(0)

    page.get_by_role("link", name=re.compile("Replied.*Trace")).click()
    expect(page.get_by_role("heading", name="The bot replied")).to_be_visible()
    expect(page.locator(".step", has_text="on_message_received")).to_contain_text("alive")
    page.locator(".step > summary", has_text="called send_text").click()
    page.get_by_text("The exact prompt").first.click()
    shown = page.locator(".folded[open] pre").all_text_contents()
    assert shown == [message["content"] for message in model.requests[0]["messages"]]

    page.goto(f"{web.url}/#/settings?section=reply")
    delays = page.locator('[name="reply.retry_delays"]')
    delays.fill("soon")
    page.locator('[name="reply.auto_publish"]').uncheck()
    before = web.host.config_file.read_text()
    press(page, "Save")
    expect(delays).to_have_accessible_description(re.compile("retry_delays must be"))
    expect(delays).to_be_focused()
    assert web.host.config_file.read_text() == before
    delays.fill("1, 2")
    page.keyboard.press("Enter")
    expect_toast(page, "Saved, and in effect.")
    expect(page.get_by_text("Unsaved changes")).to_be_hidden()
    assert web.host.config_file.read_text().startswith("# My own words.\n")

    go(page, "Playground")
    write(page, "again")
    expect(page.get_by_role("link", name=re.compile("Drafted"))).to_be_visible()
    go(page, "Outbox")
    draft = page.get_by_role("textbox")
    expect(draft).to_have_value("echo: again")
    draft.fill("In my words.")
    page.get_by_role("button", name=re.compile(r"Approve \d")).click()
    wait_until(lambda: web.host.ask("replies")[0]["state"] == "sent")
    go(page, "Playground")
    expect(page.locator(".bubble").last).to_have_text("In my words.")

    go(page, "Plugins")
    for name in ("alive", "web"):
        pid = web.host.plugin(name)["pid"]
        press(page, f"Reload {name}")
        expect_toast(page, f"{name} was reloaded.")
        assert web.host.plugin(name)["pid"] != pid

    press(page, "Sign out")
    expect(page.locator("#token")).to_be_visible()


def test_every_page_fits_a_phone_in_chinese(start_host, model, visit):
    web = Web(start_host, "[reply]\nauto_publish = false\nmax_retries = 0", plugins=["alive"])
    long = "long" * 40
    web.say(f"{MARKUP} {long}", conversation=long)
    model.script(error(400, long))
    web.say(f"{MARKUP} {long}", conversation=f"{long}er")
    web.host.ask("save_document", stream_id=f"web:{long}", parts=[f"{MARKUP} {long}"])
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    page = visit(web, "conversations", locale="zh-CN", **phone)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")

    trace = web.host.ask("traces", stream_id=f"web:{long}")[0]["id"]
    others = ["setup", "person?platform=web&id=ada", f"conversation?id=web:{long}"]
    for address in [*PAGES, *others, f"turn?id={trace}"]:
        page.goto(f"{web.url}/#/{address}")
        expect(page.locator("main")).to_have_attribute("data-loaded", address.partition("?")[0])
        expect(page.locator(".banner")).to_be_hidden()
        assert page.locator("html").evaluate("html => html.scrollWidth") == 360, address
        expect(page.locator("main img")).to_have_count(0)
    expect(page.get_by_role("heading", name="尚未回复：已存为草稿")).to_be_visible()
    press(page, "菜单 2")
    press(page, "English")
    expect(page.get_by_role("heading", name="it is held as a draft")).to_be_visible()


def test_damaged_records_are_shown_as_such(start_host, visit):
    web = Web(start_host)
    page = visit(web, "playground")
    write(page, "hello")
    expect(page.locator(".bubble")).to_have_text(["hello", "echo: hello"])
    web.host.settle(web.host.ask("conversations")["items"][0]["stream_id"])
    with contextlib.closing(sqlite3.connect(web.host.state_dir / "ndfc.db", PATIENCE)) as database:
        database.executescript("UPDATE traces SET body = x'c1'; UPDATE messages SET body = x'c1'")
    page.reload()
    expect(page.locator(".bubble")).to_have_text(["[damaged]"] * 2)
    page.get_by_role("link", name=re.compile("Damaged.*Trace")).click()
    expect(page.get_by_role("heading", name="Unknown: the trace is damaged")).to_be_visible()
    go(page, "Overview")
    expect(page.get_by_text("Damaged", exact=True)).to_be_visible()


def test_a_phones_menu_has_labels_and_no_toast_covers_it(start_host, visit):
    web = Web(start_host, plugins=["alive"])
    page = visit(web, "plugins", viewport={"width": 360, "height": 740})
    press(page, "Reload alive")
    toast = page.locator(".toasts p").bounding_box()
    bar = page.locator(".side").bounding_box()
    assert toast["y"] >= bar["y"] + bar["height"]

    page.set_viewport_size({"width": 720, "height": 340})
    press(page, "Menu")
    links = page.get_by_role("navigation").get_by_role("link")
    expect(links).to_have_text([name.title() for name in PAGES], use_inner_text=True)
    for link in links.all():
        expect(link).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(links).to_have_count(0)
    go(page, "Jobs")
    expect(links).to_have_count(0)


def test_word_of_an_unreachable_host_goes_when_it_is_back(start_host, visit):
    web = Web(start_host, plugins=["alive"])
    page = visit(web, "plugins")
    expect(page.get_by_role("button", name="Reload alive")).to_be_visible()
    # A toast that goes by itself would prove nothing.
    page.evaluate("const at = setTimeout; setTimeout = (f, ms) => ms < 4000 && at(f, ms); 0")
    web.host.stop()
    press(page, "Sign out")
    expect(page.get_by_text("The host cannot be reached.")).to_have_count(2)
    web.host.start()
    expect(page.get_by_text("The host cannot be reached.")).to_have_count(0)


def test_a_double_click_or_a_held_key_presses_once(start_host, visit):
    page = visit(Web(start_host), "overview")
    switch = page.get_by_role("button", name="Light or dark")
    switch.dblclick()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    for _ in range(2):
        page.keyboard.down("Enter")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_back_returns_to_the_place_in_a_list(start_host, visit):
    web = Web(start_host)
    for number in range(30):
        web.host.post(f"test:{number}", "from the bot", from_bot=True)
    page = visit(web, "conversations", viewport={"width": 360, "height": 400})
    oldest = page.locator('main a[href$="test%3A0"]')
    oldest.scroll_into_view_if_needed()
    wait_until(lambda: page.evaluate("history.state?.scrollY"))
    oldest.click()
    expect(page.locator(".bubble")).to_be_visible()
    page.go_back()
    expect(oldest).to_be_in_viewport()
