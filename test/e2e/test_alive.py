"""alive, in a real host."""

import sys

import pytest
from harness import ROOT, Refused, wait_until
from mock_model import call, content_text, error, say, tool_names
from rules_stage import Stage

ALWAYS = "[plugin.preprocess_probability_bypass]\nalways_in = private, group, comment\n"
SIGNER = {"name": "signer", "subscribe": [{"event": "review_reply", "weight": -100}]}
PYTHON_SDK = ROOT / "plugin-sdk/python"
PACER = """
plugin = Plugin("pacer")

@plugin.tool
def hold_for_followup() -> str:
    "Pauses."
    return "paused"
"""


def sign(event, params):
    if event == "review_reply":
        return {"decision": "success", "set": {"text": params["text"] + "再见。"}}
    return None


def python_plugin(folder, body):
    head = f"import sys\nsys.path.insert(0, {str(PYTHON_SDK)!r})\nfrom ndfc import Plugin\n"
    (folder / "extra.py").write_text(f"{head}{body}\nplugin.run()\n")
    return f"{sys.executable} -B {folder / 'extra.py'}"


def test_a_very_short_message_is_left_for_the_next_turn(start_host, model):
    stage = Stage(start_host, model, "[plugin.alive]\nsilentChance = 1\n")
    silence = stage.say("private", "嗯")
    assert (silence["outcome"], silence["decided_by"]) == ("refused", "alive")
    assert not model.requests
    stage.say("private", "今天天气真不错")
    assert stage.prompt.count("嗯") == 1

    for words in ["你还好吗", "我好难受", "今天天气真不错"]:
        assert stage.say(f"private-{words}", words)["outcome"] == "replied"
    assert stage.say("private-six", "今天天气不错")["outcome"] == "refused"


def test_the_state_follows_events_and_survives_a_restart(start_host, model):
    config = "[plugin.alive]\nrecovery_minutes = 0\nsplit = true\ntyping_ms_per_char = 0\n"
    model.respond = lambda body: say("One. Two.")
    stage = Stage(start_host, model, config)
    for words, mood in [("你好", 0.52), ("笨蛋", 0.39), ("你真可怜", 0.16), ("thanks", 0.23)]:
        stage.say("private", words)
        assert stage.state("private")["mood"] == pytest.approx(mood)
    assert len(stage.sent) == 8
    assert stage.state("private")["energy"] == pytest.approx(0.8 - 4 * 0.03)

    stage.say("private", "stupid", sender="mia", from_bot=True)
    stage.say("private", "stupid", extra={"injected": True})
    stage.host.ask("resume", stream_id="test:private", text="stupid")
    stage.settle("private")
    stage.restart()
    stage.say("private", "hello")
    assert stage.state("private")["mood"] == pytest.approx(0.25)
    assert stage.state("private", "ada")["intimacy"] == pytest.approx(0.25)
    assert stage.prompt.count("You feel") == stage.prompt.count("You feel a little down") == 1


def test_a_retry_and_a_draft_survive_a_restart_and_count_once(start_host, model):
    config = "[reply]\nauto_publish = false\nretry_delays = 1\nmax_retries = 10\n"
    stage = Stage(start_host, model, config + "[plugin.alive]\nrecovery_minutes = 0\n")
    assert stage.say("comment", "first")["outcome"] == "drafted"
    model.respond = lambda body: error(400, "not now")
    assert stage.say("private", "second")["outcome"] == "retry"
    stage.host.stop()
    model.respond = None
    stage.restart()

    wait_until(lambda: len(stage.host.ask("replies", state="draft")) == 2)
    stage.host.ask("approve", ids=[each["id"] for each in stage.host.ask("replies", state="draft")])
    assert {stage.adapter.next()["text"] for _ in range(2)} == {"echo: first", "echo: second"}
    for stream in ("comment", "private"):
        state = stage.state(stream)
        assert (state["mood"], state["energy"]) == pytest.approx((0.52, 0.77))


def test_impressions_belong_to_one_person_in_one_conversation(start_host, model):
    stage = Stage(start_host, model, "[bot]\nlanguage = zh\n" + ALWAYS)
    for words in ["我讨厌香菜", "我叫什么？", "我不喜欢猫"]:
        stage.say("private", words)
    assert stage.state("private", "ada")["impressions"] == [{"kind": "dislikes", "text": "香菜"}]
    assert '你记得"Ada"讨厌"香菜"。' in stage.prompt

    stage.say("group", "我喜欢爬山")
    assert "香菜" not in stage.prompt
    assert '喜欢"爬山"' in stage.prompt
    stage.say("group", "大家好", sender="bo")
    assert "你记得" not in stage.prompt

    assert "香菜" in stage.host.cli("state", "ada").stdout
    assert stage.host.cli("forget", "ada").returncode == 0
    stage.say("private", "在吗")
    assert "你记得" not in stage.prompt


