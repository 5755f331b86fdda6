"""init, check-config and what is installed with the host, none of which needs a running one."""

import json
import re
import socket
import subprocess

import pytest
from harness import BUILD, HOST, ROOT, SANITIZER_REPORT, environment

SHIPPED = (ROOT / "conf/ndfc.ini").read_text()
BUNDLED = sorted(path.name for path in BUILD.glob("plugins/*/*") if path.name == path.parent.name)


@pytest.fixture
def run(tmp_path):
    """Runs a command as a user who has no config yet."""

    def run(*words, code=0, input=""):
        done = subprocess.run(
            [str(word) for word in words],
            env=environment(tmp_path, {}),
            cwd=tmp_path,
            input=input,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert not SANITIZER_REPORT.search(done.stderr)
        return done

    return run


@pytest.fixture
def check(run, tmp_path):
    def check(text, code=0):
        (tmp_path / "t.ini").write_text(text)
        return json.loads(
            run(HOST, "check-config", "--config", "t.ini", "--json", code=code).stdout
        )

    return check


def test_init_writes_a_private_copy_that_is_then_read(run, tmp_path):
    run(HOST, "init", "--name", 'A "#1" ; b', "--base-url", "http://127.0.0.1:1/v1", "--model", "m")
    file = tmp_path / "config/ndfc-host/ndfc.ini"
    assert file.stat().st_mode & 0o777 == 0o600
    assert [line for line in file.read_text().splitlines() if line not in SHIPPED] == [
        r'name = "A \"#1\" ; b"',
        'base_url = "http://127.0.0.1:1/v1"',
        'model = "m"',
    ]
    said = run(HOST, "check-config").stdout
    plugins = len(SHIPPED.partition("\nplugins = ")[2].partition("\n")[0].split(","))
    assert said == f"{file} is valid, with {plugins} plugins and 0 warnings.\nModel: m\n"


def test_init_replaces_nothing_and_writes_nothing_wrong(run, tmp_path):
    (tmp_path / "mine.ini").write_text("mine")
    assert "exists already" in run(HOST, "init", "--config", "mine.ini", code=1).stderr
    assert (tmp_path / "mine.ini").read_text() == "mine"
    refused = run(HOST, "init", "--config", "new.ini", "--base-url", "localhost", code=2)
    assert "must start with http://" in refused.stderr
    assert not (tmp_path / "new.ini").exists()


def test_a_neo_mofox_file_suits_the_plugins_too(check):
    found = check((ROOT / "test/unit/config/neo_mofox.toml").read_text())
    assert (found["valid"], found["warnings"]) == (True, [])
    assert found["plugins"] == ["guard", "wakeword", "alive", "bypass", "subagent"]


def test_every_plugin_s_mistakes_are_listed_at_once(check, tmp_path):
    found = check(
        "[plugin.alive]\nsilentChance = 0,2\n[plugin.guard]\nmax_round = 3\n[plugin.bypass]\n"
        "[plugin.irc]\nnick = a\n[process.gone]\ncommand = no-such-program\n",
        code=2,
    )
    file = tmp_path / "t.ini"
    assert not found["valid"]
    gone, chance = found["errors"]
    assert "no-such-program" in gone
    assert chance.startswith(f"{file}:2: [plugin.alive] silent_chance must be a number from 0 to 1")
    key, section, idle = found["warnings"]
    assert key == f"{file}:4: the unknown key max_round is ignored; the nearest is max_rounds"
    assert section.endswith("the nearest is plugin.preprocess_probability_bypass")
    assert "nothing starts irc" in idle


def test_what_an_adapter_would_refuse_is_an_error_but_an_unset_token_is_not(check):
    plugins = "[host]\nplugins = onebot, web, irc\n"
    wrong = "[plugin.onebot]\nlisten = banana\n[plugin.web]\nlisten = banana\n"
    onebot, web, irc = check(plugins + wrong, code=2)["errors"]
    assert "listen = banana is not an address" in onebot
    assert "listen = banana is not an address" in web
    assert "server" in irc
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        found = check(
            f"{plugins}[plugin.onebot]\nlisten = {port}\ntoken_env = UNSET\n"
            f"[plugin.web]\nlisten = {port}\n[plugin.irc]\nserver = 127.0.0.1\nport = {port}\n"
        )
    [warning] = found["warnings"]
    assert "UNSET that token_env names is not set" in warning


def test_a_file_that_cannot_be_read_is_a_wrong_config(run, tmp_path):
    assert "No such file" in run(HOST, "check-config", "none.ini", code=2).stderr
    (tmp_path / "wide.ini").write_text(SHIPPED, encoding="utf-16")
    assert "save the file as UTF-8" in run(HOST, "check-config", "wide.ini", code=2).stderr


def test_every_key_that_the_shipped_file_shows_is_one_that_a_plugin_takes(check):
    text = re.sub(r"^#(?=[a-z[])", "", SHIPPED, flags=re.MULTILINE)
    found = check(re.sub(r"(?m)^plugins = .*", "plugins = " + ", ".join(BUNDLED), text), code=2)
    assert [each.partition(":")[0] for each in found["errors"]] == [
        "the plugin halo",
        "the plugin irc",
        "the plugin satori",
    ]
    assert found["plugins"] == BUNDLED
    assert [line for line in found["warnings"] if "environment variable" not in line] == []


def test_every_key_that_a_plugin_takes_is_shown_in_the_shipped_file(check):
    sections = re.findall(r"(?ms)^(\[plugin\.\w+\])$(.*?)(?=^\[|\Z)", SHIPPED)
    # A key that is near to none is answered with all that are known.
    strangers = "".join(f"{heading}\nqqqq = 1\n" for heading, _ in sections)
    warnings = check(f"[host]\nplugins = {', '.join(BUNDLED)}\n{strangers}", code=2)["warnings"]
    assert len(warnings) == len(BUNDLED) + 1  # and [plugin.theme_guide]
    for warning in warnings:
        line, known = re.search(r":(\d+): .* known are (.*)", warning).groups()
        heading, body = sections[(int(line) - 4) // 2]
        assert set(known.split(", ")) <= set(re.findall(r"(?m)^#?(\w+) =", body)), heading


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("che", ["check-config", "check-model"]),
        ("plug", ["plugin"]),
        ("drafts app", ["approve"]),
        ("init --l", ["--language"]),
        ("init --language ", ["en", "zh"]),
        ("init --config ", []),
    ],
)
def test_bash_completion(run, line, offered):
    script = (
        'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
        '_ndfc_host "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"'
    )
    completion = ROOT / "conf/packaging/completion.bash"
    said = run("bash", "-c", script, "bash", completion, HOST, *line.split(" "))
    assert said.stdout.split() == offered


def test_an_installed_tree_works_wherever_it_is_put(run, tmp_path):
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path / "to")
    prefix = next((tmp_path / "to").rglob("bin/ndfc-host")).parents[1]
    for pattern in [
        "include/ndfc.h",
        "lib*/**/libndfc.so.1",
        "lib*/**/pkgconfig/ndfc.pc",
        "share/bash-completion/completions/ndfc-host",
        "share/zsh/site-functions/_ndfc-host",
        "share/systemd/user/ndfc-host.service",
        "share/ndfc-host/prompts/zh/host.ini",
    ]:
        assert list(prefix.glob(pattern)), pattern
    assert sorted(path.name for path in (prefix / "libexec/ndfc-host").iterdir()) == BUNDLED
    page = (prefix / "share/man/man1/ndfc-host.1").read_text()
    assert ".SS check\\-config [FILE]" in page and ".B \\-\\-plugin SPEC" in page

    host = prefix / "bin/ndfc-host"
    assert f"{prefix}/share/ndfc-host/ndfc.ini is valid" in run(host, "check-config").stdout
    assert 'I read: "hello there"' in run(host, "chat", input="hello there\n").stdout
