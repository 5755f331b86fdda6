"""What the Containerfile and compose.yaml rely on. test/install/container.py builds the image."""

import json
import re
import subprocess

from containerfile import instructions, is_ignored
from harness import HOST, PATIENCE, ROOT, environment, free_port

LAST = dict(instructions())
COMPOSE = (ROOT / "compose.yaml").read_text()
PAGE = (ROOT / "docs/container.md").read_text()
HEALTH_CHECK = LAST["HEALTHCHECK"].partition(" CMD ")[2]


def test_the_build_sees_its_sources_and_no_secret():
    copies = [rest.split() for keyword, rest in instructions() if keyword == "COPY"]
    for source in (words[0] for words in copies if not words[0].startswith("--from")):
        assert (ROOT / source).exists() and not is_ignored(source)
    folders = re.findall(r"subdir\('(.*)'\)", (ROOT / "meson.build").read_text())
    assert not any(map(is_ignored, ["dev", "docs", "LICENSE", *folders]))
    assert all(map(is_ignored, [".env", ".git/config", "build-package/old.deb"]))
    (packages,) = (words[1] for words in copies if words[0].startswith("--from"))
    assert f"make-deb {packages.split('/')[-2]}\n" in (ROOT / "dev").read_text()


def test_the_entry_point_writes_a_config_that_fits_the_ports_and_the_health_check(
    tmp_path, start_host
):
    env = environment(tmp_path, {"HOME": str(tmp_path), "XDG_CONFIG_HOME": ""})
    env["PATH"] = f"{HOST.parent}:{env['PATH']}"
    entry_point = ROOT / "conf/packaging" / json.loads(LAST["ENTRYPOINT"])[-1]

    def run(*command):
        return subprocess.run(
            [entry_point, *command], env=env, capture_output=True, text=True, timeout=PATIENCE
        )

    health_check = json.loads(HEALTH_CHECK)
    assert f'test: ["CMD", {HEALTH_CHECK[1:]}' in COMPOSE
    first = run(*health_check)
    assert first.returncode == 1 and "ndfc-host console" in first.stderr

    file = tmp_path / re.search(r"exec bot nano (\S+)", PAGE)[1]
    listening = r"^\[plugin\.(\w+)\]\n(?:#.*\n)*listen = 0\.0\.0\.0:(\d+)$"
    ports = dict(re.findall(listening, file.read_text(), re.MULTILINE))
    assert sorted(ports.values()) == sorted(LAST["EXPOSE"].split())
    assert f'- "127.0.0.1:{ports["web"]}:{ports["web"]}"' in COMPOSE
    assert "\n  bot:\n" in COMPOSE and f"ws://bot:{ports['onebot']}/ws" in PAGE
    assert f"- bot:{LAST['VOLUME']}\n" in COMPOSE and f"HOME={LAST['VOLUME']} " in LAST["ENV"]

    # The test's own host keeps to loopback, and takes the page's example too.
    config = re.sub(r"0\.0\.0\.0:\d+", lambda _: f"127.0.0.1:{free_port()}", file.read_text())
    config += re.search("```ini\n(.*?)```", PAGE, re.DOTALL)[1]
    file.write_text(config)
    host = start_host(config, defaults=True, state_dir=tmp_path / "state/ndfc-host")
    assert host.plugin("web")["state"] == "ready" and not host.plugin("onebot")
    later = run(*health_check)
    assert (later.returncode, later.stderr) == (0, "")
    assert file.read_text() == config
