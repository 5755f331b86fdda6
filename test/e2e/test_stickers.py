"""The stickers plugin, with a folder on disk and a mock model."""

import json
import os

import pytest
from harness import wait_until
from mock_model import call, content_text, say, text, tool_names
from sample_files import picture

STREAM = "test:1"


def sticker(meaning):
    return call("send_sticker", meaning=meaning)


class Stage:
    def __init__(self, start_host, model, folder, own="", config=""):
        self.model = model
        self.folder = folder
        self.host = start_host(
            f"{config}\n[plugin.stickers]\nfolder = {folder}\n{own}\n", plugins=["stickers"]
        )
        self.adapter = self.host.adapter(accepts=["image"])

    def turn(self, *answers, stream=STREAM):
        """Gives what the turn delivered: each text, and the name of each picture."""
        before = len(self.adapter.delivered)
        self.model.script(*answers)
        self.host.post(stream, "hello")
        self.host.settle(stream)
        return [
            shown
            for each in self.adapter.delivered[before:]
            for shown in (each["text"], *(file["name"] for file in each.get("attachments") or []))
            if shown
        ]

    @property
    def declaration(self):
        tools = [each["function"] for each in self.model.requests[-1]["tools"]]
        return next(tool["description"] for tool in tools if tool["name"] == "send_sticker")

    @property
    def last_result(self):
        return content_text(self.model.requests[-1]["messages"][-1])


@pytest.fixture
def stage(start_host, model, tmp_path):
    def make(names, own="", config=""):
        for number, name in enumerate(names, 1):
            path = tmp_path / "pictures" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(names[name] if type(names) is dict else picture(number))
        return Stage(start_host, model, tmp_path / "pictures", own, config)

    return make


def test_the_model_sends_a_picture_by_its_meaning(stage):
    tags = "\ufeffimg_01.JPG: good night\r\n".encode()
    files = {
        "happy cat.png": picture(1),
        "开心_大笑.GIF": b"GIF89a..",
        "IMG_01.jpg": b"\xff\xd8\xff.",
    }
    bot = stage(files | {"Tags.TXT": tags, "sad/1.png": picture(2)}, "limit = 0")
    assert bot.turn(say("Hi!") + sticker("Happy")) == ["Hi!", "happy cat.png"]
    assert bot.adapter.delivered[-1]["attachments"][0]["data"] == picture(1)
    meanings = bot.declaration.rpartition(": ")[2].split(", ")
    assert sorted(meanings) == ["good night", "happy cat", "sad", "大笑", "开心"]
    assert bot.turn(sticker("很开心")) == ["开心_大笑.GIF"]
    assert bot.turn(sticker("good night!")) == ["IMG_01.jpg"]
    assert bot.turn(sticker("sad")) == ["1.png"]
    assert len(bot.model.requests) == 4
    assert "stickers  attached [image 1.png]" in bot.host.cli("why").stdout
    assert bot.host.ask("traces", stream_id=STREAM)[0]["outcome"] == "replied"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=repr)
def test_tags_may_have_any_line_ends(stage, end):
    tags = end.join(["# mine", "1.png: yes", "", "2.png: no", "no colon"]).encode()
    bot = stage({"1.png": picture(1), "2.png": picture(2), "tags.txt": tags})
    assert bot.turn(sticker("yes") + sticker("no")) == ["1.png", "2.png"]
    bot.host.wait_log("tags.txt:5 is left out")


def test_a_sticker_that_is_not_sent_leaves_nobody_unanswered(stage, tmp_path):
    bot = stage(["hi.png", "gone.png"], "limit = 1\nrescan_seconds = 0")
    (bot.folder / "gone.png").unlink()
    (tmp_path / "private.png").write_bytes(picture())
    for meaning, result in [
        ("furious", "no sticker has that meaning"),
        ("../private.png", "no sticker has that meaning"),
        ("gone", "cannot be read"),
    ]:
        assert bot.turn(sticker(meaning), say("In words.")) == ["In words."]
        assert result in bot.last_result
    assert bot.turn(text("Hi!") + sticker("hi")) == ["Hi!", "hi.png"]
    assert bot.turn(sticker("hi"), say("In words.")) == ["In words."]
    assert "enough stickers" in bot.last_result
    assert bot.host.plugin("stickers")["failures"] == 0


