"""Erasure through the real host, judged by the bytes of the state folder."""

import contextlib
import hashlib
import json
import random
import sqlite3
import sys
import threading

import pytest
from harness import ROOT, SDK_ENV, Refused, wait_until
from mock_model import Gate, call, error, last_user_text, prompt_text, say, text
from mock_speech import MockSpeech, heard
from web_stage import Web

GROUP, OTHER, PRIVATE, AWAY = "test:group", "test:other", "test:private:zed", "away:group"
# All that is Zed's holds one of these. The same id on the platform `away` is Zoe's.
SECRET, NAME = "xyzzy", "Zedekiah"
ZED = {"sender_id": "zed", "sender_name": NAME}
BO = {"sender_id": "bo", "sender_name": "Bo"}


def picture(words, size=6000):
    return b"\x89PNG\r\n\x1a\n" + (words.encode() * size)[:size]


def folder_bytes(host):
    files = [path for path in host.state_dir.rglob("*") if path.is_file()]
    return b"".join(path.read_bytes() for path in files)


def assert_gone(host):
    stored = folder_bytes(host)
    for word in (SECRET, NAME):
        place = stored.find(word.encode())
        assert place < 0, stored[max(place - 200, 0) : place + 200]


def speak(host, stream, words, person=ZED, **fields):
    kind = "private" if "private" in stream else "group"
    posted = host.post(stream, words, kind, mentions_bot=True, **person, **fields)
    host.settle(stream)
    return posted["id"]


def erase(host):
    return host.ask("erase", platform="test", sender_id="zed")


def history(host, *args):
    done = host.cli("export", *args)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def texts(host, stream):
    rows = history(host, stream)
    return [row["message"]["text"] for row in rows if not row["message"]["from_bot"]]


KEEPER = """
import ndfc

plugin = ndfc.Plugin("keeper", state_version=1)

@plugin.on("on_message_received")
def note(call):
    message = call.message
    said = (call.state or {}).get("said", {})
    call.state = {"said": said | {message["sender_id"]: message["text"]}}
    call.sender_state = [*(call.sender_state or []), message["text"]]

@plugin.on("review_reply")
def hold(call):
    if "draft" in call.text:
        call.verdict = "draft"

@plugin.tool
def look_up(words: str):
    "Looks something up."
    return f"found {words}"

plugin.run()
"""


def rich_answer(body):
    if "tools" not in body and "image_url" in json.dumps(body):
        return text(f"a picture of {SECRET}" if "eHl6enl4" in json.dumps(body) else "a picture")
    if body["messages"][-1]["role"] == "user" and "look up" in last_user_text(body):
        return call("look_up", words=last_user_text(body))
    return None


def make_rich_traffic(host, speech):
    shared = picture("meme-")
    first = speak(host, GROUP, f"my name is {NAME} and I like {SECRET}")
    speak(host, GROUP, "bo one", BO, images=[{"data": shared}, {"data": picture("bos-")}])
    speak(host, GROUP, f"{SECRET} two", images=[{"data": picture(SECRET)}])
    speak(host, GROUP, f"{SECRET} meme", images=[{"data": shared}])
    speech.script(heard(f"spoken {SECRET}"))
    speak(host, GROUP, "", attachments=[{"kind": "audio", "data": b"OggS" + SECRET.encode() * 9}])
    notes = {"kind": "file", "name": f"{SECRET}.txt", "data": f"notes of {SECRET}".encode()}
    speak(host, GROUP, f"look up {SECRET}", attachments=[notes])
    host.ask("edit", stream_id=GROUP, message_id=first, text=f"edited {SECRET}")
    speak(host, GROUP, "bo quotes", BO, reply_to=first)
    speak(host, GROUP, "bo quotes the bot", BO, reply_to="sent-1")
    speak(host, GROUP, "bo mentions", BO, mentions=[{"id": "zed"}, {"id": "cy", "name": "Cy"}])
    host.ask("recall", stream_id=GROUP, message_id=speak(host, GROUP, f"recalled {SECRET}"))
    speak(host, GROUP, f"a draft of {SECRET}")
    host.ask("notify", stream_id=GROUP, kind="poke", sender_id="zed", data={"name": NAME})
    host.ask("send", stream_id=GROUP, text=f"told of {SECRET}", at="zed")
    speak(host, GROUP, "bo last", BO)

    forward = {"kind": "forward", "text": f"Cy: kept\n{NAME}: {SECRET}\n  more {SECRET}\nDi: too"}
    speak(host, OTHER, "bo forwards", BO, attachments=[forward])
    speak(host, "test:third", "bo quotes from afar", BO, quoted=ZED | {"text": SECRET})
    speak(host, PRIVATE, f"in private, {SECRET}")
    host.ask("send", stream_id=PRIVATE, text=f"about your {SECRET}")
    speak(host, AWAY, "zoe's own", {"sender_id": "zed", "sender_name": "Zoe"})
    for key, stream, sender in (("a", GROUP, "zed"), ("b", GROUP, "bo"), ("c", AWAY, "zed")):
        data = SECRET if key == "a" else "kept"
        job = {"stream_id": stream, "sender_id": sender, "cron": "0 9 1 1 *", "data": data}
        host.ask("schedule", name="keeper", key=key, **job)
    host.settle(PRIVATE)


