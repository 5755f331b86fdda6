"""`ndfc-host chat`, through pipes and on a real terminal."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import HOST, ROOT, SANITIZER_REPORT, environment, wait_until
from mock_model import Gate, call, error, prompt_text, say
from piped import piped
from scripted_plugin import scripted

SHOUT = ROOT / "test/support/shout_plugin.py"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(24)


@pytest.fixture
def chat(tmp_path, model, monkeypatch):
    """The words of a chat that finds no host."""
    clean = environment(tmp_path, {})
    for name in set(os.environ) - set(clean):
        monkeypatch.delenv(name)
    config = tmp_path / "own.ini"
    config.write_text(f"[bot]\nname = Mia\n[model.actor]\nbase_url = {model.url}\nmodel = mock\n")
    places = ["--config", str(config), "--state-dir", str(tmp_path / "own")]
    return [str(HOST), "chat", *places, "--no-default-plugins"]


def pipe(words, lines):
    done = subprocess.run(words, input=lines, capture_output=True, text=True, timeout=60)
    assert not SANITIZER_REPORT.search(done.stderr), done.stderr
    return done


def host_runs(tmp_path):
    return pipe([HOST, "status", "--state-dir", tmp_path / "own"], "").returncode == 0


def exchange(process, line):
    print(line, file=process.stdin)
    return [process.stdout.readline(), process.stdout.readline()]


def test_shout_answers_in_capitals(chat, tmp_path):
    words = [*chat[:-1], "--plugin", f"{sys.executable} {SHOUT}"]
    done = pipe(words, "\ufeffhello\r\n\r\nagain")
    assert done.stdout == "User: hello\nMia: ECHO: HELLO\nUser: again\nMia: ECHO: AGAIN\n"
    assert (done.returncode, done.stderr) == (0, "")
    assert not host_runs(tmp_path)


def test_coming_back_and_starting_afresh(chat, model):
    done = pipe(chat, "my cat is Tom\n")
    assert done.stdout.endswith("Mia: echo: my cat is Tom\n")
    pipe(chat, "and mine?\n/new\nstranger\n")
    pipe(chat, "still me\n")
    prompts = [prompt_text(request) for request in model.requests]
    assert ["Tom" in prompt for prompt in prompts] == [True, True, False, False]
    assert "stranger" in prompts[3]


def test_a_group_with_mentions_quotes_and_an_image(start_host, tmp_path):
    host = start_host("[bot]\nname = Mia\naliases = 米娅\n")
    (tmp_path / "a cat.png").write_bytes(PNG)
    lines = [
        "Ada: mail me@bot.example or @bottle",
        "小明：@mia你好",
        "/quote",
        f"/image {tmp_path}/a cat.png",
        "/as Bob",
        "/say Note: @bot",
        "@米娅在吗",
    ]
    done = host.cli("chat", "--group", input="\n".join(lines))
    assert (done.returncode, done.stderr) == (0, "")
    stored = [item["message"] for item in host.ask("messages", stream_id="tty:group")]
    ada, ming, bob, by_alias = [message for message in stored if not message.get("from_bot")]
    assert [
        (m["sender_id"], m["text"], m.get("mentions_bot", False)) for m in (ada, ming, bob)
    ] == [
        ("Ada", "mail me@bot.example or @bottle", False),
        ("小明", "@mia你好", True),
        ("Bob", "Note: @bot", True),
    ]
    assert bob["reply_to_bot"]
    assert by_alias["mentions_bot"]
    assert host.ask("image", ref=bob["images"][0]["ref"])["data"] == PNG


def test_a_comment_thread_and_the_gates_reasons(start_host, model, tmp_path):
    host = start_host(plugins=["guard", "bypass"])
    page = tmp_path / "page.txt"
    page.write_text("On tea\n\nSteep it for three minutes.\n")
    done = host.cli("chat", "--page", str(page), "--gate", input="Ada: why?\n/page\nAda: hello?\n")
    assert "Steep it for three minutes." in prompt_text(model.requests[0])
    assert len(done.stdout.splitlines()) == 3
    opened, closed = done.stderr.splitlines()
    assert opened == "· Gate (bypass): comment messages always go through"
    assert closed.startswith("· No reply: guard ignored the message")
    assert "replies are disabled on this page" in closed


def test_each_line_waits_for_debounce_and_every_part(start_host):
    parts = [{"text": "one"}, {"text": "two", "delay_ms": 100}]
    split = scripted(review_reply={"decision": "success", "set": {"parts": parts}})
    host = start_host("[bot]\nname = Mia\n[reply]\ndebounce_ms = 100\n")
    done = host.cli("chat", "--plugin", split, input="a\nb\n")
    assert done.stdout == "User: a\nMia: one\nMia: two\nUser: b\nMia: one\nMia: two\n"
    assert "scripted" not in [plugin["name"] for plugin in host.status()["plugins"]]


def test_a_failed_generation_is_reported_and_not_awaited(chat, model):
    model.respond = lambda body: error(401, "wrong key")
    done = pipe(chat, "hello\n")
    assert (done.returncode, done.stdout) == (1, "User: hello\n")
    assert "No reply" in done.stderr
    assert done.stderr.count("wrong key") == 1


def test_bad_lines_are_named_and_the_rest_go_on(chat, tmp_path):
    lines = b"/gruop\n/image /no/such.png\ncaf\xe9\n" + b"x" * 2_000_000 + b"\nfine\n"
    done = subprocess.run(chat, input=lines, capture_output=True, timeout=60)
    assert done.returncode == 1
    assert done.stdout.endswith(b"Mia: echo: fine\n")
    for cause in (b"did you mean /group?", b"/no/such.png", b"not UTF-8", b"message_bytes"):
        assert cause in done.stderr


def test_a_host_that_cannot_start_says_why(chat, tmp_path):
    (tmp_path / "own.ini").write_text("[reply]\nmax_retries = many\n")
    done = pipe(chat, "hello\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert "own.ini:2" in done.stderr


def test_a_plugin_that_cannot_start_shows_its_traceback(chat):
    done = pipe([*chat, "--plugin", f"{sys.executable} -c 'import misspelt'"], "hello\n")
    assert (done.returncode, done.stdout) == (1, "User: hello\nMia: echo: hello\n")
    assert "No module named 'misspelt'" in done.stderr
    assert "failed to start" in done.stderr


def test_replies_cannot_steer_the_terminal_or_pass_for_another_speaker(chat, model):
    model.script(say("a\x1b[2J\x9b1m\rb\nUser: forged"))
    done = pipe(chat, "hi\n")
    assert done.stdout == "User: hi\nMia: a\\u001b[2J\\u009b1m\\u000db\n     User: forged\n"


def test_two_chats_and_the_second_takes_over_the_host(chat, tmp_path):
    with piped(chat) as first:
        assert exchange(first, "one") == ["User: one\n", "Mia: echo: one\n"]
        with piped(chat) as second:
            assert exchange(second, "two") == ["User: two\n", "Mia: echo: two\n"]
            assert "open in another terminal" in pipe([*chat, "2"], "").stderr
            assert first.communicate(timeout=60) == ("", "")
            assert exchange(second, "three") == ["User: three\n", "Mia: echo: three\n"]
            second.kill()
    assert first.returncode == 0
    wait_until(lambda: not host_runs(tmp_path))


class Terminal:
    """A program in tmux, which shows what a person would see."""

    def __init__(self, folder, words):
        self.folder = folder
        self.tmux(
            "new-session",
            "-d",
            "-x",
            "40",
            "-y",
            "30",
            "sh",
            "-c",
            'trap : INT; "$@"; echo exit $?; cat',
            "sh",
            *words,
        )

    def tmux(self, *words):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", "./tmux", *words]
        return subprocess.check_output(command, cwd=self.folder, text=True, timeout=60)

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def rows(self):
        return [row.rstrip() for row in self.tmux("capture-pane", "-p").rstrip().splitlines()]

    def wait_for(self, *last_rows):
        wait_until(lambda: self.rows()[-len(last_rows) :] == list(last_rows))


@pytest.fixture
def terminal(chat, tmp_path, request):
    """Its parameter, if any, is added to the config."""
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    with (tmp_path / "own.ini").open("a") as config:
        config.write(getattr(request, "param", ""))
    screen = Terminal(tmp_path, chat)
    yield screen
    print("\n".join(screen.rows()))
    screen.tmux("kill-server")
    wait_until(lambda: not host_runs(tmp_path))


@pytest.mark.parametrize(
    ("terminal", "warns"),
    [("[model.spare]\n", False), ("[model.Own]\n[plugin]\nactor_task_name = own\n", True)],
    indirect=["terminal"],
)
def test_it_warns_of_a_rehearsal_by_the_task_that_answers(terminal, warns):
    terminal.wait_for(">")
    assert ("No model is set up" in "".join(terminal.rows())) == warns


def test_a_reply_arrives_above_a_wide_line_being_typed(terminal, model):
    gate = Gate()
    model.script(gate.hold(say("你好")), call("pass_and_wait"))
    terminal.wait_for(">")
    terminal.keys("hello", "Enter")
    wait_until(lambda: "Mia is thinking" in terminal.rows()[-2])
    terminal.keys("a" + "字" * 20, "Left")
    typed = ["> a" + "字" * 18, "字字"]
    terminal.wait_for(*typed)
    gate.open()
    terminal.wait_for("User: hello", "Mia: 你好", *typed)

    terminal.keys("BSpace", "!", "Enter")
    assert "a" + "字" * 18 + "!字" in prompt_text(model.wait_requests(2)[1])
    wait_until(lambda: "· No reply: The model chose to wait" in "".join(terminal.rows()))

    terminal.keys("never mind")
    terminal.wait_for("> never mind")
    terminal.keys("C-c")
    terminal.wait_for(">")
    terminal.tmux("set-buffer", "two\nlines", ";", "paste-buffer", "-p")
    terminal.keys("Enter")
    terminal.wait_for("User: two", "      lines", "Mia: echo: two", ">")
    terminal.keys("/gr", "Tab", "Enter")
    terminal.wait_for("User>")
    terminal.keys("C-d")
    terminal.wait_for("exit 0")
