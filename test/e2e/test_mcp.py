"""The MCP plugin over stdio in a whole host, against the reference server and a mock."""

import base64
import json
import re
import shutil
from pathlib import Path

import pytest
from harness import is_alive, wait_until
from mcp_stage import Bot, Journal
from poller import kill, wait_health

TESTS = Path(__file__).resolve().parents[1]
EVERYTHING = TESTS / "node_modules/@modelcontextprotocol/server-everything/dist/index.js"


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "journal")


@pytest.fixture
def start_bot(start_host, model):
    return lambda config, **more: Bot(start_host(config=config, plugins=["mcp"], **more), model)


@pytest.mark.skipif(
    not (EVERYTHING.exists() and shutil.which("node")), reason="needs `npm install` in test/"
)
def test_a_turn_calls_tools_of_the_reference_server(start_bot):
    bot = start_bot(f"[plugin.mcp.all]\ncommand = node {EVERYTHING} stdio\n")
    assert "is 42" in bot.use("all__get-sum", a=40, b=2)
    assert "Echo: 你好\nworld" in bot.use("all__echo", message="你好\nworld")
    picture = bot.use("all__get-tiny-image")
    assert "[image: image/png]" in picture and len(picture) < 300
    (sent,) = bot.adapter.delivered[-1]["attachments"]
    assert (sent["name"], sent["data"][:4]) == ("image.png", b"\x89PNG")
    assert bot.use("all__get-sum", a="many").startswith("Error: ")


def block(kind, mime, data, **more):
    return {"type": kind, "mimeType": mime, "data": base64.b64encode(data).decode()} | more


def files_from(bot, tool, *blocks, **more):
    """What the model reads of such a result, and what then reaches the chat."""
    read = bot.use(tool, result={"content": blocks} | more)
    sent = bot.adapter.delivered[-1].get("attachments", [])
    return read, [(each["kind"], each["name"], each["data"]) for each in sent]


def test_pictures_sounds_and_blobs_reach_the_chat_unless_that_is_turned_off(start_bot, journal):
    command = journal.command()
    bot = start_bot(f"[plugin.mcp.m]\n{command}\n[plugin.mcp.off]\n{command}\nattachments = No\n")
    gif = block("image", "image/gif", b"GIF89a")
    blob = {"uri": "file:///srv/report.pdf?v=2", "blob": base64.b64encode(b"%PDF").decode()}
    assert files_from(
        bot,
        "m__echo",
        gif,
        block("audio", "audio/ogg", b"OggS"),
        block("image", "image/svg+xml", b"<svg/>"),
        block("image", "image/gif", b"GIF87a", annotations={"audience": ["assistant"]}),
        {"type": "resource", "resource": blob},
    )[1] == [
        ("image", "image.gif", b"GIF89a"),
        ("audio", "audio.ogg", b"OggS"),
        ("file", "image.svg", b"<svg/>"),
        ("file", "report.pdf", b"%PDF"),
    ]
    assert files_from(bot, "m__echo", gif, isError=True)[1] == []
    assert files_from(bot, "off__echo", gif) == ("[image: image/gif]", [])

    many = [block("image", "image/gif", b"GIF89a%d" % number) for number in range(11)]
    read, sent = files_from(bot, "m__echo", gif | {"data": "not base64!"}, *many)
    assert len(sent) == 10 and "[2 of the files cannot be sent" in read


def test_every_page_of_tools_is_offered_and_changes_follow(start_bot, journal):
    bot = start_bot(f"[plugin.mcp.m]\n{journal.command()}\n")
    assert bot.use("m__refuse") == "Error: bad arguments"
    (odd,) = [name for name in bot.offered if re.fullmatch("m__odd_name_1_[0-9a-f]{8}", name)]
    assert bot.use(odd, a=[1]) == 'odd.name/1 got {"a": [1]}'

    bot.use("m__grow")
    bot.host.wait_log("m: 9 tools")
    assert bot.use("m__grown") == "grown got {}"
    assert bot.host.log.count("that are not MCP") == 1


def test_tools_can_be_limited_to_some_and_to_listed_senders(start_bot, journal):
    bot = start_bot(
        f"[plugin.mcp.m]\n{journal.command()}\ntools = echo, ehco\nsenders = irc:eve, test:ada\n"
    )
    assert "got" not in bot.use("m__echo", sender="eve")
    assert journal["called"] == []
    assert bot.use("m__echo", sender="ada") == "echo got {}"
    assert [name for name in bot.offered if name.startswith("m__")] == ["m__echo"]
    assert wait_health(bot.host, "mcp", "ok") == "m: 1 tool, none named ehco"