def test_after_rich_traffic_no_byte_of_theirs_is_left_and_others_are_whole(
    start_host, model, tmp_path
):
    (tmp_path / "keeper.py").write_text(KEEPER)
    model.respond = rich_answer
    with MockSpeech() as speech:
        config = (
            f"[model.speech]\nbase_url = {speech.url}\nmodel = ear\n"
            f"[model.vision]\nbase_url = {model.url}\nmodel = eye\n"
            "[plugin.alive]\nsilent_chance = 0\nsplit = false\n"
        )
        plugins = [f"{sys.executable} {tmp_path}/keeper.py", "alive"]
        host = start_host(config, plugins, env=SDK_ENV)
        adapter = host.adapter()
        host.adapter("away")
        make_rich_traffic(host, speech)
    (host.state_dir / "chat.log").write_text(f"[keeper] {SECRET}\n")
    (host.state_dir / "chat-files").mkdir()
    for data in (picture(SECRET), picture("meme-")):
        name = f"chat-files/{hashlib.sha256(data).hexdigest()[:12]}-a.png"
        (host.state_dir / name).write_bytes(data)
    before = folder_bytes(host)
    for words in ("spoken", "a picture of", "notes of", "found look up", "edited", "told of"):
        assert f"{words} {SECRET}".encode() in before, words
    assert host.ask("replies", state="draft")

    preview = host.cli("erase", "test:zed")
    assert (preview.returncode, "8 messages" in preview.stdout) == (2, True), preview
    assert "--yes" in preview.stderr
    assert SECRET in json.dumps(history(host))

    done = host.cli("erase", "test:zed", "--yes", "--json")
    assert_gone(host)
    assert len(list(host.state_dir.glob("chat-files/*"))) == 1
    counts = json.loads(done.stdout)
    assert (counts["conversations"], counts["files"], counts["jobs"]) == (4, 3, 1)

    bos = ["bo one", "bo quotes", "bo quotes the bot", "bo mentions", "bo last"]
    assert texts(host, GROUP) == bos
    assert texts(host, AWAY) == ["zoe's own"]
    assert history(host, PRIVATE) == []
    kept = {row["message"]["text"]: row["message"] for row in history(host)}
    assert "echo: bo last" in kept
    assert kept["bo mentions"]["mentions"] == [{"id": "cy", "name": "Cy"}]
    assert kept["bo forwards"]["attachments"][0]["text"] == "Cy: kept\nDi: too"
    files = [host.ask("image", ref=each["ref"])["data"] for each in kept["bo one"]["images"]]
    assert files == [picture("meme-"), picture("bos-")]
    assert [job["key"] for job in host.ask("jobs")] == ["b", "c"]
    states = host.ask("state", plugin="keeper", stream_id=GROUP)
    assert {each["sender_id"]: each["state"] for each in states} == {
        "": {"said": {"bo": "bo last"}},
        "bo": bos,
    }
    assert host.ask("state", stream_id=AWAY, sender_id="zed")
    assert "A person was erased" in host.cli("why", GROUP).stdout

    speak(host, GROUP, "bo goes on", BO)
    speak(host, GROUP, "a newcomer", {"sender_id": "di", "sender_name": "Di"})
    assert adapter.delivered[-1]["text"] == "echo: a newcomer"
    prompt = prompt_text(model.requests[-1])
    assert "bo quotes" in prompt
    assert "Di@4" in prompt
    assert_gone(host)
    replay = host.replay(AWAY)
    assert replay["turns"] == 1
    assert "A person was erased" in host.cli("replay", GROUP).stdout


