"""Commands typed in a chat: the bundled ones, and a plugin's, through the real adapters."""

import json
import shutil
import sys
import time
from contextlib import closing

import pytest
from harness import ROOT, SDK_ENV, wait_until
from irc_peers import II, NGIRCD, IrcServer, IrcUser
from mock_halo import TOKEN as HALO_TOKEN
from mock_halo import MockHalo
from mock_model import Gate, error, prompt_text, say
from mock_onebot import segment, text_of
from mock_telegram import BOB, GROUP, TOKEN, MockTelegram, entity
from onebot_stage import ACCOUNT, Stage
from onebot_stage import GROUP as QQ_GROUP
from web_stage import Web

STREAM = "test:room"
ADMIN = {"sender_id": "mod", "sender_name": "Mod", "sender_role": "admin"}
PIRATE = "[persona.pirate]\nname = Red Beard\nprompt = Talk like a pirate.\n"
MOOD = '''
import ndfc
plugin = ndfc.Plugin("mood", state_version=1)

@plugin.command
def mood(call):
    """Sets my mood."""
    call.state = call.args
    return f"I am {call.args}."

@plugin.command(role="owner")
def halt():
    """Stops everything."""

@plugin.command
def status():
    return "All is well."

@plugin.on(ndfc.events.Preprocess)
def hint(call):
    call.mutations = f"Your mood is {call.state}."

plugin.run()
'''


@pytest.fixture
def mood(tmp_path):
    (tmp_path / "mood.py").write_text(MOOD)
    return f"{sys.executable} {tmp_path / 'mood.py'}"


def replay(host, stream):
    """With the host's own plugins."""
    plugins = host.args[: host.args.index("--seed")]
    replayed = host.replay(stream, *plugins)
    return replayed["turns"], replayed["differences"]


class Room:
    def __init__(self, host):
        self.host = host
        self.adapter = host.adapter()

    def ask(self, text, stream=STREAM, **fields):
        """Gives the bot's next message."""
        self.host.post(stream, text, chat_type="group", **fields)
        return self.adapter.next()["text"]

    def tell(self, text, **fields):
        posted = self.host.post(STREAM, text, chat_type="group", **fields)
        self.host.settle(STREAM)
        return posted["id"]


@pytest.fixture
def open_room(start_host):
    def open_room(config="", plugins=()):
        return Room(start_host(config, plugins=["commands", *plugins], env=SDK_ENV))

    return open_room


def test_on_qq_only_an_admins_mute_holds_and_a_reset_forgets(start_host, model):
    with Stage(start_host) as stage:
        config = "[plugin.alive]\nsilent_chance = 0\ntyping_ms_per_char = 0\nsplit = false\n"
        host = stage.start(config, plugins=["commands", "alive"])
        qq = stage.dial()
        at_bot = segment("at", qq=str(ACCOUNT))

        def write(*parts, role="member"):
            user = 7 if role == "member" else 8
            sender = {"user_id": user, "nickname": role.title(), "role": role}
            return qq.say(*parts, group=5, user=user, sender=sender)

        def answer(*parts, **who):
            write(*parts, **who)
            return text_of(qq.next())

        first = write("I like quince.")
        qq.next()
        assert answer(at_bot, " /mute") == "Only an admin can use /mute here."
        assert answer("still there?") == "echo: still there?"
        assert "quince" in json.dumps(host.ask("state", plugin="alive"))

        assert "quiet here for 30 min" in answer("／静音　３０", role="admin")
        asked = len(model.requests)
        host.restart()
        qq = stage.dial()
        write(at_bot, " about that quince")
        assert "muted here by Admin, for another 30 minutes" in answer("/WHY ", at_bot)
        why = " ".join(host.cli("why", QQ_GROUP).stdout.split())
        assert "Admin muted the bot there until" in why and "commands ran /why" in why
        assert answer("/unmute", role="admin") == "I am no longer muted."
        host.settle(QQ_GROUP)
        assert len(model.requests) == asked

        assert "Only an admin" in answer("/reset")
        qq.messages[first["message_id"]] = first
        write("/reset", role="owner")
        write(segment("reply", id=str(first["message_id"])), "what was this?")
        assert "forgotten" in text_of(qq.next())
        assert "what was this?" in text_of(qq.next())
        prompt = prompt_text(model.requests[-1])
        assert not any(word in prompt for word in ("quince", "still there", "/reset", "forgotten"))
        host.settle(QQ_GROUP)
        assert replay(host, QQ_GROUP) == (4, [])


