"""The console in Chromium: a conversation, a turn and the playground."""

import re

import pytest
from console_stage import MARKUP, expect_toast, go, press, write
from harness import wait_until
from mock_model import prompt_text, text
from playwright.sync_api import expect
from sample_files import picture, sound
from web_stage import TOKEN, Web


def posted(web):
    """What people wrote in the latest conversation."""
    stream = web.host.ask("conversations")["items"][0]["stream_id"]
    messages = [row["message"] for row in web.host.ask("messages", stream_id=stream)]
    return [message for message in messages if not message.get("from_bot")]


def bubble(page, words):
    return page.locator(".bubble").filter(has=page.get_by_text(words, exact=True))


def scroll(page, pixels):
    page.get_by_role("log").evaluate("(log, pixels) => log.scrollBy(0, pixels)", pixels)


def read_on(page, words, pixels):
    """Scrolls step by step, as a reader does, until that message has been fetched."""
    wait_until(lambda: scroll(page, pixels) or bubble(page, words).count())
    bubble(page, words).scroll_into_view_if_needed()


def open_own_settings(page, web):
    page.goto(f"{web.url}/#/conversation?id=web:c")
    press(page, "Details")
    page.get_by_text("This conversation's own settings").click()


def test_a_command_in_the_playground_needs_its_role(start_host, visit):
    page = visit(Web(start_host, plugins=["commands"]), "playground")
    page.get_by_role("link", name="Group", exact=True).click()
    expect(page.get_by_label("As an admin")).to_be_visible()
    write(page, "/mute")
    expect(page.locator(".bubble").last).to_have_text("Only an admin can use /mute here.")
    page.get_by_label("As an admin").check()
    write(page, "/mute")
    expect(page.locator(".bubble").last).to_contain_text("I will stay quiet here")
    expect(page.locator(".playing .state")).to_have_text("Muted")
    page.get_by_role("link", name=re.compile("Command.*commands ran")).click()
    expect(page.get_by_role("heading", name="A command")).to_be_visible()


def test_pictures_sounds_files_and_quotes(start_host, visit, tmp_path):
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
    expect(message.locator("img")).to_have_js_property("height", 20)
    assert message.locator("audio").evaluate("a => a.play().then(() => a.duration)") == 1

    # What is no picture is a download, also when its address is opened.
    address = message.get_by_role("link", name="page.html").get_attribute("href")
    with page.expect_download() as download:
        page.evaluate("address => { location.href = address }", address)
    assert download.value.suggested_filename == "page.html"
    assert download.value.path().read_bytes() == script

    web.host.ask("send", stream_id="web:c", attachments=[{"kind": "image", "data": picture(40)}])
    go(page, "Outbox")
    expect(page.locator("article img").last).to_have_js_property("naturalWidth", 40)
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
    photo = tmp_path / "cat.png"  # Playwright is slow to pass on a large buffer.
    photo.write_bytes(picture(60) + bytes(3 * 2**20))
    page.locator("[type=file]").set_input_files(photo)
    press(page, "Send")
    expect(page.locator(".bubble img").nth(1)).to_have_js_property("naturalWidth", 60)
    photo.write_bytes(bytes(25 * 2**20))
    page.locator("[type=file]").set_input_files(photo)
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("a body may have at most")
    press(page, "Edit")
    expect(page.get_by_role("button", name="Remove cat.png")).to_be_visible()