def test_eight_impressions_are_kept_and_five_shown(start_host, model):
    stage = Stage(start_host, model)
    stage.say("private", ". ".join(f"I like tea{number}" for number in range(10)))
    kept = stage.state("private", "ada")["impressions"]
    assert [each["text"] for each in kept] == [f"tea{number}" for number in range(2, 10)]
    assert [n for n in range(10) if f'likes "tea{n}"' in stage.prompt] == [5, 6, 7, 8, 9]


def test_members_are_treated_by_intimacy_and_the_prefix_is_stable(start_host, model):
    stage = Stage(start_host, model, ALWAYS)
    for number in range(10):
        stage.say("group", f"message {number}")
    assert 'You have talked with "Ada" a fair bit' in stage.prompt
    stage.say("group", "hello", sender="bo")
    assert 'You hardly know "Bo"' in stage.prompt
    assert '"Ada"' not in stage.prompt
    before, after = (body["messages"] for body in model.requests[-2:])
    assert after[: len(before) - 2] == before[:-2]


def test_a_reply_is_split_after_every_edit_but_never_a_comment(start_host, model):
    reply = "她问“走吗？”我点头。见 https://example.org/~kim/a?b=1 价格 3.50 元。"
    model.respond = lambda body: say(reply)
    config = "[plugin.alive]\nsplit = true\ntyping_max_ms = 1\n"
    stage = Stage(start_host, model, config)
    stage.host.attach(SIGNER, sign)
    stage.say("comment", "你好")
    assert stage.adapter.next()["text"] == reply + "再见。"
    stage.post("private", "你好")
    assert [stage.adapter.next()["text"] for _ in range(3)] == [
        "她问“走吗？”我点头。",
        "见 https://example.org/~kim/a?b=1 价格 3.50 元。",
        "再见。",
    ]


def test_the_pace_tool_pauses_as_often_as_it_is_called(start_host, model):
    stage = Stage(start_host, model, "[plugin.alive]\nselfPaceTool = true\n")
    short = call("hold_for_followup", seconds=0)
    model.script(say("a") + short + say("b") + short + call("hold_for_followup"), say("c"))
    stage.say("private", "hello")
    assert stage.sent == ["a", "b", "c"]
    results = [content_text(m) for m in model.requests[-1]["messages"] if m["role"] == "tool"]
    pauses = [result.split()[3] for result in results if "paused" in result]
    assert pauses == ["0.2", "0.2", "0.6"]
    assert "call hold_for_followup" in stage.prompt


def test_the_hint_names_the_pace_tool_only_while_it_exists(start_host, model, tmp_path):
    stage = Stage(start_host, model)
    stage.say("private", "one")
    assert "Write as people do" in stage.prompt
    assert "hold_for_followup" not in stage.prompt + str(tool_names(model.requests[-1]))
    stage.host.ask("add_plugin", spec=python_plugin(tmp_path, PACER))
    stage.say("private", "two")
    assert "call hold_for_followup" in stage.prompt
    stage.host.ask("remove_plugin", name="pacer")
    stage.say("private", "three")
    assert "hold_for_followup" not in stage.prompt


@pytest.mark.parametrize("own_tool", [True, False])
def test_the_hint_names_no_tool_to_a_model_without_tools(start_host, model, tmp_path, own_tool):
    config = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\ntools = false\n"
    config += f"[plugin.alive]\nself_pace_tool = {own_tool}\n"
    plugins = [] if own_tool else [python_plugin(tmp_path, PACER)]
    stage = Stage(start_host, model, config, plugins=plugins)
    stage.say("private", "one")
    assert "Write as people do" in stage.prompt
    assert "hold_for_followup" not in stage.prompt and "send_text" not in stage.prompt


def test_two_pace_tools_are_an_error(start_host, model, tmp_path):
    stage = Stage(start_host, model, "[plugin.alive]\nself_pace_tool = true\n")
    with pytest.raises(Refused, match="two tools are named hold_for_followup"):
        stage.host.ask("add_plugin", spec=python_plugin(tmp_path, PACER))


def test_an_operator_edits_the_word_lists(start_host, model):
    stage = Stage(start_host, model, "[plugin.alive]\nrecovery_minutes = 0\n")
    folder = stage.host.config_file.parent / "prompts" / "en"
    folder.mkdir(parents=True)
    (folder / "alive.ini").write_text("insult = bucket of bolts\nsays_likes = i'm ~ into *\n")
    stage.restart()
    stage.say("private", "I'm really into jazz, you Bucket of Bolts")
    assert stage.state("private")["mood"] == pytest.approx(0.37)
    assert 'likes "jazz"' in stage.prompt
