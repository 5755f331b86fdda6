"""The console in headless Chromium. The tests are long, since a browser is slow to start."""

import contextlib
import json
import re
import shutil
import sqlite3

import pytest
from harness import PATIENCE, wait_until
from mock_model import error
from playwright.sync_api import expect, sync_playwright
from sample_files import picture, sound
from web_stage import TOKEN, Web

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
PAGES = "overview playground conversations people outbox records plugins settings".split()

# A toast is gone in seconds, which a busy machine can spend between two looks.
KEEP_TOASTS = """new MutationObserver(() => {
  for (const toast of document.querySelectorAll(".toasts p"))
    document.body.dataset.lastToast = toast.textContent;
}).observe(document, { childList: true, subtree: true });"""

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a page of the console, by way of the login. A script's error fails the test, as does
    anything that the Content-Security-Policy had to stop."""
    faults = []
    contexts = []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def open_page(web, name, **options):
        contexts.append(browser.new_context(**{"locale": "en-US"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(KEEP_TOASTS)
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("console", note)
        page.goto(f"{web.url}/#/{name}")
        page.locator("#token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_be_visible()
        page.locator("#token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#/{name}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_toast(page, text):
    expect(page.locator("body")).to_have_attribute("data-last-toast", text)


def write(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def test_a_command_in_the_playground_needs_its_role(start_host, visit):
    page = visit(Web(start_host, plugins=["commands"]), "playground")
    page.get_by_role("link", name="Group", exact=True).click()
    expect(page.get_by_label("As an admin")).to_be_visible()
    write(page, "/mute")
    expect(page.locator(".bubble").last).to_have_text("Only an admin can use /mute here.")
    page.get_by_label("As an admin").check()
    write(page, "/mute")
    expect(page.locator(".bubble").last).to_contain_text("I will stay quiet here")
    expect(page.locator(".composer .badge")).to_have_text("Muted")
    page.get_by_role("link", name=re.compile("Command.*commands ran")).click()
    expect(page.get_by_role("heading", name="A command")).to_be_visible()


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

    go(page, "Settings")
    delays = page.locator('[name="reply.retry_delays"]')
    delays.fill("soon")
    page.get_by_role("switch", name="auto_publish").uncheck()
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
    expect(page.locator('[name="host.plugins"]')).to_be_disabled()

    go(page, "Playground")
    write(page, "again")
    expect(page.get_by_role("link", name=re.compile("Drafted"))).to_be_visible()
    go(page, "Outbox")
    draft = page.get_by_role("textbox")
    expect(draft).to_have_value("echo: again")
    draft.fill("In my words.")
    draft.hover()
    for conversation in "abc":
        web.say("hello", conversation=conversation)
    expect(page.get_by_role("button", name="Show 3 new")).to_be_visible()
    expect(draft).to_have_count(1)
    page.mouse.move(0, 0)
    web.post("/console/ask/reject", {"ids": []})  # any change makes the page look again
    expect(page.get_by_role("textbox")).to_have_count(4)
    expect(draft.last).to_have_value("In my words.")
    expect(draft.last).to_be_focused()
    page.get_by_role("button", name=re.compile(r"Approve \d")).last.click()
    expect(page.get_by_role("textbox")).to_have_count(3)
    page.get_by_role("button", name=re.compile(r"Reject \d")).first.click()
    expect(page.get_by_role("textbox")).to_have_count(2)
    page.get_by_label("Select all").check()
    press(page, "Approve selected")
    expect(page.get_by_text("No drafts")).to_be_visible()
    states = ["rejected", "sent", "sent", "sent", "sent"]
    wait_until(lambda: [reply["state"] for reply in web.host.ask("replies")] == states)
    go(page, "Playground")
    expect(page.locator(".bubble").last).to_have_text("In my words.")

    go(page, "Plugins")
    for name in ("alive", "web"):
        pid = web.host.plugin(name)["pid"]
        press(page, f"Reload {name}")
        expect_toast(page, f"{name} was reloaded.")
        assert web.host.plugin(name)["pid"] != pid

    model.script(error(400, "out of order"))
    assert web.say("I like bees", conversation="failing")["outcome"] == "failed"
    go(page, "Records")
    page.locator(".record", has_text="out of order").get_by_role("button").click()
    expect(page.get_by_text("out of order")).to_be_hidden()
    wait_until(lambda: web.host.ask("replies", stream_id="web:failing"))

    go(page, "People")
    page.locator(".person", has_text="likes bees").get_by_role("button").click()
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.get_by_text("likes bees")).to_be_hidden()
    assert "bees" not in json.dumps(web.host.ask("state"))

    press(page, "Sign out")
    expect(page.locator("#token")).to_be_visible()


def test_the_form_keeps_lists_whole_hides_secrets_and_adds_a_persona(start_host, visit):
    web = Web(start_host, '[bot]\naliases = ["Smith, John", "a\\\\b"]\n[plugin.own]\nkey = hunter2')
    options = [{"name": "key", "type": "text", "secret": True}]
    web.host.attach({"name": "own", "options": options}, lambda *_: None)
    page = visit(web, "settings")
    expect(page.locator('[name="plugin.own.key"]')).to_have_value("")
    assert "hunter2" not in web.post("/console/ask/settings").text

    aliases = page.locator('[name="bot.aliases"]')
    aliases.fill(aliases.input_value() + ", Jo")
    tries = page.locator('[name="reply.max_retries"]')
    tries.fill("1.5")
    expect(tries).to_have_accessible_description(re.compile("must be a whole number"))
    tries.fill("3")
    page.get_by_placeholder("Name").fill("cat")
    page.keyboard.press("Enter")
    page.locator('[name="persona.cat.prompt"]').fill('Purr.\n# "Always".')
    page.keyboard.press("Control+Enter")
    expect_toast(page, "Saved, and in effect.")
    values = {
        (section["name"], option["name"]): option.get("value")
        for section in web.host.ask("settings")["sections"]
        for option in section["options"]
    }
    assert values["bot", "aliases"] == ["Smith, John", "a\\b", "Jo"]
    assert values["persona.cat", "prompt"] == 'Purr.\n# "Always".'
    assert "key = hunter2" in web.host.config_file.read_text()


def test_a_save_outlasts_the_restart_of_the_console_that_it_causes(start_host, visit):
    page = visit(Web(start_host), "settings")
    page.locator('[name="reply.max_retries"]').fill("1")
    expect(page.get_by_text("Unsaved changes: 1")).to_be_visible()

    def lose_the_answer(route):
        assert route.fetch().ok
        route.fulfill(status=503, json={"error": "the plugin is stopping"})

    page.route("**/console/ask/set_settings", lose_the_answer, times=1)
    page.route("**/console/ask/settings", lambda route: route.abort(), times=3)
    press(page, "Save")
    expect(page.get_by_text("Unsaved changes")).to_be_hidden()
    expect_toast(page, "Saved, and in effect.")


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


def test_every_page_fits_a_phone_in_chinese(start_host, visit):
    web = Web(start_host, "[reply]\nauto_publish = false", plugins=["alive"])
    for number in range(31):
        web.host.post(f"test:{number}", "from the bot", from_bot=True)
    long = "long" * 40
    web.say(f"{MARKUP} {long}", conversation=long)
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    page = visit(web, "conversations", locale="zh-CN", **phone)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".listed")).to_have_count(30)
    page.get_by_role("link", name="较早").press("Enter")
    expect(page.locator(".listed")).to_have_count(2)
    page.get_by_role("searchbox").fill("test:3")
    expect(page.locator(".listed .stream")).to_have_text(["test:30", "test:3"])

    trace = web.host.ask("traces", stream_id=f"web:{long}")[0]["id"]
    filled = ".brief .empty .listed .person textarea .record .service .setting .bubble .step"
    addresses = [*PAGES, f"conversation?id=web:{long}", f"turn?id={trace}"]
    for address, part in zip(addresses, filled.split(), strict=True):
        page.goto(f"{web.url}/#/{address}")
        expect(page.locator(f"main {part}").last).to_be_attached()
        assert page.locator("html").evaluate("html => html.scrollWidth") == 360, address
        expect(page.locator("main img")).to_have_count(0)
    expect(page.get_by_role("heading", name="尚未回复：已存为草稿")).to_be_visible()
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


def test_money_shows_only_once_a_task_has_a_price(start_host, visit, model):
    web = Web(start_host, f"[model.actor]\nbase_url = {model.url}\nmodel = mock\nprice_in = 0\n")
    web.say("hello")
    page = visit(web, "overview")
    expect(page.get_by_text("Tokens a turn")).to_be_visible()
    expect(page.get_by_text("Cost by")).to_have_count(0)

    priced = web.host.config_file.read_text().replace("price_in = 0", "price_in = 3")
    assert web.host.reconfigure(priced)
    web.say("hello again")
    for title, name in (("day", "-"), ("task", "actor"), ("conversation", "web:c")):
        card = page.locator("section", has_text=f"Cost by {title}")
        expect(card).to_contain_text(re.compile(rf"{name}.*0\.0003"))
    page.locator("a.brief").first.click()
    expect(page.locator(".fact", has_text="Cost")).to_contain_text("0.0003")
    expect(page.locator(".says", has_text="cost 0.0003")).to_be_visible()


def test_pictures_sounds_files_and_quotes(start_host, visit):
    web = Web(start_host, "[reply]\nauto_publish = false")
    web.host.adapter(version="1.2", description=MARKUP)
    script = b"<html><script>document.title = 'ran'</script>"
    web.host.post(
        "test:g",
        "look",
        "group",
        sender_role="admin",
        mentions=[{"id": "u2", "name": "Bob"}],
        quoted={"sender_name": "Bob", "text": MARKUP},
        images=[{"data": picture(30, 20)}],
        attachments=[
            {"kind": "audio", "data": sound(), "text": "a spoken word"},
            {"kind": "forward", "name": MARKUP, "text": "Bob: hi"},
            {"kind": "sticker", "name": "page.html", "data": script},
        ],
    )
    web.host.settle("test:g")
    web.host.ask("notify", stream_id="test:g", kind="muted")
    page = visit(web, "conversations")
    expect(page.locator(".listed")).to_contain_text(re.compile(r"\[Picture\] \[Audio\].*Muted"))
    page.locator(".listed").click()
    message = page.locator(".message")
    expect(message.locator(".byline")).to_contain_text("Admin")
    expect(message.locator("blockquote")).to_have_text(f"Bob: {MARKUP}")
    for words in ("@Bob", "a spoken word", f"Forward{MARKUP}Bob: hi"):
        expect(message).to_contain_text(words)
    expect(message.locator("img")).to_have_count(1)
    expect(message.locator("img")).to_have_js_property("naturalWidth", 30)
    assert message.locator("audio").evaluate("a => a.play().then(() => a.duration)") == 1

    # What is no picture is a download, also when its address is opened.
    address = message.get_by_role("link", name="page.html").get_attribute("href")
    with page.expect_download() as download:
        page.evaluate("address => { location.href = address }", address)
    assert download.value.suggested_filename == "page.html"
    assert download.value.path().read_bytes() == script

    web.host.ask("send", stream_id="web:c", attachments=[{"kind": "image", "data": picture(40)}])
    go(page, "Outbox")
    expect(page.locator("article img").first).to_have_js_property("naturalWidth", 40)
    go(page, "Plugins")
    expect(page.locator(".service", has_text="test-adapter")).to_contain_text(
        f"1.2ReadyStarted by hand{MARKUP}"
    )

    go(page, "Playground")
    files = [("cat.png", "image/png", picture(50)), ("a.txt", "text/plain", b"bees")]
    chosen = [dict(zip(("name", "mimeType", "buffer"), each, strict=True)) for each in files]
    page.locator("[type=file]").set_input_files([*chosen, chosen[1] | {"name": "b.txt"}])
    press(page, "Remove b.txt")
    press(page, "Send")
    expect(page.locator(".bubble img")).to_have_js_property("naturalWidth", 50)
    expect(page.locator(".bubble .file-name")).to_have_text(["Filea.txt"])
    photo = picture(60) + bytes(3 * 2**20)
    page.locator("[type=file]").set_input_files(chosen[0] | {"buffer": photo})
    press(page, "Send")
    expect(page.locator(".bubble img").nth(1)).to_have_js_property("naturalWidth", 60)
    page.locator("[type=file]").set_input_files(chosen[0] | {"buffer": bytes(25 * 2**20)})
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("a body may have at most")
    expect(page.get_by_role("button", name="Remove cat.png")).to_be_visible()


def test_a_chats_section_is_added_edited_and_named_in_its_traces(start_host, visit):
    web = Web(start_host, "[chat.*]\nquiet_hours = 00:00-24:00", plugins=["bypass"])
    stream = "irc:irc.example.org:#Tea[2]"
    page = visit(web, "settings")

    def control(key):
        return page.locator(f'[name="chat.{stream}.{key}"]')

    def save():
        press(page, "Save")
        expect(page.get_by_text("Unsaved changes")).to_be_hidden()
        return web.host.config_file.read_text().partition(f"[chat.{stream}]\n")[2]

    page.get_by_label("Kind of section").select_option("chat")
    page.get_by_label("Name", exact=True).and_(page.locator("[required]")).fill(stream)
    press(page, "Add a section")
    control("enabled").select_option("Off")
    card = page.locator("section", has=control("enabled"))
    card.get_by_label("Add a plugin's setting").select_option("bypass.always_in")
    card.get_by_role("button", name="Add a plugin's setting").click()
    control("bypass.always_in").fill("groups")
    press(page, "Save")
    expect(control("bypass.always_in")).to_have_accessible_description(re.compile("must be"))
    control("bypass.always_in").fill("group")
    assert save() == 'enabled = false\nbypass.always_in = "group"\n'
    expect(control("bypass.always_in")).to_have_value("group")
    control("enabled").select_option("Not set")
    assert save() == 'bypass.always_in = "group"\n'

    web.host.post(stream, "anyone?", chat_type="group")
    web.host.settle(stream)
    page.goto(f"{web.url}/#/turn?id={web.host.ask('traces')[0]['id']}")
    expect(page.get_by_role("heading", name="it is in its quiet hours")).to_be_visible()
    expect(page.get_by_text(f"Settings that applied: [chat.*], [chat.{stream}]")).to_be_visible()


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
