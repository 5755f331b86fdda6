"""A persona's prompt file, and `persona import`."""

import base64
import json
import os
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from harness import ROOT, Host
from mock_model import MockModel

Start = Callable[..., Host]
CONFIG = "# Mine.\n[bot]\nname = Bob  # short\n"


def card(version: int = 2, **fields: object) -> bytes:
    data = {"name": "Mira Vale", "description": "{{char}} mends clocks for {{user}}."} | fields
    whole = {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": data}
    return json.dumps(whole if version > 1 else data, ensure_ascii=False).encode()


def png(**texts: bytes) -> bytes:
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(b"\0\0"),
        *(b"tEXt" + keyword.encode() + b"\0" + text for keyword, text in texts.items()),
        b"IEND",
    ]
    framed = (struct.pack(f">I{len(one)}sI", len(one) - 4, one, zlib.crc32(one)) for one in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def run_import(host: Host, content: bytes, *flags: str) -> CompletedProcess[str]:
    (host.folder / "card").write_bytes(content)
    done: CompletedProcess[str] = host.cli("persona", "import", "card", *flags)
    return done


def system_prompt(host: Host, model: MockModel, text: str = "hello") -> Any:
    host.post("test:1", text)
    host.settle("test:1")
    return model.requests[-1]["messages"][0]["content"]


def test_a_prompt_file_is_read_as_saved_and_again_on_reload(
    start_host: Start, model: MockModel
) -> None:
    host = start_host(CONFIG, defaults=True)
    file = host.folder / "my prompt.txt"
    file.write_bytes('\ufeff# 你好 {name} {conduct} %s\r\n[host] \\n """\r\n'.encode())
    config = host.config_file.read_text() + "[persona.default]\nprompt_file = my prompt.txt\n"
    assert host.reconfigure(config)
    host.adapter()
    assert 'Bob. # 你好 {name} {conduct} %s\n[host] \\n """\n\n' in system_prompt(host, model)
    assert "no difference" in host.cli("replay", "test:1", cwd="/").stdout

    file.write_text("Be brief.")
    assert "Be brief." in host.cli("replay", "test:1").stdout
    assert host.reconfigure(config)
    assert "Bob. Be brief." in system_prompt(host, model)
    file.unlink()
    assert not host.reconfigure(config)
    assert "Bob. Be brief." in system_prompt(host, model)
    assert "my prompt.txt: No such file" in host.cli("replay", "test:1").stderr


def test_a_watching_host_follows_the_prompt_file(
    start_host: Start, model: MockModel, tmp_path: Path
) -> None:
    file = tmp_path / "prompt.txt"
    file.write_text("Be loud.")
    host = start_host(f"[persona.default]\nprompt_file = {file}\n", args=["--watch"])
    host.adapter()
    file.write_text("Be quiet.")
    host.wait_log("the config was read again")
    assert "Be quiet." in system_prompt(host, model)


def test_check_config_names_what_is_wrong_with_a_prompt_file(start_host: Start) -> None:
    host = start_host()
    os.mkfifo(host.folder / "pipe")
    files = {"gbk": "\n你好".encode("gbk"), "huge": b"a" * (2**20 + 1), "long": b"a" * 40000}
    for name, content in (files | {"blank": b"\r\n"}).items():
        (host.folder / name).write_bytes(content)
    for value, code, cause in [
        ("gone", 2, "gone: No such file"),
        ("gbk", 2, "gbk:2: this is not UTF-8"),
        ("huge", 2, "over the limit of 1 MiB"),
        ("pipe", 2, "pipe is not a file"),
        ("long\nprompt = hi", 2, "there is a prompt as well"),
        ("long", 0, "about 10000 tokens, more than half of [context] max_tokens (16000)"),
        ("blank", 0, "blank is empty"),
    ]:
        host.config_file.write_text(f"[persona.a]\nprompt_file = {value}\n[host]\nplugins =\n")
        done = host.cli("check-config")
        assert done.returncode == code, value
        assert "ndfc.ini:2: [persona.a] " in done.stdout + done.stderr
        assert cause in done.stdout + done.stderr


def test_an_imported_card_answers_at_once(start_host: Start, model: MockModel) -> None:
    host = start_host(CONFIG, plugins=["wakeword"])
    before = host.config_file.read_text()
    book = {"entries": [{"content": "Tea is dear.", "keys": ["tea"]}]}
    newer = card(3, character_book=book, scenario="{{time}}", creator_notes="Enjoy\x1b[2J")
    older = card(2, name="Older")
    picture = png(chara=base64.b64encode(older), ccv3=base64.b64encode(newer))
    done = run_import(host, picture, "--wake-word", "Mira")
    assert (done.returncode, done.stderr) == (0, "")
    for said in ("1 lorebook entry", "{{time}}", "persona = mira-vale", "Enjoy\\u001b", "running"):
        assert said in done.stdout
    assert host.config_file.read_text() == (
        f'{before}\n[persona.mira-vale]\nname = "Mira Vale"\n'
        'prompt_file = "personas/mira-vale.txt"\nwake_word = "Mira"\n'
    )
    host.wait_log("wakeword is ready", 2)
    host.adapter()
    prompt = system_prompt(host, model, "Mira, hello")
    assert prompt.startswith("You are Mira Vale. Mira Vale mends clocks for the user.")
    assert "whoever you are answering" in prompt
    assert "Enjoy" not in prompt


def test_every_form_of_card_and_any_name_is_taken(start_host: Start) -> None:
    host = start_host("[bot]\nlanguage = zh\n")
    host.stop()
    unpadded = base64.urlsafe_b64encode(card(name="??? >>> b!")).rstrip(b"=")
    for content, persona in [
        (card(1, name="小回（读者）"), "小回-读者"),
        (png(Chara=unpadded), "b"),
        (card(3, name='../x"]\n[host] # c'), "x-host-c"),
        (card(name="🙂"), "character"),
    ]:
        report = json.loads(run_import(host, content, "--json").stdout)
        assert (report["id"], report["applied"]) == (persona, False)
        prompt = (host.folder / f"personas/{persona}.txt").read_text()
        assert prompt.startswith(f"{report['name']} mends clocks for 用户.")
    sections = {each["name"]: each["options"] for each in host.start().ask("settings")["sections"]}
    assert '../x"] [host] # c' in [each["value"] for each in sections["persona.x-host-c"]]


def test_nothing_is_replaced_unasked(start_host: Start) -> None:
    host = start_host("[persona.Mira-Vale]\n# Keep.\nprompt = Mine.\nwake_word = hey\n")
    before = host.config_file.read_text()
    own = host.folder / "personas/own.txt"
    own.parent.mkdir()
    own.write_text("Mine too.")
    for flags, cause in [
        ((), "there is a [persona.mira-vale] already"),
        (("--name", "Default"), "there is a [persona.default] already"),
        (("--name", "own"), "own.txt exists already"),
        (("--name", "../up"), 'try "up"'),
        (("--config", str(ROOT / "conf/ndfc.ini")), "ndfc-host init"),
    ]:
        done = run_import(host, card(), *flags)
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert (host.config_file.read_text(), own.read_text()) == (before, "Mine too.")
    assert [*own.parent.iterdir()] == [own]

    assert run_import(host, card(), "--force").returncode == 0
    after = host.config_file.read_text()
    assert ("# Keep.\nwake_word = hey" in after, "Mine." in after) == (True, False)
    done = run_import(host, card(description="word " * 20000), "--force")
    assert "more than [context] max_tokens (16000)" in done.stderr
    assert host.config_file.read_text() == after


BAD_FILES = {
    "is empty": lambda: b"",
    "cut short or damaged: not JSON": lambda: card()[:-9],
    "picture is cut short": lambda: png(chara=base64.b64encode(card()))[:-20],
    "holds no character card": lambda: png(Comment=b"hi"),
    "not base64": lambda: png(chara=card()),
    "JSON in UTF-8": lambda: card().decode().encode("utf-16"),
    "this is image/jpeg": lambda: b"\xff\xd8\xff\xe0" + bytes(20),
    "import its card.json": lambda: b"PK\3\4" + bytes(20),
    "looks like a lorebook": lambda: b'{"name": "a", "description": "b", "entries": {}}',
    "not a character card": lambda: b"null",
    "has no name": lambda: card(name=""),
    "JSON is over 16 MiB": lambda: card(description="a" * 2**24),
    "over 32 MiB": lambda: bytes(2**25 + 1),
}


def test_a_file_that_is_no_whole_card_gets_the_cause(start_host: Start) -> None:
    host = start_host()
    before = host.config_file.read_text()
    for cause, make in BAD_FILES.items():
        done = run_import(host, make())
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert host.config_file.read_text() == before
    assert not (host.folder / "personas").exists()