def test_equals_take_turns(stage):
    bot = stage(["hi 1.png", "hi 2.png"], "limit = 0")
    sent = [bot.turn(sticker("hi"))[0] for _ in range(4)]
    assert sent[0] != sent[1] and sent[:2] == sent[2:]


def test_the_rate_is_kept_for_each_conversation_and_over_a_restart(stage):
    bot = stage(["hi.png", "bye.png", "wave.png"])
    calls = sticker("hi") + sticker("hi") + sticker("bye") + sticker("wave")
    assert bot.turn(calls + call("stop_conversation", minutes=0)) == ["hi.png", "bye.png"]
    tools = bot.model.requests[0]["tools"]
    bot.host.restart()
    bot.adapter = bot.host.adapter(accepts=["image"])
    assert bot.turn(sticker("wave") + say("Hello.") + call("stop_conversation", minutes=0)) == [
        "Hello."
    ]
    assert bot.model.requests[-1]["tools"] == tools
    assert "enough stickers" in bot.host.cli("why").stdout
    assert bot.turn(sticker("wave"), stream="test:2") == ["wave.png"]

    replayed = json.loads(
        bot.host.cli(
            "replay", STREAM, "--json", "--no-default-plugins", "--plugin", "stickers"
        ).stdout
    )
    assert replayed["differences"] == []


def test_a_folder_that_is_missing_then_empty_then_filled(stage, tmp_path):
    bot = stage([], "rescan_seconds = 0.02")

    def wait_for(health, words):
        wait_until(lambda: words in bot.host.plugin("stickers")["detail"])
        assert bot.host.plugin("stickers")["health"] == health
        bot.turn()

    wait_for("down", f"cannot read the folder {bot.folder}: No such file")
    assert "send_sticker" not in tool_names(bot.model.requests[-1])
    bot.folder.mkdir()
    wait_for("down", "holds no usable picture")
    (bot.folder / "new.png").write_bytes(picture())
    wait_for("ok", "1 sticker in")
    assert bot.declaration.endswith(": new")
    (bot.folder / "new.png").unlink()
    wait_for("down", "holds no usable picture")
    assert "send_sticker" not in tool_names(bot.model.requests[-1])


def test_what_is_left_out_is_named_in_the_log(stage, tmp_path):
    (tmp_path / "pictures").mkdir()
    os.mkfifo(tmp_path / "pictures/pipe.png")
    (tmp_path / "pictures/loop").symlink_to(".")
    (tmp_path / "pictures/broken.png").symlink_to("nowhere")
    files = {"fine.png": picture(), "notes.png": b"words", "huge.png": picture() + bytes(2048)}
    files |= {"0001.png": picture(), ".DS_Store": b"x", "tags.txt": b"gone.png: a\nno colon"}
    bot = stage(files, "max_kb = 1")
    for problem in (
        "notes.png is left out: it is no PNG",
        "huge.png is left out: it is too large",
        "0001.png is left out: its name holds no word",
        "pipe.png is left out: it is no regular file",
        "broken.png is left out: No such file",
        "tags.txt:2 is left out",
        "tags.txt names gone.png",
    ):
        bot.host.wait_log(problem)
    assert "DS_Store" not in bot.host.log
    wait_until(lambda: bot.host.plugin("stickers")["detail"].startswith("1 sticker in"))


def test_a_sticker_is_reviewed_and_the_tool_speaks_chinese(stage):
    bot = stage(["开心.png"], config="[bot]\nlanguage = zh\n[reply]\nauto_publish = false")
    assert bot.turn(sticker("开心")) == []
    assert bot.declaration.endswith("可选的含义：开心")
    [draft] = bot.host.ask("replies", state="draft")
    assert draft["attachments"][0]["name"] == "开心.png"
