"""`plugin new` and the documents for authors, used as a newcomer would: outside the checkout."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, HOST, ROOT
from sdk_stage import Stage, blocks, command_for, lend_msgpack


def environment(host, home):
    path = [host.parent, Path(sys.executable).parent, os.environ["PATH"]]
    kept = {key: value for key, value in os.environ.items() if key.endswith("SAN_OPTIONS")}
    # Python must still find msgpack where it was installed for the real user.
    user_base = os.environ.get("PYTHONUSERBASE", os.path.expanduser("~/.local"))
    own = {"HOME": str(home), "PATH": ":".join(map(str, path)), "PYTHONUSERBASE": user_base}
    return kept | own | {"LANG": "C.UTF-8"}


def shell(script, folder, host=HOST):
    process = subprocess.Popen(
        ["bash", "-c", script],
        cwd=folder,
        env=environment(host, folder.parent / "home"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    try:
        output = process.communicate(timeout=180)[0]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert "Sanitizer" not in output, output
    return process.returncode, output


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my plugins").mkdir()
    return tmp_path / "my plugins"


@pytest.fixture(params=["built", "installed"])
def host(request):
    return HOST if request.param == "built" else request.getfixturevalue("installed")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    root = tmp_path_factory.mktemp("installed") / "it's here"
    install = ["meson", "install", "--quiet", "--no-rebuild", "-C", BUILD, "--destdir", root]
    subprocess.run(install, check=True, timeout=120)
    return next(root.glob("**/bin/ndfc-host"))


@pytest.mark.parametrize("language", ["c", "python", "node"])
def test_a_new_plugin_runs_by_the_commands_printed(host, folder, language):
    status, output = shell(f"ndfc-host plugin new --lang {language} json", folder, host)
    assert status == 0, output
    prepare, *checks, chat = [line.strip() for line in output.splitlines() if line.startswith("  ")]
    assert len(checks) == (1 if language == "c" else 2)
    check = "\n".join(checks)
    if language == "node" and not os.environ.get("NDFC_LONG"):
        lend_msgpack(folder / "json")
        prepare = "ln -s ../ndfc json/node_modules/ndfc"
    elif language == "node":
        # With the user's whole environment, which says how the registry is reached.
        subprocess.run(shlex.split(prepare), cwd=folder, check=True, timeout=300)
        prepare = ""
    script = f"set -e\n{prepare}\n{check}\necho hello | {chat} --no-default-plugins"
    status, output = shell(script, folder, host)
    assert status == 0, output
    assert "json passes: 0 failures, 0 warnings" in output
    assert output.rstrip().endswith("-- json")


@pytest.mark.parametrize(
    ("language", "ways", "imports"),
    [
        ("python", ["link.py", "linked/plugin.py"], "cd linked && python3 -c 'import plugin'"),
        ("node", ["link.js", "linked/plugin.js", "'node linked/plugin'"], "node user.mjs"),
    ],
)
def test_a_new_plugin_runs_through_a_link_but_not_when_imported(folder, language, ways, imports):
    shell(f"ndfc-host plugin new --lang {language} mine", folder)
    (folder / "linked").symlink_to("mine")
    (folder / ways[0]).symlink_to(Path("mine/plugin").with_suffix(Path(ways[0]).suffix))
    if language == "node":
        lend_msgpack(folder / "mine")
        (folder / "mine/node_modules/ndfc").symlink_to("../ndfc")
        (folder / "user.mjs").write_text('import "./link.js";')
    for way in ways:
        assert "mine passes" in shell(f"ndfc-host plugin check {way}", folder)[1]
    assert shell(imports, folder) == (0, "")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("taken", 1, "File exists"),
        ("'two words'", 2, "letters, digits"),
        ("guard", 2, "bundled plugin"),
        ("--lang rust mine", 2, "python"),
        ("absent/mine", 1, "No such file"),
    ],
)
def test_what_cannot_be_made_leaves_nothing_behind(folder, words, status, cause):
    (folder / "taken").mkdir()
    result = shell(f"ndfc-host plugin new {words}", folder)
    assert result[0] == status and cause in result[1]
    assert [path.name for path in folder.rglob("*")] == ["taken"]


@pytest.mark.parametrize(("page", "outputs"), [("tutorial.md", 4), ("recipes.md", 6)])
def test_a_page_as_written(folder, page, outputs):
    (folder.parent / "home").mkdir()
    (folder.parent / "home/.gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.org\n")
    script, shown = [], []
    for before, language, text in blocks(page):
        if language == "sh":
            script.append(text)
        elif language == "python":
            path = re.fullmatch(r"Write this in `(.+)`:", before)[1]
            script.append(f"cat > {path} <<'END'\n{text}END\n")
        else:
            script.append("echo ---cut---\n")
            shown.append(text)
    status, output = shell("".join(script), folder)
    assert status == 0 and len(shown) == outputs, output
    for text, printed in zip(shown, output.split("---cut---")[:-1], strict=True):
        pieces = [re.escape(piece.strip()) for piece in re.split("[…\n]", text)]
        assert re.search(".*?".join(filter(None, pieces)), printed, re.S), printed


@pytest.mark.parametrize(("language", "suffix"), [("python", ".py"), ("js", ".js")])
def test_the_handlers_on_the_sdk_page(tmp_path, language, suffix):
    source = next(text for _, kind, text in blocks("sdks.md") if kind == language)
    assert len(source.splitlines()) < 15
    (tmp_path / f"sign{suffix}").write_text(source)
    with contextlib.closing(
        Stage(command_for(tmp_path / f"sign{suffix}", tmp_path), tmp_path)
    ) as stage:
        reply = stage.call("review_reply", {"text": "hi"}, subscription=0)
    assert reply["set"] == {"text": "hi -- the bot"}


def test_the_installed_pkg_config_file_builds_the_c_handler_on_the_sdk_page(installed, folder):
    source = next(text for _, kind, text in blocks("sdks.md") if kind == "c")
    (folder / "sign.c").write_text(source)
    shutil.copytree(
        installed.parents[1],
        folder.parent / "prefix",
        symlinks=True,
        ignore=shutil.ignore_patterns("*bin", "libexec", "share"),
    )
    found = next((folder.parent / "prefix").glob("**/ndfc.pc"))
    flags = f"$(pkg-config --define-variable=prefix=../prefix --cflags --libs {found})"
    status, output = shell(f"cc -fsanitize=address,undefined sign.c {flags}", folder)
    assert (status, output) == (0, "")


def test_the_transcript_is_what_a_plugin_really_answers(tmp_path):
    shout = ROOT / "test/support/shout_plugin.py"
    (transcript,) = [text for _, kind, text in blocks("protocol.md") if kind == "transcript"]
    with contextlib.closing(Stage([sys.executable, shout], tmp_path)) as stage:
        with stage.listeners["calls"].accept()[0] as link, link.makefile("rb") as incoming:
            link.settimeout(60)
            for side, digits in re.findall(r"^([<>]) (.*)", transcript, re.M):
                data = bytes.fromhex(digits)
                if side == ">":
                    link.sendall(data)
                else:
                    assert incoming.read(len(data)) == data