def test_a_history_of_many_pieces_is_erased_whole(start_host):
    host = start_host("[plugin]\nenabled = false\n")
    dice = random.Random(1)
    for batch in range(12):
        calls = []
        for number in range(batch * 100, batch * 100 + 100):
            person, word = (ZED, SECRET) if dice.random() < 0.3 else (BO, "other")
            message = {"id": str(number), "text": word * dice.randrange(3, 60)} | person
            post = {"stream_id": GROUP, "chat_type": "group", "message": message}
            calls.append({"method": "post", "params": post})
        with host.control() as peer:
            assert all("ok" in each for each in peer.exchange(calls))
    others = [words for words in texts(host, GROUP) if "other" in words]
    erase(host)
    assert_gone(host)
    assert texts(host, GROUP) == others
    host.stop()
    with contextlib.closing(sqlite3.connect(host.state_dir / "ndfc.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_turn_under_way_starts_again_without_them_and_replays(start_host, model):
    host = start_host()
    adapter = host.adapter()
    speak(host, GROUP, SECRET)
    gate = Gate()
    model.script(gate.hold(say(f"Zed said {SECRET}")))
    host.post(GROUP, "what did he say?", "group", mentions_bot=True, **BO)
    assert SECRET in prompt_text(model.wait_requests(2)[-1])
    erase(host)
    gate.open()
    host.settle(GROUP)
    assert [each["text"] for each in adapter.delivered[1:]] == ["echo: what did he say?"]
    assert_gone(host)

    speak(host, GROUP, "and now?", BO)
    replay = host.replay(GROUP, "--no-default-plugins")
    assert (replay["turns"], replay["differences"]) == (2, [])


def test_forgetme_says_farewell_and_leaves_no_byte(start_host):
    host = start_host(plugins=["commands"])
    adapter = host.adapter()
    for stream in (PRIVATE, GROUP):
        for words in (SECRET, "/forgetme", "/forgetme yes"):
            speak(host, stream, words)
            farewell = adapter.next()
        assert farewell["stream_id"] == stream
        assert [row["message"]["text"] for row in history(host, stream)] == [farewell["text"]]
        assert_gone(host)


def test_a_message_that_is_posted_again_stays_erased(start_host):
    host = start_host()
    host.adapter()
    first = speak(host, GROUP, SECRET)
    erase(host)
    assert host.post(GROUP, SECRET, "group", id=first, **ZED)["duplicate"]
    speak(host, GROUP, "he said", BO, reply_to=first, quoted=ZED | {"text": SECRET})
    assert_gone(host)


def test_a_plugin_that_was_away_is_told_and_what_it_deletes_leaves_the_disk(start_host):
    host = start_host()
    told = threading.Event()
    manifest = {"name": "diary", "subscribe": [{"event": "on_erase"}]}

    def handle(event, params):
        if event == "on_erase":
            host.ask("save", key=f"{params['platform']} {params['sender_id']}")
            told.set()

    host.attach(manifest, handle)
    host.ask("save", key="test zed", value=SECRET)
    host.restart()
    erase(host)
    host.restart()
    assert SECRET.encode() in folder_bytes(host)
    host.attach(manifest, handle)
    wait_until(told.is_set)
    wait_until(lambda: b"zed" not in folder_bytes(host))
    assert_gone(host)


def test_a_reader_delays_the_answer_until_the_log_can_be_wiped(start_host):
    host = start_host()
    host.adapter()
    speak(host, GROUP, SECRET)
    asking = threading.Thread(target=erase, args=(host,))
    with contextlib.closing(sqlite3.connect(host.state_dir / "ndfc.db")) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM messages")
        asking.start()
        wait_until(lambda: host.ask("traces")[0]["outcome"] == "erased")
        speak(host, GROUP, "still served", BO)
        assert asking.is_alive()
    asking.join()
    assert_gone(host)


def test_a_store_of_the_first_release_is_exported_and_erased_with_no_host(start_host, tmp_path):
    folder = tmp_path / "old"
    folder.mkdir()
    with contextlib.closing(sqlite3.connect(folder / "ndfc.db")) as database:
        database.executescript("PRAGMA secure_delete = OFF")
        database.executescript(min(ROOT.glob("test/fixtures/*.sql")).read_text())
        database.execute("INSERT INTO saved VALUES ('gone', ?)", [SECRET * 9000])
        database.executescript("DELETE FROM saved WHERE key = 'gone'")
    host = start_host()
    host.stop()
    host.state_dir = folder
    assert "My name is Ada. Order some tea." in texts(host, "test:session")
    assert "messages" in host.cli("erase", "test:ada").stdout
    assert SECRET.encode() in folder_bytes(host)

    done = host.cli("erase", "test:ada", "--yes")
    assert (done.returncode, done.stderr) == (0, "")
    assert_gone(host)
    assert b"Order some tea" not in folder_bytes(host)
    assert b"not much of a picture" not in folder_bytes(host)
    host.start()
    adapter = host.adapter()
    host.post("test:session", "hello again", id="new")
    assert adapter.next()["text"] == "echo: hello again"


def test_export_gives_every_message_in_order_with_files_on_request(start_host):
    host = start_host()
    host.adapter()
    speak(host, GROUP, "one\nline", images=[{"data": picture("a", 3)}])
    speak(host, PRIVATE, "二")
    rows = history(host)
    assert [(row["stream_id"], row["chat_type"]) for row in rows] == [
        *[(GROUP, "group")] * 2,
        *[(PRIVATE, "private")] * 2,
    ]
    assert texts(host, PRIVATE) == ["二"]
    assert rows[0]["message"]["text"] == "one\nline"
    assert "data" not in rows[0]["message"]["images"][0]
    assert history(host, "--files")[0]["message"]["images"][0]["data"] == "iVBORw0KGgphYWE="
    host.stop()
    assert history(host) == rows
    assert "no conversation" in host.cli("export", "test:none").stderr


def test_the_preview_counts_the_states_jobs_and_notes_that_then_go(start_host, tmp_path):
    (tmp_path / "keeper.py").write_text(KEEPER)
    host = start_host("", [f"{sys.executable} {tmp_path}/keeper.py", "alive"], env=SDK_ENV)
    host.adapter()
    host.adapter("away")
    shared = "test:private:shared"
    for stream in (PRIVATE, "test:private:1", shared, GROUP, AWAY):
        speak(host, stream, "hello")
    for stream in (shared, GROUP, "test:private:bo"):
        speak(host, stream, "zed, is that you?", BO)
    for stream in (PRIVATE, shared, GROUP):
        host.ask("schedule", name="keeper", key=stream, stream_id=stream, cron="0 9 1 1 *")
        host.ask("save_document", stream_id=stream, parts=["The cat is Tofu."])

    preview = host.ask("preview_erase", platform="test", sender_id="zed")
    removed = erase(host)
    for kind in ("states", "jobs", "notes"):
        assert preview[kind] == removed[kind] > 0, kind


def test_bad_requests_name_their_cause(start_host):
    host = start_host()
    for person in ("zed", ":zed", "test:"):
        done = host.cli("erase", person, "--yes")
        assert (done.returncode, "PLATFORM:SENDER" in done.stderr) == (2, True)
    assert "Nothing is stored of test:zed" in host.cli("erase", "test:zed", "--yes").stdout
    with pytest.raises(Refused, match="needs a sender_id"):
        host.ask("erase", platform="test", sender_id="")


def test_nothing_that_the_console_shows_of_them_is_left(start_host, model):
    def recall(event, params):
        if event != "on_prompt_build" or not model.requests:
            return None
        values = params["values"] | {"extra": f"{NAME} once said {SECRET}"}
        return {"decision": "success", "set": {"values": values}}

    host = Web(start_host, "[reply]\nauto_publish = false\nmax_retries = 0\n").host
    host.adapter()
    host.attach({"name": "recaller", "subscribe": [{"event": "on_prompt_build"}]}, recall)
    speak(host, GROUP, f"{SECRET} one")
    [draft] = host.ask("replies", state="draft")
    host.ask("edit_draft", id=draft["id"], text=f"edited for {NAME}")
    host.ask("approve", ids=[draft["id"]])
    host.settle(GROUP)
    model.script(error(400, f"cannot read {SECRET}"))
    speak(host, GROUP, f"{SECRET} two")
    speak(host, GROUP, "bo last", BO)
    joined = {"name": NAME, "event": {"comment": SECRET}}
    host.ask("notify", stream_id=OTHER, kind="joined", sender_id="zed", data=joined)
    host.settle(OTHER)
    traces = host.ask("traces", notices=True)
    assert NAME in json.dumps(traces[0]["notice"])
    assert SECRET in json.dumps([step.get("changes") for step in traces[1]["steps"]])
    assert host.ask("unanswered")["total"] == 1

    erase(host)
    assert_gone(host)
    assert NAME.lower().encode() not in folder_bytes(host)
    assert [each["sender_id"] for each in host.ask("people")["items"]] == ["bo"]
    assert host.ask("unanswered")["total"] == 0
