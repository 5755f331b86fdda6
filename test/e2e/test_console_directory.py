"""The console in Chromium: conversations, people, memory and jobs."""

import json
import re
import time

from console_stage import MARKUP, expect_toast, go, late_answer, press
from harness import wait_until
from mock_embedding import MockEmbedding
from mock_model import call, prompt_text
from playwright.sync_api import expect
from web_stage import TOKEN, Web

SILENT = "[plugin]\nenabled = false"


def confirm(page, verb):
    page.get_by_role("dialog").get_by_role("button", name=verb, exact=True).click()


def write_as(web, stream, text, id, name, chat_type="group", **fields):
    web.host.post(stream, text, chat_type, sender_id=id, sender_name=name, **fields)


def test_one_box_finds_words_names_and_ids_and_people_are_paged_by_name(start_host, visit):
    web = Web(start_host, f"{SILENT}\n[chat.test:Off]\nenabled = false")
    for number in range(50):
        write_as(web, f"test:{number}", "hello", f"u{number}", f"Person {number}", "private")
    write_as(web, "test:Off", "hello", "e", "Élodie")
    write_as(web, "test:room", f"{'la ' * 50}We PAINTED it. {MARKUP}", "e", "Élodie")
    write_as(web, "test:room", "今晚去吃火锅吗", "w", "王小明")
    write_as(web, "test:1", "火锅很好吃", "u1", "Person 1", "private")
    web.host.ask("mute", stream_id="test:room")
    page = visit(web, "conversations")
    box, rows, hits = page.get_by_role("searchbox"), page.locator(".listed"), page.locator(".hit")
    expect(rows).to_have_count(30)
    expect(rows.filter(has_text="test:Off")).to_contain_text("Switched off")
    expect(rows.filter(has_text="test:room")).to_contain_text("Muted")
    expect(rows.filter(has_text="test:49").locator(".who bdi")).to_have_text("Person 49")
    page.get_by_role("link", name="Next page").click()
    expect(rows).to_have_count(22)

    for words, marks in [("ÉLO", ["Élo"] * 2), ("小明", ["小明"]), ("TEST:OFF", ["test:Off"])]:
        box.fill(words)
        expect(rows.locator("mark")).to_have_text(marks)
    box.fill("paints")
    expect(hits.locator("mark")).to_have_text(["PAINTED"])
    expect(hits.locator("p")).to_have_text(re.compile(f"^…(la ){{7}}We.*{re.escape(MARKUP)}"))
    [found] = web.host.ask("search", query="paints")
    hits.click()
    expect(page).to_have_url(f"{web.url}/#/conversation?id=test%3Aroom&seq={found['seq']}")
    page.go_back()
    expect(box).to_have_value("paints")
    expect(hits).to_have_count(1)
    box.fill("火锅")
    expect(hits.locator("mark")).to_have_text(["火锅"] * 2)
    page.goto(f"{web.url}/#/conversations?stream=test:room&find=火锅")
    expect(hits.locator("bdi")).to_have_text(["王小明"])

    go(page, "People")
    expect(page.get_by_text("1–30 of 52")).to_be_visible()
    page.get_by_role("link", name="Next page").click()
    expect(rows).to_have_count(22)
    box.fill("éLODIE")
    expect(rows.locator(".who bdi")).to_have_text(["Élodie"])
    rows.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Élodie")
    expect(page.locator(".place")).to_have_count(2)


def test_a_group_goes_by_its_own_name_and_a_platform_by_its_usual_one(start_host, visit):
    web = Web(start_host, SILENT)
    groups = {
        "irc:#tea": "#tea",
        "onebot:10:group:100": "QQ group 100",
        "telegram:9:-1005": "Telegram group -1005",
        "telegram:9:-1005:3": "Telegram group -1005, topic 3",
        "other:room": "other:room",
    }
    write_as(web, "onebot:10:private:7", "hello", "7", "Grace", "private")
    for stream in groups:
        write_as(web, stream, "hello", "7", "Grace")
    page = visit(web, "conversations")
    rows = page.locator(".listed")
    expect(rows.locator(".who bdi")).to_have_text([*reversed(groups.values()), "Grace"])
    expect(rows.locator("small").nth(4)).to_have_text("Grace")
    for name in ("QQ group 100", "Telegram group -1005"):
        page.get_by_role("searchbox").fill(name)
        expect(rows.locator("bdi mark").last).to_have_text(name)
    go(page, "People")
    expect(rows.locator(".badge")).to_have_text(["other", "Telegram", "QQ", "IRC"])
    rows.nth(2).click()
    expect(page.locator(".heading")).to_contain_text("QQ · 7")
    expect(page.locator(".place bdi")).to_have_text(["QQ group 100", "Chat with Grace"])


