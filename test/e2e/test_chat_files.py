"""Pictures, sounds, files and quotes in `ndfc-host chat` and in the listings."""

import contextlib
import os
import pty
import re
import subprocess
from base64 import b64decode
from pathlib import Path

import pytest
from harness import HOST
from mock_model import prompt_text
from piped import piped
from sample_files import picture, sound

STEERING = "\x1b[2J\x9b1m\u202e"


def chat(host, lines=""):
    return host.cli("chat", input=lines)


def queue(host, *attachments, text=None):
    """The reply waits for the chat, and comes when that is opened."""
    host.post("tty:private", "earlier", from_bot=True)
    host.ask("send", stream_id="tty:private", text=text, attachments=list(attachments))
    host.settle("tty:private")


def test_what_the_bot_sends_is_saved_under_a_safe_name(start_host):
    host = start_host("[bot]\nname = Mia")
    sent = [
        {"kind": "image", "name": "猫 cat.png", "data": picture()},
        {"kind": "image", "name": "猫 cat.png", "data": picture(9)},
        {"kind": "audio", "data": sound()},
        {"kind": "file", "name": f"../../$(x){STEERING}.txt", "data": b"notes"},
    ]
    queue(host, *sent, text="Here.")
    done = chat(host)
    said, *lines = done.stdout.splitlines()
    assert (said.endswith(" Here."), done.returncode) == (True, 0)
    assert not re.search("[\x1b\x9b\u202e]", done.stdout)
    assert lines[0].startswith(f"  image 猫 cat.png ({len(picture())} bytes): ")
    assert lines[2].startswith("  audio audio.wav (16 KiB): ")
    paths = [Path(line.rpartition("): ")[2]) for line in lines]
    assert [path.read_bytes() for path in paths] == [each["data"] for each in sent]
    assert {path.parent for path in paths} == {host.state_dir / "chat-files"}
    assert all(re.fullmatch(r"\w[\w.-]+", path.name) for path in paths)


def test_a_file_that_cannot_be_saved_stays_in_the_outbox(start_host):
    host = start_host()
    (host.state_dir / "chat-files").write_text("in the way")
    queue(host, {"kind": "image", "data": picture()})
    done = chat(host)
    assert (done.returncode, done.stdout) == (1, "")
    assert "chat-files" in done.stderr
    assert host.ask("replies")[0]["state"] == "failed"


@pytest.mark.parametrize(
    ("terminal", "sequence"),
    [
        ({"TERM": "xterm-kitty"}, rb"\x1b_G(?:a=T,f=100,r=10,)?q=2,m=[01];([^\x1b]{1,4096})\x1b\\"),
        ({"TERM_PROGRAM": "WezTerm"}, rb"\x1b\]1337;File=inline=1;height=10;size=\d+:(.*?)\a"),
    ],
)
def test_a_picture_is_drawn_where_the_terminal_can(start_host, terminal, sequence):
    host = start_host()
    data = picture() + bytes(7000)
    queue(host, {"kind": "image", "data": data})
    ours, theirs = pty.openpty()
    plain = {name: value for name, value in host.env.items() if name not in ("TMUX", "STY")}
    words = [HOST, "chat", "--state-dir", host.state_dir]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=theirs, env=plain | terminal):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while more := os.read(ours, 65536):
                shown += more
    os.close(ours)
    assert b64decode(b"".join(re.findall(sequence, shown))) == data


def test_a_person_attaches_a_picture_a_voice_and_a_text(start_host, model):
    host = start_host()
    files = {"cat.dat": picture(), "my voice.WAV": sound(), "notes.txt": b"bees dance", "none": b""}
    for name, data in files.items():
        (host.folder / name).write_bytes(data)
    done = chat(host, "".join(f"/attach {name}\n" for name in files) + "look\n/quote look\nso?\n")
    shown = "[image] [audio my voice.WAV] [file notes.txt] [file none] look"
    assert (done.stdout.splitlines()[0], done.returncode) == (f"User: {shown}", 0)
    assert re.search(r'^User: \(to .*: ".*"\) so\?$', done.stdout, re.MULTILINE)
    message = host.ask("messages", stream_id="tty:private")[0]["message"]
    stored = [*message["images"], *message["attachments"][:2]]
    assert [host.ask("image", ref=each["ref"])["data"] for each in stored] == [*files.values()][:3]
    assert "notes.txt" in prompt_text(model.requests[0])


def test_listings_put_quotes_and_attachments_into_words(start_host):
    host = start_host("[reply]\nauto_publish = false")
    host.adapter()
    words = [HOST, "tail", "on_message_received", "--count", "1", "--state-dir", host.state_dir]
    with piped(words) as tail:
        assert "Following" in tail.stderr.readline()
        host.post(
            "test:1",
            "hm",
            quoted={"sender_name": "Bob", "images": [{"data": picture()}]},
            attachments=[{"kind": "card", "name": "News\x1b", "text": "a\nb"}],
        )
        assert "[card News" in tail.stdout.read()
    host.settle("test:1")
    for command in (["why"], ["messages", "test:1"], ["conversations"], ["records"], ["drafts"]):
        shown = host.cli(*command).stdout
        assert 'Ada: (to Bob: "[image]") [card News\\u001b: a b] hm' in shown, command

    host.ask("send", stream_id="test:1", attachments=[{"kind": "image", "data": picture()}])
    host.settle("test:1")
    shown = host.cli("why").stdout
    assert re.search(r"wrote +\[image image.png\]", shown)
    assert '("[image image.png]") is a draft' in shown


def test_status_shows_what_a_plugin_says_of_itself(start_host):
    host = start_host()
    host.adapter(version="1.2", description=f"Sends\nthings.{STEERING}")
    assert host.plugin("test-adapter")["version"] == "1.2"
    assert "1.2; Sends things.\\u001b[2J" in host.cli("status").stdout