def test_on_telegram_a_command_for_another_bot_is_not_ours(start_host):
    with closing(MockTelegram()) as telegram:
        telegram.open()
        telegram.admins[GROUP] = [{"status": "administrator", "user": BOB}]
        config = f"[bot]\nname = owl_bot\n[plugin.telegram]\nbase_url = {telegram.url}\n"
        start_host(config, plugins=["telegram", "commands"], env={"TELEGRAM_BOT_TOKEN": TOKEN})

        def answer(text, **fields):
            kinds = {"/": "bot_command", "@": "mention"}
            marked = [entity(text, w, kinds[w[0]]) for w in text.split() if w[0] in kinds]
            count = len(telegram.sent) + 1
            telegram.write(text, GROUP, entities=marked, **fields)
            telegram.wait_sent(count)
            return telegram.texts[-1]

        assert "/reset" not in answer("/help@Fox_Bot")
        assert "• /reset: " in answer("@fox_bot /help", by=BOB)
        for text in ("/help@owl_bot", "/help@other_bot @fox_bot", "@other_bot /help @fox_bot"):
            assert answer(text).startswith("echo: ")
        assert "Only an admin" in answer("/mute@fox_bot 5")
        assert "quiet here for 5 min" in answer("/mute@fox_bot 5", by=BOB)


@pytest.mark.skipif(not (NGIRCD and II), reason="needs Debian's ngircd and ii")
def test_on_irc_a_command_follows_the_bots_nick(start_host, tmp_path):
    with closing(IrcServer()) as server, closing(IrcUser(server, tmp_path, "Ada")) as ada:
        ada.join("#tea")
        config = f"[plugin.irc]\nserver = 127.0.0.1\nport = {server.port}\ntls = false\n"
        start_host(
            f"{config}nick = mo[1]\nchannels = #tea\nsend_interval_ms = 0\n",
            plugins=["irc", "commands"],
        )
        ada.wait("#tea", "mo[1](")
        ada.type("#tea", "MO[1]: /help")
        ada.wait("#tea", "• /why: ")
        ada.type("#tea", "mo[1], /mute 2h")
        ada.wait("#tea", "I will stay quiet here for 2 hours.")


def test_a_blog_commenter_has_no_say(start_host):
    with closing(MockHalo()) as halo:
        halo.open()
        config = f"[plugin.halo]\nbase_url = {halo.url}/\npoll_seconds = 0.1\n"
        start_host(config, plugins=["halo", "commands"], env={"HALO_TOKEN": HALO_TOKEN})
        command = halo.reply(halo.comment("<p>/cost</p>"), "<p>/reset</p>")
        refusal = halo.wait_created(2)[1]
        assert "Only an admin" in refusal["content"] and refusal["quoteReply"] == command
        halo.comment("<p>/forgetme</p>")
        thread = halo.wait_created(3)[2]["commentName"]
        halo.reply(thread, "<p>/forgetme yes</p>")
        assert "Goodbye" in halo.wait_created(4)[3]["content"]


def test_help_lists_what_the_sender_may_use(open_room, mood):
    config = "[bot]\nowners = test:boss\ncommand_prefix = !\n[plugin.commands]\nleave_out = Cost\n"
    room = open_room(config, [mood])

    def listed(**sender):
        lines = room.ask("!help", **sender).splitlines()[1:]
        return [line.removeprefix("• !").partition(":")[0] for line in lines]

    anyone = ["forgetme", "help", "mood", "persona", "status", "why"]
    assert listed() == anyone
    assert listed(**ADMIN) == sorted([*anyone, "mute", "reset", "unmute"])
    assert listed(sender_id="boss") == sorted([*anyone, "mute", "reset", "unmute", "halt"])
    assert "halt, mood, status (mood)" in " ".join(room.host.cli("status").stdout.split())
    assert "command mood" in room.host.cli("plugin", "check", mood).stdout


def test_in_chinese(open_room):
    room = open_room("[bot]\nlanguage = zh\n")
    assert "• /why /为什么：解释" in room.ask("／帮助")
    assert room.ask("/重置") == "这里只有管理员可以使用 /reset。"
    assert room.ask("/静音 10分钟", **ADMIN) == "我会在这里安静 10 分钟。"
    assert room.ask("/静音２天", **ADMIN) == "我会在这里安静 2 天。"


def test_both_languages_have_every_phrase():
    def keys(language):
        lines = (ROOT / f"conf/prompts/{language}/commands.ini").read_text().splitlines()
        return {line.partition(" = ")[0] for line in lines if " = " in line}

    assert keys("en") == {key for key in keys("zh") if not key.endswith("_aliases")}