def test_a_secret_reaches_only_its_own_server(start_bot, journal):
    bot = start_bot(
        f"[plugin.mcp.a]\n{journal.command()}\napi_key_env = HOST_KEY\n"
        f"[plugin.mcp.b]\n{journal.command()}\n",
        env={"HOST_KEY": "key-83d1f0"},
    )
    assert bot.use("a__variable", name="API_KEY") == "10 bytes"
    assert bot.use("b__variable", name="API_KEY") == "0 bytes"
    assert bot.use("b__variable", name="HOST_KEY") == "0 bytes"
    assert bot.use("b__variable", name="NDFC_CONTROL") == "0 bytes"


def test_a_variable_that_is_not_utf_8_reaches_the_server_unchanged(start_bot, journal):
    bot = start_bot(f"[plugin.mcp.m]\n{journal.command()}\n", env={"FOLDER": b"caf\xe9"})
    assert bot.use("m__variable", name="FOLDER") == "4 bytes"


def test_a_late_call_is_cancelled_and_its_answer_dropped(start_bot, journal):
    bot = start_bot(f"[plugin.mcp.m]\n{journal.command()}\ntimeout_ms = 1000\n")
    assert "no answer within 1000 ms" in bot.use("m__never")
    assert "a late answer" not in bot.use("m__echo")
    wait_until(lambda: journal["called"] == ["never", "echo"])
    assert journal["cancelled"][0] is True


def test_a_server_that_dies_is_restarted_and_the_call_not_repeated(start_bot, journal):
    bot = start_bot(f"[plugin.mcp.m]\n{journal.command()}\n")
    assert bot.use("m__crash") == "Error: it exited with status 3. The tool may have run."
    wait_until(lambda: len(journal["pid"]) == 2)
    wait_health(bot.host, "mcp", "ok")
    assert bot.use("m__echo") == "echo got {}"
    assert journal["called"] == ["crash", "echo"]


def test_a_server_that_hangs_is_replaced(start_bot, journal):
    bot = start_bot(f"[plugin.mcp.m]\n{journal.command()}\ntimeout_ms = 100\n")
    assert "no answer" in bot.use("m__freeze")
    bot.host.wait_log("m: it hangs")
    wait_until(lambda: len(journal["pid"]) == 2 and not is_alive(journal["pid"][0]))


def test_a_server_that_cannot_start_leaves_the_others_working(start_bot, journal, tmp_path):
    bot = start_bot(
        f"[plugin.mcp.gone]\ncommand = {tmp_path}/absent\n"
        f"[plugin.mcp.lost]\ncommand = true\ndirectory = {tmp_path}/absent\n"
        f"[plugin.mcp.m]\n{journal.command()}\n"
    )
    bot.host.wait_log(f"cannot run {tmp_path}/absent: No such file")
    assert f"lost: cannot start it in {tmp_path}/absent" in wait_health(bot.host, "mcp", "down")
    assert bot.use("m__echo") == "echo got {}"


def test_an_old_server_works_whatever_it_does_with_the_probe_and_gets_only_one(start_bot, tmp_path):
    journals = {manner: Journal(tmp_path / manner) for manner in ["ignores", "exits", "breaks"]}
    journals |= {manner: Journal(tmp_path / manner) for manner in ["agrees", "fussy"]}
    bot = start_bot(
        "".join(
            f"[plugin.mcp.{name}]\n{each.command(name)}\nprobe = true\n"
            for name, each in journals.items()
        )
    )
    for manner in journals:
        assert bot.use(f"{manner}__echo") == "echo got {}"
    assert {manner: each["asked"] for manner, each in journals.items()} == {
        "ignores": ["2025-11-25"],
        "exits": ["2025-06-18"],
        "breaks": ["2025-06-18"],
        "agrees": ["2025-11-25"],
        "fussy": ["2025-11-25", "2025-06-18"],
    }
    assert "plugin mcp is down" not in bot.host.log

    for manner, each in journals.items():
        bot.use(f"{manner}__crash")
        wait_until(lambda each=each: each["asked"][-1] == "2024-11-05")
        assert each["probed"] == [True]


def test_without_probe_a_server_of_either_era_starts_once(start_bot, tmp_path):
    old, new = Journal(tmp_path / "old"), Journal(tmp_path / "new")
    bot = start_bot(
        f"[plugin.mcp.old]\n{old.command('exits')}\n[plugin.mcp.new]\n{new.command('new')}\n"
    )
    assert bot.use("old__echo") == bot.use("new__echo") == "echo got {}"
    assert (old["probed"], old["asked"]) == ([], ["2025-06-18"])
    assert len(old["pid"]) == len(new["pid"]) == 1


