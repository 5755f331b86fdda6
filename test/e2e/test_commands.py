"""The operator's commands, against a running host."""

import json
import re
import socket
import sqlite3
import stat
import subprocess
from contextlib import closing, contextmanager

import msgpack
import pytest
from framing import PUB, framed, greeting
from harness import HOST, SANITIZER_REPORT, wait_until
from mock_model import error, say
from piped import piped
from scripted_plugin import scripted

STREAM = "test:1"
STEERING = "\x1b]0;title\x07\x1b[2J\x9b31m\rover\u202e"


def run(*args):
    done = subprocess.run([HOST, *args], capture_output=True, text=True, timeout=60)
    assert not SANITIZER_REPORT.search(done.stderr), done.stderr
    return done


def output(host, *args, **options):
    done = host.cli(*args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def listed(host, *args):
    return json.loads(output(host, *args, "--json"))


def failure(host, *args):
    done = host.cli(*args)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def talk(host, words, stream=STREAM, **fields):
    host.post(stream, words, **fields)
    host.settle(stream)


def test_every_command_has_help():
    overview = run("--help").stdout
    lines = overview.split("Commands:\n")[1].split("\n\n")[0].splitlines()
    names = [line.strip().split("  ")[0] for line in lines]
    assert {"chat", "why", "drafts approve", "plugin add"} <= set(names)
    for name in names:
        done = run(*name.split(), "--help")
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout.startswith(f"Usage: ndfc-host {name} ")
    assert run("help", "why").stdout == run("why", "-h").stdout
    assert run("--version").stdout.startswith("ndfc-host 0.")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("stauts", 'did you mean "status"?'),
        ("drafts aprove 1", 'did you mean "drafts approve"?'),
        ("status --jsno", "did you mean --json?"),
        ("records --state FAIL", "there is no flag --state"),
        ("records --status lost", "takes PENDING|PASS|FAIL"),
        ("--seed 1.5", "takes a whole number"),
        ("--seed 1 chat", "the command comes first"),
        ("why --turns", "needs a value"),
        ("reload", "reload needs NAME"),
        ("send a:b two words", '"words" is one argument too many'),
        ("tail review_replay", 'did you mean "review_reply"?'),
        ("drafts approve", "either IDs or --all"),
        ("forget", "needs a SENDER"),
        ("chat a/b", "letters, digits"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(words, message, tmp_path):
    done = run("--state-dir", tmp_path, *words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_with_no_host(tmp_path):
    for command, message in [("status", "is running"), ("tail", "is running"), ("why", "has run")]:
        done = run(command, "--state-dir", tmp_path)
        assert done.returncode == 1
        assert f"no host {message} in {tmp_path}" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_adding_reloading_and_removing_a_plugin(start_host):
    host = start_host()
    first = listed(host, "plugin", "add", "bypass")["pid"]
    second = listed(host, "reload", "bypass")["pid"]
    [plugin] = listed(host, "status")["plugins"]
    assert (plugin["name"], plugin["state"], plugin["pid"]) == ("bypass", "ready", second)
    assert first != second
    assert ["bypass", "ready", str(second)] in [
        line.split()[:3] for line in output(host, "status").splitlines()
    ]
    assert output(host, "plugin", "remove", "bypass") == "Removed bypass.\n"
    assert "bypass" in failure(host, "reload", "bypass")


@contextmanager
def start_tail(host, *args):
    with piped([HOST, "tail", "--state-dir", host.state_dir, *args]) as tail:
        assert tail.stderr.readline() == "Following the host.\n"
        yield tail


def test_tail_filters_and_ends_with_the_host(start_host):
    host = start_host()
    with start_tail(host, "review_reply", "--stream", "test:2", "--json", "--count", "1") as one:
        with start_tail(host, "on_turn_end") as turns:
            talk(host, "not this")
            talk(host, "this", stream="test:2")
            event = json.loads(one.stdout.read())
            lines = [turns.stdout.readline(), turns.stdout.readline()]
            host.stop()
            assert turns.stderr.read() == "The host has stopped.\n"
    assert (event["event"], event["params"]["text"]) == ("review_reply", "echo: this")
    assert [line.split()[1:3] for line in lines] == [[f"test:{n}", "on_turn_end"] for n in "12"]
    assert 'outcome="replied"' in lines[0]
    assert (one.returncode, turns.returncode) == (0, 0)


def test_tail_says_how_many_events_it_missed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.settimeout(60)
        listener.bind("events.sock")
        listener.listen()
        words = [HOST, "tail", "--state-dir", tmp_path, "--count", "3"]
        with piped(words) as tail, listener.accept()[0] as publisher:
            publisher.sendall(greeting(PUB))
            for seq in (7, 8, 12):
                body = b"on_turn_end\0" + msgpack.packb({"seq": seq})
                publisher.sendall(framed(body))
            _, remarks = tail.communicate(timeout=60)
    assert re.findall(r"Missed (\d+)", remarks) == ["3"]


def test_drafts_singly_and_many(start_host):
    host = start_host("[reply]\nauto_publish = false\n")
    adapter = host.adapter()
    for number in range(4):
        talk(host, f"question {number}", stream=f"test:{number}")
    ids = [str(draft["id"]) for draft in listed(host, "drafts")]
    assert "echo: question 3" in output(host, "drafts")

    assert "there is no reply 999" in failure(host, "drafts", "approve", ids[0], "999")
    assert "does not apply" in failure(host, "outbox", "resend", ids[0])
    assert "empty" in failure(host, "drafts", "edit", ids[0], " ")
    assert len(listed(host, "drafts")) == 4

    output(host, "drafts", "edit", ids[0], "--approve", input="\ufeffTwo\r\nlines\r\n")
    assert adapter.next()["text"] == "Two\nlines"
    output(host, "drafts", "edit", ids[1], "--", "-1 it is")
    assert output(host, "drafts", "reject", "--all", "--stream", "test:2") == "Rejected 1 draft.\n"
    assert output(host, "drafts", "approve", ids[1], ids[3]) == "Approved 2 drafts.\n"
    assert {adapter.next()["text"], adapter.next()["text"]} == {"-1 it is", "echo: question 3"}
    assert output(host, "drafts") == "No drafts.\n"


def test_a_stream_that_is_only_a_part_does_not_pass_for_an_empty_one(start_host):
    host = start_host("[reply]\nauto_publish = false\n", plugins=["alive"])
    talk(host, "hello")
    commands = ["drafts", "drafts reject --all", "outbox", "records", "state", "forget"]
    for words in [*(f"{command} --stream" for command in commands), "reply"]:
        assert f'did you mean "{STREAM}"?' in failure(host, *words.split(), "st:")
    assert len(listed(host, "drafts", "--stream", STREAM)) == 1
    assert len(listed(host, "state", "--stream", STREAM)) == 2


def test_an_unknown_reply_is_sent_again_or_given_up(start_host):
    unknown = {"decision": "success", "set": {"status": "unknown", "reason": "it timed out"}}
    host = start_host(plugins=[scripted(deliver=unknown)])
    for words in ("again", "never"):
        output(host, "send", "scripted:1", words)
    host.settle("scripted:1")
    again, never = listed(host, "outbox")
    assert (again["state"], never["state"]) == ("unknown", "unknown")
    assert "it timed out" in output(host, "outbox")
    assert "may or may not have arrived" in output(host, "why")

    output(host, "plugin", "remove", "scripted")
    adapter = host.adapter("scripted")
    output(host, "outbox", "drop", str(never["id"]))
    output(host, "outbox", "resend", "--all")
    assert adapter.next()["text"] == "again"
    wait_until(lambda: listed(host, "outbox") == [])
    assert [reply["text"] for reply in listed(host, "outbox", "--state", "sent")] == ["again"]


def test_a_failed_message_is_found_and_answered_by_hand(start_host, model):
    host = start_host("[reply]\nmax_retries = 0\n")
    adapter = host.adapter()
    model.respond = lambda body: error(400, "no such model")
    talk(host, "anyone?", id="lost")
    [record] = listed(host, "records", "--status", "fail")
    assert record["message_id"] == "lost"
    assert "no such model" in output(host, "records")

    model.respond = None
    assert "message lost" in output(host, "reply", STREAM)
    assert adapter.next()["text"] == "echo: anyone?"
    assert "nowhere" in failure(host, "reply", STREAM, "nowhere")


def test_showing_and_forgetting_a_person(start_host):
    host = start_host(plugins=["alive"])
    talk(host, "我讨厌香菜", sender_id="ada")
    talk(host, "我喜欢猫", sender_id="bob")
    shown = output(host, "state", "ada")
    assert "alive on ada in test:1" in shown
    assert "intimacy: 0.21" in shown
    assert "impressions: dislikes 香菜" in shown
    assert "猫" not in shown
    assert output(host, "forget", "ada") == "Forgot 1 entry.\n"
    assert listed(host, "state", "ada") == []
    assert "猫" in output(host, "state", "bob")


def test_listings_are_the_same_with_the_host_down_and_steer_no_terminal(start_host, model):
    host = start_host("[reply]\nauto_publish = false\n")
    model.script(say("reply" + STEERING))
    talk(host, "text" + STEERING, sender_name="name" + STEERING)
    commands = [("conversations",), ("messages", "test"), ("records",), ("drafts",)]
    commands.append(("drafts", "--json"))
    running = [output(host, *words) for words in commands]
    for shown in [*running, output(host, "why", "--prompt", "--full")]:
        assert "\\u009b31m" in shown
        assert not set(shown) & set("\x1b\x07\x9b\r\u202e")
    assert json.loads(running[-1])[0]["text"] == "reply" + STEERING
    assert 'did you mean "test:1"?' in failure(host, "why", "tset:1")

    host.kill()
    assert [output(host, *words) for words in commands] == running


def test_a_backup_of_a_running_host_restores(start_host, tmp_path):
    host = start_host()
    talk(host, "remember this")
    folder = tmp_path / "restored"
    folder.mkdir()
    copy = folder / "ndfc.db"
    output(host, "backup", str(copy))
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert "File exists" in failure(host, "backup", str(copy))
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert listed(host, "backup", str(tmp_path))["file"].startswith(f"{tmp_path}/ndfc-20")

    restored = start_host(state_dir=folder)
    assert restored.adapter().next()["text"] == "echo: remember this"