def test_a_mute_of_no_sensible_length_is_explained(open_room):
    room = open_room()
    for length in ("0", "-5", "soon", "1e3", "nan", "0x10", "99999999", "5 years"):
        assert "Give the minutes as a number" in room.ask(f"/mute {length}", **ADMIN), length
    assert room.ask("/unmute", **ADMIN) == "I am not muted here."
    room.ask("/mute", **ADMIN)
    assert " muted " in room.host.cli("conversations").stdout
    assert room.host.cli("unmute", STREAM).returncode == 0
    assert room.ask("hello") == "echo: hello"


def test_a_mute_is_confirmed_with_its_true_length(open_room):
    room = open_room()
    for length, told in [("150", "150 minutes"), ("60", "1 hour"), ("1.5 days", "36 hours")]:
        assert room.ask(f"/mute {length}", **ADMIN) == f"I will stay quiet here for {told}."


def test_a_reset_of_something_else_forgets_nothing(open_room, model):
    room = open_room()
    room.ask("I like quince.")
    for text in ("/reset password", "/reset @Bob"):
        assert "send /reset with nothing after it" in room.ask(text, **ADMIN)
    room.ask("well?")
    assert "quince" in prompt_text(model.requests[-1])
    assert "forgotten" in room.ask("/reset @fox_bot", mentions_bot=True, **ADMIN)


def test_on_qq_a_command_may_follow_the_mention_that_a_quote_brings(start_host):
    with Stage(start_host) as stage:
        stage.start(plugins=["commands"])
        qq = stage.dial()
        at_bot, at_author = segment("at", qq=str(ACCOUNT)), segment("at", qq="7")
        question = qq.say("hello", group=5)
        answer = qq.next()
        stage.host.settle(QQ_GROUP)

        def ask(quoted, *parts):
            qq.say(segment("reply", id=str(quoted["message_id"])), *parts, group=5, user=8)
            return text_of(qq.next())

        assert ask(question, at_author, " /why").startswith("That message, ")
        assert ask(question, at_author, at_bot, " /why").startswith("That message, ")
        assert ask(answer, at_bot, at_bot, " /cost").startswith("This chat has used")
        assert ask(question, segment("at", qq="77"), " /why").startswith("echo: ")


def test_choosing_a_persona_ends_a_woken_ones_talk(open_room, model):
    room = open_room(PIRATE + "wake_word = ahoy\n", ["wakeword"])

    def is_pirate(text, **fields):
        room.ask(text, **fields)
        room.host.settle(STREAM)
        return "like a pirate" in prompt_text(model.requests[-1])

    assert is_pirate("ahoy there") and is_pirate("and then?")
    assert room.ask("/persona default", **ADMIN) == "From now on I am Neo here."
    room = Room(room.host.restart())
    assert not is_pirate("who are you?")
    assert not is_pirate("and who was this?", reply_to="sent-2", reply_to_bot=True)
    assert is_pirate("ahoy again") and is_pirate("and then?")
    assert replay(room.host, STREAM) == (6, [])


def test_anyone_sees_the_persona_and_an_admin_changes_it(open_room, model):
    room = open_room(PIRATE + "[bot]\nname = Mo\n")
    assert room.ask("/persona").startswith("I am Mo here. The personas are: ")
    assert "Only an admin" in room.ask("/persona pirate")
    assert "Red Beard (pirate)" in room.ask("/persona ninja", **ADMIN)
    assert room.ask("/persona red beard", **ADMIN).startswith("From now on I am Red Beard")
    room = Room(room.host.restart())
    room.ask("ahoy")
    assert "like a pirate" in prompt_text(model.requests[-1])
    room.ask("/persona default", **ADMIN)
    room.ask("hello")
    assert "like a pirate" not in prompt_text(model.requests[-1])


def test_why_and_cost_tell_of_this_chat_and_leak_nothing(open_room, model):
    config = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\nprice_in = 100\nprice_out = 0\n"
    config += "[reply]\nmax_retries = 0\n[plugin.guard]\nblacklist = troll\n"
    room = open_room(config, ["guard"])
    model.script(say("elsewhere").using(50_000, 0), say("here").using(1000, 20))
    room.ask("hello", stream="test:other")
    assert "no recent message" in room.ask("/why")
    room.ask("hello")
    room.host.settle(STREAM)
    assert room.ask("/why").endswith("ago: I answered it.")
    assert room.ask("/cost").count("1020 tokens, costing 0.1000") == 2

    ignored = room.tell("/help", sender_id="troll")
    model.script(error(400, f"no such thing at {model.url}"))
    room.tell("and now?")
    assert room.ask("/why").endswith(
        "Something went wrong on my side. The operator can see the cause."
    )
    assert room.ask("/why", reply_to=ignored).endswith("ago: I am set not to answer it.")