def test_with_an_embedding_model_only_enter_costs_a_call(start_host, visit):
    with MockEmbedding() as embedding:
        web = Web(start_host, f"[model.embedding]\nbase_url = {embedding.url}\nmodel = mock")
        web.say("We adopted a kitten.")
        page = visit(web, "conversations")
        searches = []
        page.on("request", lambda sent: sent.url.endswith("/search") and searches.append(sent))
        page.get_by_role("searchbox").fill("kitten")
        expect(page.get_by_text("Press Enter to search")).to_be_visible()
        assert searches == []
        page.keyboard.press("Enter")
        expect(page.locator(".hit mark").first).to_have_text("kitten")
        for _ in range(2):  # The first of these looks has ended when the second begins.
            with page.expect_request("**/ask/status"):
                web.say("Any turn makes the page look again.")
        assert len(searches) == 1
        web.host.stop()


def test_forget_says_what_stays_and_after_erase_no_prompt_has_their_words(start_host, model, visit):
    web = Web(start_host, plugins=["alive", "memory"])
    host = web.host
    for platform in ("test", "other"):
        host.adapter(platform)

    def prompt_after(stream, text, id, name):
        write_as(web, stream, text, id, name, mentions_bot=True)
        host.settle(stream)
        return prompt_text(model.requests[-1])

    prompt_after("other:room", "I like jam", "7", "Namesake")
    prompt_after("test:room", "I like zebras", "7", "Ada")
    host.ask("save_document", stream_id="test:room", parts=["She keeps zebras."], sender_id="7")
    job = {"stream_id": "test:room", "sender_id": "7", "data": {"text": "Feed the zebras"}}
    host.ask("schedule", name="reminders", key="1", at=time.time() + 9000, **job)
    page = visit(web, "people")
    page.get_by_role("link", name="Ada").click()
    expect(page.get_by_label("Text of note")).to_have_value("She keeps zebras.")
    expect(page.locator(".job")).to_contain_text("Feed the zebras")
    expect(page.locator(".person .chip")).to_have_text(["likes zebras"])

    press(page, "Forget")
    expect(page.get_by_role("dialog")).to_contain_text("the model can still read those")
    confirm(page, "Forget")
    expect(page.locator(".person")).to_have_count(0)
    assert "jam" in json.dumps(host.ask("state", sender_id="7"))
    assert "I like zebras" in prompt_after("test:room", "Who keeps what?", "8", "Bo")

    press(page, "Erase")
    for counted in ("Their messages1", "Notes1", "Jobs1"):
        expect(page.get_by_role("dialog").locator(".fact", has_text=counted)).to_be_visible()
    confirm(page, "Erase")
    expect(page.locator(".erased .fact", has_text="Notes1")).to_be_visible()
    expect(page.get_by_text("Nothing is stored about this person")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text(re.compile("Ada|zebra"))
    prompt = prompt_after("test:room", "Who keeps what animals?", "8", "Bo")
    assert "Who keeps what?" in prompt
    assert not re.search("Ada|zebra", prompt)
    assert [each["sender_name"] for each in host.ask("people", find="7")["items"]] == ["Namesake"]


def test_a_late_list_does_not_bring_back_a_notes_old_text(start_host, visit):
    web = Web(start_host, SILENT)
    write_as(web, "test:1", "hello", "ada", "Ada Lovelace", "private")
    web.host.ask("save_document", stream_id="test:1", parts=["old"], sender_id="ada")
    page = visit(web, "memory")
    note = page.get_by_label("Text of note 1")
    for place in ["memory", "person?platform=test&id=ada"]:
        page.goto(f"{web.url}/#/{place}")
        expect(page.locator("main")).to_have_attribute("data-loaded", place.split("?")[0])
        note.fill(place)
        with late_answer(page, web, "notes"):
            press(page, "Save")
            expect(page.get_by_role("button", name="Discard my edit")).to_be_hidden()
        assert note.input_value() == place
        page.unroute_all()
        page.reload()


def test_notes_are_added_once_and_no_edit_is_lost_or_overwrites_anothers(start_host, visit):
    web = Web(start_host, SILENT)
    write_as(web, "test:1", "hello", "ada", "Ada Lovelace", "private")
    web.host.ask("save_document", stream_id="test:1", parts=[MARKUP], sender_id="ada")

    def texts():
        return [note["text"] for note in web.host.ask("notes")["items"]]

    def change_elsewhere(*parts):
        web.host.ask("save_document", stream_id="test:1", name="2", parts=parts)

    page = visit(web, "memory")
    switch = page.get_by_role("link", name="Switch it on")
    expect(switch).to_have_attribute("href", "#/settings?section=plugin.memory")
    write_as(web, "test:10", "hello", "al", "Ada Larsen", "private")
    page.get_by_label("A new note").fill("Closed on Monday.")
    for words, refusal in [("ada", "Several conversations fit"), ("bo", "No conversation fits")]:
        page.get_by_label("Conversation: type").fill(words)
        press(page, "Add")
        expect_toast(page, re.compile(f"{refusal} “{words}”"))
    page.reload()
    expect(page.get_by_label("A new note")).to_have_value("Closed on Monday.")
    page.get_by_label("Conversation: type").fill("lovelace")
    for _ in range(2):
        page.get_by_label("A new note").fill("Closed on Monday.")
        press(page, "Add")
        expect(page.get_by_label("A new note")).to_have_value("")
    assert texts() == ["Closed on Monday.", MARKUP]

    note = page.get_by_label("Text of note 2")
    note.fill("Closed on Sunday.")
    page.route(
        "**/save_document", lambda sent: (change_elsewhere("Never."), sent.continue_()), times=1
    )
    press(page, "Save")
    expect(page.get_by_text("It now says: Never.")).to_be_visible()
    assert texts() == ["Never.", MARKUP]
    press(page, "Save mine anyway")
    expect(page.get_by_text("It now says")).to_be_hidden()
    assert texts() == ["Closed on Sunday.", MARKUP]

    note.fill("Closed on Friday.")
    change_elsewhere()
    page.get_by_role("searchbox").fill("nothing has this")
    expect(page.locator(".memo")).to_have_count(1)
    page.context.clear_cookies()
    web.refresh_pages()
    page.locator("#token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(note).to_have_value("Closed on Friday.")
    press(page, "Save")
    expect(page.get_by_text("This note was deleted meanwhile.")).to_be_visible()
    press(page, "Save mine anyway")
    expect(page.get_by_text("No notes found")).to_be_visible()
    page.reload()
    expect(page.get_by_text("No notes found")).to_be_visible()

    page.goto(f"{web.url}/#/conversation?id=test:1")
    page.get_by_role("button", name="Notes").click()
    expect(page.get_by_label("Text of note 1")).to_have_value(MARKUP)
    press(page, "Delete 1")
    confirm(page, "Delete")
    expect(page.get_by_label("Text of note 1")).to_have_count(0)
    assert texts() == ["Closed on Friday."]


def test_knowledge_is_listed_and_tried_and_a_reminder_is_cancelled(
    start_host, model, visit, tmp_path
):
    (tmp_path / "hours.md").write_text("# Hours\n\nThe shop is closed on Monday.\n")
    (tmp_path / "long.md").write_text(f"{'Bees dance. ' * 50}\n\n" * 40)
    for name in ("one.txt", "two.txt"):
        (tmp_path / name).write_bytes(b"caf\xe9")
    config = f"[bot]\ntimezone = Asia/Kolkata\n[plugin.memory]\nknowledge = {tmp_path}"
    web = Web(start_host, config, plugins=["memory", "reminders"])
    host, adapter = web.host, web.host.adapter()
    model.script(call("set_reminder", text="Feed the cat", when="30 9 * * *"))
    host.post("test:1", "Remind me to feed the cat")
    host.settle("test:1")
    for number in range(31):
        host.ask("schedule", name="absent", key=f"job-{number}", at=4e9 + number)
    host.attach(
        {"name": "flaky"}, lambda event, _: {"error": "no"} if event == "on_timer" else None
    )
    host.ask("schedule", name="flaky", key="report", at=time.time())
    host.wait_log("the knowledge is up to date")

    page = visit(web, "memory", timezone_id="America/Lima")
    expect(page.get_by_text("Memory is off")).to_be_hidden()
    page.get_by_role("link", name="Knowledge").click()
    expect(page.locator(".place .stream")).to_have_text(
        [re.compile("hours.md$"), re.compile("long.md$")]
    )
    expect(page.get_by_text(re.compile(r"(one|two)\.txt is left out"))).to_have_count(2)
    page.get_by_role("link", name="Try a question").click()
    page.get_by_label("Conversation: type").fill("test:1")
    page.get_by_label("A question").fill("When is the shop closed?")
    page.keyboard.press("Enter")
    expect(page.locator("main pre")).to_contain_text("The shop is closed on Monday.")

    go(page, "Jobs")
    expect(page.locator(".job", has_text="Its plugin is not running")).to_have_count(28)
    expect(page.locator(".job").first).to_have_text(re.compile("overdue.*report.*Failed tries: "))
    page.get_by_role("link", name="Next page").click()
    expect(page.locator(".job")).to_have_count(3)
    page.goto(f"{web.url}/#/jobs?stream=test:1")
    expect(page.locator(".job")).to_have_text(re.compile(r"9:30\sAM.*Feed the cat.*Chat with Ada"))
    # The second half of a double click on a dialog's button may fall on a link beneath it.
    page.locator(".job a").last.dispatch_event("click", {"detail": 2})
    page.locator(".job").get_by_role("button").click()
    confirm(page, "Cancel the job")
    expect_toast(page, "The job was cancelled.")
    expect(page.get_by_text("No jobs")).to_be_visible()
    before = len(adapter.delivered)
    host.post("test:1", "/reminders")
    assert "no reminders" in wait_until(lambda: adapter.delivered[before:])[0]["text"]


def test_long_names_and_ids_stay_inside_their_cards(start_host, visit):
    web = Web(start_host, plugins=["alive"])
    long = "long" * 50
    stream = f"test:{long}"
    web.host.adapter()
    write_as(web, stream, f"I like {long[:30]}", long, "长" * 60 + long, "private")
    web.host.settle(stream)
    theirs = {"stream_id": stream, "sender_id": long}
    web.host.ask("save_document", parts=[long], **theirs)
    web.host.ask("schedule", name=long[:40], key=long, cron="0 9 * * *", **theirs)
    page = visit(web, "conversations", locale="zh-CN")
    escaping = """() => [...document.querySelectorAll("main .card *")].filter((part) =>
      !part.parentElement.closest(".clip") && part.getBoundingClientRect().right >
        part.parentElement.closest(".card").getBoundingClientRect().right + 1)
      .map((part) => part.outerHTML)"""
    last_parts = {
        "conversations?find=like": ".hit .named",
        "conversations?find=long": ".listed",
        "people": ".listed .named",
        f"person?platform=test&id={long}": ".person .named",
        "memory": ".memo .named",
        "jobs": ".job .named",
        "outbox?state=all": ".reply .named",
        "records?show=all": ".record .named",
    }
    for address, part in last_parts.items():
        page.goto(f"{web.url}/#/{address}")
        expect(page.locator(part).last).to_contain_text("长")
        for width, height in ((360, 740), (720, 340), (1280, 800)):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate("document.documentElement.scrollWidth") == width, address
            assert page.evaluate(escaping) == [], address
    name, line = (page.locator(part).bounding_box() for part in (".sender", ".record .says"))
    assert name["width"] < line["width"] / 2