def test_a_new_server_that_is_slow_to_start_is_probed_again(start_bot, journal):
    bot = start_bot(f"[plugin.mcp.m]\n{journal.command('slow')}\nprobe = true\n")
    assert bot.use("m__echo") == "echo got {}"
    assert len(journal["pid"]) == 1


def test_a_wrong_section_stops_no_other_and_check_config_names_it(start_bot, journal, tmp_path):
    url = "url = http://127.0.0.1:1/mcp"
    wrong = {
        "key": ("command = true\nsender = 7", "sender: the keys are"),
        "both": (f"command = true\n{url}", "has both a command and a url"),
        "neither": ("tools = a", "needs a command or a url"),
        "address": ("url = example.org/?key=hush-4711", "url: expected an address"),
        "pasted": (f"{url}\ntoken_env = sk-hush-4711", "token_env: expected the name of a"),
        "stray": (f"{url}\napi_key_env = PATH", "api_key_env: it goes with a command"),
    }
    good = f"[plugin.mcp.m]\n{journal.command()}\ntoken_env = HOST_KEY\n"
    doubtful = (
        f"[plugin.mcp.unset]\n{url}\ntoken_env = UNSET\n[plugin.mcp.gone]\ncommand = absent-7\n"
    )
    sections = "".join(f"[plugin.mcp.{name}]\n{text}\n" for name, (text, _) in wrong.items())
    bot = start_bot(sections + doubtful + good, env={"HOST_KEY": "key-83d1f0"})
    assert bot.use("m__variable", name="TOKEN") == "10 bytes"
    detail = wait_health(bot.host, "mcp", "down")
    assert "[plugin.mcp.unset] token_env: the variable it names is empty or not set" in detail

    checked = bot.host.cli("check-config", "--plugin", "mcp")
    assert checked.returncode == 2
    for name, (_, said) in wrong.items():
        assert f"[plugin.mcp.{name}] {said}" in detail
        assert f"[plugin.mcp.{name}] {said}" in checked.stderr
    assert "hush" not in detail + checked.stderr + bot.host.log

    # A service may have variables and a PATH that this shell lacks, so these two only warn.
    (tmp_path / "doubtful.ini").write_text(doubtful + good)
    checked = bot.host.cli("check-config", tmp_path / "doubtful.ini", "--plugin", "mcp", "--json")
    assert checked.returncode == 0
    unset, gone = json.loads(checked.stdout)["warnings"]
    assert "doubtful.ini:3: the environment variable UNSET that token_env names" in unset
    assert gone.endswith("[plugin.mcp.gone] command: there is no program absent-7 to run")


def test_a_wrong_section_blocks_only_a_change_to_itself(start_host):
    config = "[plugin.mcp.a]\nsender = 7\n[plugin.mcp.b]\n[plugin.mcp.c]\ncommand = true\n"
    host = start_host(config, ["mcp"])

    def problems(section, key, value):
        change = {"section": section, "key": key, "value": value}
        answer = host.ask("set_settings", changes=[change], explain=True)
        return [(each["section"], each["key"]) for each in answer.get("problems", [])]

    assert problems("plugin.mcp", "timeout_ms", 5000) == []
    assert problems("plugin.mcp.c", "senders", ",") == [("plugin.mcp.c", "senders")]
    assert problems("plugin.mcp.c", "key_env", "sk-hush-4711") == [("plugin.mcp.c", "key_env")]
    assert problems("plugin.mcp.b", "command", "true") == []


@pytest.mark.parametrize("end", ["stop", "kill the plugin", "kill the host"])
def test_not_even_a_stubborn_server_outlives_the_plugin(start_host, journal, end):
    host = start_host(config=f"[plugin.mcp.m]\n{journal.command('stubborn')}\n", plugins=["mcp"])
    wait_health(host, "mcp", "ok")
    family = journal["pid"]
    assert len(family) == 2 and all(map(is_alive, family))
    if end == "kill the plugin":
        kill(host, "mcp")
    else:
        host.stop() if end == "stop" else host.kill()
    wait_until(lambda: not any(map(is_alive, family)))


def test_half_a_character_and_a_huge_number_in_a_result(start_bot, journal):
    bot = start_bot(f"[plugin.mcp.m]\n{journal.command()}\n")
    assert bot.use("m__echo", unfit=True) == '{"n":5.10909421717094e19,"text":"a\ufffd"}'