def test_commands_are_answered_while_the_model_hangs_and_replay_agrees(open_room, mood, model):
    room = open_room(PIRATE, [mood])
    gate = Gate()
    assert room.ask("/mood sunny") == "I am sunny."
    room.ask("one")
    assert "Your mood is sunny" in prompt_text(model.requests[0])
    for command, done in (("/mute", "/unmute"), ("/reset", "/persona pirate")):
        model.script(gate.hold(say("too late")))
        asked = len(model.requests)
        room.host.post(STREAM, "think hard", chat_type="group")
        model.wait_requests(asked + 1)
        assert room.ask("/why") == "I am still working on an answer."
        room.ask(command, **ADMIN)
        assert "ended early" in room.host.cli("why", STREAM, "--turns", 4).stdout
        room.ask(done, **ADMIN)
        assert room.ask("two") == "echo: two"
        room.host.settle(STREAM)
    gate.open()
    assert "Your mood is None" in prompt_text(model.requests[-1])
    assert room.host.cli("reset", STREAM).stdout == f"{STREAM} starts afresh.\n"
    room.ask("three")
    assert "two" not in prompt_text(model.requests[-1]).split()
    room.host.settle(STREAM)
    assert replay(room.host, STREAM) == (4, [])


def test_forgetme_erases_only_its_sender_and_only_once_they_confirm(open_room):
    room = open_room()
    eve = {"sender_id": "eve-4711", "sender_name": "Evelina"}
    room.ask("I keep axolotls", **eve)
    room.ask("I keep bees")
    for text, sender in (("/forgetme yes", eve), ("/forgetme yes", {}), ("/forgetme now", eve)):
        assert "To go ahead, send /forgetme yes within 2 minutes." in room.ask(text, **sender)
    assert room.ask("/forgetme no", **eve) == "Nothing was erased."
    assert "To go ahead" in room.ask("/forgetme yes", **eve)
    room = Room(room.host.restart())
    assert room.ask("/忘记我 确认", **eve).endswith("Goodbye.")
    room.host.settle(STREAM)
    stored = b"".join(file.read_bytes() for file in room.host.state_dir.glob("ndfc.db*"))
    assert [word for word in (b"axolotls", b"eve-4711", b"Evelina") if word in stored] == []
    assert b"I keep bees" in stored


def test_the_question_of_forgetme_expires(open_room):
    room = open_room("[plugin.commands]\nconfirm_seconds = 1\n")
    room.ask("/forgetme")
    asked = time.time()
    wait_until(lambda: time.time() > asked + 1.1)
    assert "To go ahead" in room.ask("/forgetme yes")


def test_a_command_whose_plugin_cannot_start_is_no_talk(open_room, mood, model, tmp_path):
    room = open_room(plugins=[mood])
    shutil.move(tmp_path / "mood.py", tmp_path / "sound.py")
    (tmp_path / "mood.py").write_text("raise SystemExit('broken')")
    room = Room(room.host.restart())
    assert "not available right now" in room.ask("/mood sunny")
    shutil.move(tmp_path / "sound.py", tmp_path / "mood.py")
    wait_until(lambda: (room.host.plugin("mood") or {}).get("state") == "ready")
    assert room.ask("/mood sunny") == "I am sunny."
    assert not model.requests


def test_the_terminal_chat_passes_commands_on(open_room, mood):
    host = open_room(plugins=[mood]).host
    lines = "/Mood calm\n//status\n/group\nAda: /mute\n/mute 5\n//why\n/help\n/moood\n"
    done = host.cli("chat", input=lines)
    said = [line.partition(": ")[2] for line in done.stdout.splitlines()][1::2]
    assert said == [
        "I am calm.",
        "All is well.",
        "Only an admin can use /mute here.",
        "I will stay quiet here for 5 minutes.",
        "I was muted here by User, for another 5 minutes.",
    ]
    assert "  //status " in done.stderr and "  /mood " in done.stderr
    assert "did you mean /mood?" in done.stderr and "No reply" not in done.stderr


def test_a_config_from_before_commands_is_told_how_to_get_them(start_host):
    host = start_host("[bot]\ncommand_prefix = !\n[host]\nplugins =\n")
    assert "add commands to [host] plugins" in host.cli("check-config").stdout
    assert "add commands to [host] plugins" in host.cli("chat", input="/unmute\n").stderr


def test_the_web_api_answers_a_command_while_the_model_hangs(start_host, model):
    web = Web(start_host, plugins=["commands"])
    gate = Gate()
    model.script(gate.hold())
    web.say("think hard", wait=0)
    model.wait_requests(1)
    answer = web.say("/why", wait=120)
    gate.open()
    assert answer["outcome"] == "command"
    assert [reply["text"] for reply in answer["replies"]] == ["I am still working on an answer."]