def test_a_long_conversation_is_read_from_any_message_and_the_place_is_kept(start_host, visit):
    web = Web(start_host)
    web.say("the oldest")
    for number in range(200):  # Each is history, and has a trace that says so.
        web.host.post("web:c", f"line {number}", time=1)
    seq = web.host.ask("messages", stream_id="web:c", limit=120)[0]["seq"]
    page = visit(web, "conversations")
    page.goto(f"{web.url}/#/conversation?id=web:c&seq={seq}")
    expect(page.locator(".message[aria-current] .bubble")).to_have_text("line 80")
    expect(bubble(page, "line 80")).to_be_in_viewport()
    read_on(page, "the oldest", -1500)
    expect(page.locator(".lines > :nth-child(2)")).to_contain_text("Replied")

    read_on(page, "line 130", 1500)
    top = bubble(page, "line 130").bounding_box()["y"]
    page.locator(".message:has-text('line 130') + .turn-line").click()
    expect(page.locator(".cited")).to_have_text("Ada: line 130")
    page.go_back()
    expect(bubble(page, "line 130")).to_be_in_viewport()
    assert abs(bubble(page, "line 130").bounding_box()["y"] - top) < 2

    expect(page.get_by_role("button", name="To the latest")).to_be_visible()
    for number in range(70):
        web.host.post("web:c", f"later {number}", time=1)
    expect(page.get_by_role("button", name="New messages")).to_be_visible()
    assert abs(bubble(page, "line 130").bounding_box()["y"] - top) < 2
    press(page, "New messages")
    expect(bubble(page, "later 69")).to_be_in_viewport()
    page.set_viewport_size({"width": 720, "height": 340})
    web.say("followed")
    expect(bubble(page, "echo: followed")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("log").bounding_box()["height"] > 200


def test_nothing_typed_in_the_playground_is_lost_or_sent_twice(start_host, visit):
    web = Web(start_host)
    page = visit(web, "playground", viewport={"width": 720, "height": 340})
    field = page.get_by_role("textbox", name="Message")
    held = []
    page.route("**/api/messages", lambda route: held.append(route))

    def next_post():
        wait_until(lambda: page.evaluate("0") or held)  # Routes are handled during a call.
        return held.pop()

    write(page, "twice")
    write(page, "twice")
    next_post().continue_()
    second = next_post()
    field.fill("half a")
    second.abort()
    expect(page.locator(".unsent")).to_contain_text(re.compile("twice.*may not have arrived"))
    expect(field).to_have_value("half a")
    page.unroute("**/api/messages")

    page.get_by_role("link", name="Trace").click()
    expect(page.get_by_role("heading", name="The bot replied")).to_be_visible()
    page.go_back()
    expect(field).to_have_value("half a")
    page.context.clear_cookies()
    page.locator("#token").or_(page.get_by_role("button", name="Send again")).click()
    page.locator("#token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(field).to_have_value("half a")
    expect(page.locator(".unsent .problem")).to_have_text("It may not have arrived.")
    press(page, "Discard")
    press(page, "Cancel")
    press(page, "Send again")
    expect(page.locator(".bubble")).to_have_text(["twice", "echo: twice"] * 2)
    expect(page.locator(".unsent")).to_have_count(0)
    assert page.get_by_role("log").bounding_box()["height"] > 150
    field.fill("a field\nthat\ngrows")
    expect(page.locator(".bubble").last).to_be_in_viewport(ratio=1)

    page.get_by_role("link", name="New chat").click()
    expect(page.get_by_text("Say something")).to_be_attached()
    expect(field).to_have_value("")
    page.go_back()
    expect(page.locator(".bubble")).to_have_count(4)
    assert [message["text"] for message in posted(web)] == ["twice", "twice"]

    page.route("**/api/messages", lambda route: route.abort())
    write(page, "never mind")
    press(page, "Discard")
    page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    expect(page.locator(".unsent")).to_have_count(0)


@pytest.mark.parametrize("is_late", [False, True])
def test_signing_out_leaves_nothing_typed_in_the_browser(start_host, visit, is_late):
    web = Web(start_host)
    web.say("hello")
    page = visit(web, "playground")
    press(page, "Light or dark")
    page.get_by_label("Write as").fill("Grace")
    page.get_by_role("textbox", name="Message").fill("a secret")
    open_own_settings(page, web)
    page.get_by_role("textbox", name="Quiet hours").fill("23:00")
    page.on("dialog", lambda leaving: leaving.accept())

    def answer_late(route):
        """Another request learns first that the session has ended."""
        route.fetch()
        web.refresh_pages()

    if is_late:
        page.route("**/logout", answer_late)
    press(page, "Sign out")
    expect(page.locator("#token")).to_be_visible()
    assert page.evaluate("({...localStorage, ...sessionStorage})") == {"theme": "dark"}


def test_each_comment_thread_keeps_its_own_article(start_host, model, visit):
    web = Web(start_host, plugins=["alive"])
    web.say("first", conversation="bees", chat_type="comment", page={"title": "Bees"})
    page = visit(web, "playground")
    page.get_by_role("link", name="Comment", exact=True).click()
    page.get_by_text("The article").click()
    page.get_by_label("Title").fill("Wasps")
    write(page, "second")
    expect(bubble(page, "echo: second")).to_be_visible()
    assert "Wasps" in prompt_text(model.requests[-1])

    press(page, "Earlier chats")
    page.get_by_role("dialog").get_by_role("link", name=re.compile("^Bees")).click()
    expect(page.locator(".article summary")).to_have_text("The article Bees")
    write(page, "third")
    expect(bubble(page, "echo: third")).to_be_visible()
    assert "Bees" in prompt_text(model.requests[-1])
    assert "Wasps" not in prompt_text(model.requests[-1])
    page.get_by_text("The article").click()
    page.get_by_label("Text", exact=True).fill("They dance.")
    write(page, "fourth")
    expect(bubble(page, "echo: fourth")).to_be_visible()
    assert "Bees\nThey dance." in prompt_text(model.requests[-1])

    page.get_by_role("link", name="Trace").last.click()
    step = page.locator(".step", has_text="changed the prompt (lines: +")
    step.locator("summary").click()
    [added] = step.locator("ins").all_text_contents()
    assert added in prompt_text(model.requests[-1])
    expect(step.locator("h3")).to_have_text(["extra", "Decision"])


def test_mentions_quotes_and_notices_in_a_group_of_the_playground(start_host, visit):
    names = "[bot]\naliases = 小尼, Mr N\n[persona.pirate]\nname = Flint"
    web = Web(start_host, f"{names}\n[reply]\nauto_publish = false")
    web.say("hello", id="hello", conversation="g", chat_type="group")
    page = visit(web, "playground")
    page.goto(f"{web.url}/#/playground?id=g")
    expect(page.get_by_label("Mention the bot")).to_be_visible()
    press(page, "Quote")
    mentions = ["hi @NEO!", "@小尼在吗", "@Flint", "@mr n"]
    lines = {"@ada @neon me@neo.example": False} | dict.fromkeys(mentions, True)
    for line in lines:
        write(page, line)
    expect(page.locator(".bubble")).to_have_count(6)
    messages = posted(web)[1:]
    assert {message["text"]: message["mentions_bot"] for message in messages} == lines
    assert messages[0]["mentions"] == [{"id": "ada", "name": "ada"}]
    assert [message.get("reply_to") for message in messages] == ["hello"] + [None] * 4
    expect(page.locator("blockquote")).to_have_text("ada: hello")

    for notice in ("Guest joined", "Guest reacted with 👍", "Guest muted the bot for 10 min"):
        press(page, "Notice…")
        press(page, notice)
        expect(page.locator(".notice-line").last).to_contain_text(notice)
    expect(page.locator(".notice-line").nth(1)).to_contain_text("“@mr n”")
    expect(page.locator(".playing .state")).to_contain_text("Muted")
    web.host.ask("edit", stream_id="web:g", message_id=messages[1]["id"], text="bye")
    web.host.ask("recall", stream_id="web:g", message_id="hello")
    web.say("and so", conversation="g", chat_type="group")
    expect(page.locator(".message").first).to_contain_text("Recalled")
    page.get_by_text("Edited").click()
    expect(bubble(page, "bye").get_by_text("hi @NEO!")).to_be_visible()


def test_a_conversation_is_muted_given_a_persona_and_reset_once(start_host, visit):
    web = Web(start_host, "[persona.pirate]\nname = Flint", plugins=["alive"])
    web.say("hello")
    page = visit(web, "conversations")
    page.goto(f"{web.url}/#/conversation?id=web:c")
    press(page, "Details")
    expect(page.locator(".particulars")).to_contain_text("Mood")
    expect(page.locator(".member")).to_have_attribute("href", "#/person?platform=web&id=ada")
    page.get_by_role("combobox", name="Who answers").first.select_option("Flint (pirate)")
    expect(page.get_by_text("Flint (pirate) answers here")).to_be_visible()
    assert web.say("who?")["replies"][0]["persona"] == "Flint"
    press(page, "Mute")
    expect(page.locator(".heading")).to_contain_text("Muted")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    page.keyboard.press("Enter")  # The button still has the focus.
    assert web.say("anyone?")["outcome"] == "muted"
    press(page, "Unmute")
    expect(page.locator(".heading")).not_to_contain_text("Muted")
    causes = [trace["cause"] for trace in web.host.ask("traces", stream_id="web:c")]
    assert causes.count("control") == 1

    confirm = page.get_by_role("dialog").get_by_role("button", name="Reset")
    press(page, "Reset")
    web.host.ask("reset", stream_id="web:c")  # as from another browser
    web.host.ask("save_document", stream_id="web:c", parts=["written after"])
    confirm.click()
    expect_toast(page, re.compile("has been reset meanwhile"))
    assert len(web.host.ask("documents")) == 1
    press(page, "Reset")
    expect(page.get_by_role("dialog")).to_contain_text("It was last reset at")
    confirm.click()
    expect_toast(page, "The conversation was reset.")
    assert web.host.ask("documents") == []

    page.get_by_role("link", name="Continue in the playground").click()
    expect(page.locator(".turn-line", has_text="Afresh")).to_have_count(2)
    page.goto(f"{web.url}/#/conversation?id=web:none")
    expect(page.get_by_text("There is no such conversation")).to_be_visible()


def test_a_conversation_has_its_own_settings_costs_people_search_and_jobs(start_host, model, visit):
    prices = "price_in = 1000\nprice_out = 2000"
    web = Web(start_host, f"[model.actor]\nbase_url = {model.url}\nmodel = mock\n{prices}")
    for conversation in "c", "other":
        stream = f"web:{conversation}"
        model.script(text("noted").using(300, 100))
        web.say(f"bees in {conversation}", conversation=conversation)
        web.host.ask("schedule", name="alarm", key=f"job-{conversation}", stream_id=stream, at=4e9)
    for number in range(8):
        web.host.post("web:c", "old", sender_id=f"u{number}", time=1)
    page = visit(web, "conversations")
    open_own_settings(page, web)
    expect(page.locator(".chat-costs dd")).to_have_text([re.compile(r"^0\.50* · 400 tokens")] * 2)
    expect(page.locator(".member")).to_have_count(8)
    press(page, "Older")
    expect(page.locator(".member")).to_have_count(1)

    hours = page.get_by_role("textbox", name="Quiet hours")
    hours.fill("banana")
    page.get_by_role("combobox", name="Serve this chat").select_option("Off")
    press(page, "Save")
    expect(hours).to_have_attribute("aria-invalid", "true")
    hours.fill("23:00-07:00")
    press(page, "Save")
    expect(page.locator(".heading")).to_contain_text("Disabled")
    expect(page.get_by_text("Unsaved changes")).to_be_hidden()
    assert web.say("anyone?")["replies"] == []
    assert web.say("anyone?", conversation="other")["outcome"] == "replied"

    main = page.get_by_role("main")
    main.get_by_role("link", name="Jobs").click()
    expect(main).to_contain_text("job-c")
    expect(main).not_to_contain_text("job-other")
    page.go_back()
    main.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("bees")
    expect(main.locator("mark")).to_have_count(1)
    expect(main).to_contain_text("bees in c")
