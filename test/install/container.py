"""Builds the Containerfile in bare Debian roots, and takes its image through docs/container.md with
a mock model and a mock OneBot client. No container engine is used.

    sudo build-venv/bin/python test/install/container.py

It needs debootstrap, iproute2 and docker-compose, which only reads compose.yaml.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from zoneinfo import ZoneInfo

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from bare_image import Image, build  # noqa: E402
from harness import PATIENCE, ROOT, wait_until  # noqa: E402
from mock_model import MockModel, prompt_text  # noqa: E402
from mock_onebot import MockOneBot, text_of  # noqa: E402

KEY = "sk-the-models-key"
TOKEN = "the-clients-token"
ONEBOT_PORT = 8080


def read_service():
    command = ["docker-compose", "--file", ROOT / "compose.yaml", "config", "--format", "json"]
    return json.loads(subprocess.check_output(command))["services"]["bot"]


def children_of(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


class Container:
    def __init__(self, image, service, pid):
        self.image = image
        self.service = service
        self.pid = pid

    def entering(self, *command):
        enter = ["nsenter", f"--target={self.pid}", "--mount", "--pid", "--root", "--wd"]
        return enter + self.image.as_user(command, self.service["environment"])

    def exec(self, *command):
        return subprocess.check_output(self.entering(*command), text=True, timeout=PATIENCE)


@contextmanager
def running(image, service):
    """Starts the image's command, and at the end stops it as an engine does."""
    command = image.settings["ENTRYPOINT"] + image.settings["CMD"]
    log = Path(image.root).with_suffix(".log")
    with log.open("w") as output:
        words = image.as_first_process(command, service["environment"])
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        wait_until(lambda: "ndfc-host ready" in log.read_text() or process.poll() is not None)
        assert process.poll() is None
        container = Container(image, service, int(children_of(process.pid)[0]))
        yield container
        os.kill(container.pid, signal.SIGTERM)
        assert process.wait(int(service["stop_grace_period"].removesuffix("s"))) == 0
    finally:
        process.kill()
        process.wait()
        print(log.read_text())
    assert not re.search(f"{KEY}|{TOKEN}|#link=", log.read_text())


def set_up(container, model):
    """Signs in by the link, and saves what the console's set-up would."""
    link = container.exec("ndfc-host", "console")
    address, secret = re.search(r"(http://\S+)/login#link=(\w+)", link).groups()
    (published,) = container.service["ports"]
    assert address == f"http://{published['host_ip']}:{published['published']}"
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    browser.addheaders = [("Origin", address)]
    browser.open(f"{address}/console/login", json.dumps({"link": secret}).encode()).close()
    changes = [
        {"section": "model.actor", "key": "base_url", "value": model.url},
        {"section": "model.actor", "key": "model", "value": "mock"},
        {"section": "model.actor", "key": "api_key_env", "secret": KEY},
        {"section": "plugin.onebot", "key": "token_env", "secret": TOKEN},
    ]
    wanted = json.dumps({"changes": changes, "plugins": {"onebot": True}}).encode()
    browser.open(f"{address}/console/ask/set_settings", wanted).close()


def converse(words):
    with closing(MockOneBot(ONEBOT_PORT, 10001, TOKEN)) as client:
        client.say(words)
        assert text_of(client.next()) == f"echo: {words}"


def check_first_start(container, model):
    assert container.exec("id", "-un") == "ndfc\n"
    assert "is ready" in container.exec(*container.image.settings["HEALTHCHECK"])
    set_up(container, model)
    converse("你好")
    told = re.search(r"It is now ([-\d]+ [:\d]+)", prompt_text(model.requests[0]))[1]
    zone = ZoneInfo(container.service["environment"]["TZ"])
    assert abs(datetime.fromisoformat(told).replace(tzinfo=zone).timestamp() - time.time()) < 600
    orphan = container.exec("sh", "-c", "sleep 1 >/dev/null & echo $!").strip()
    wait_until(lambda: orphan not in container.exec("ls", "/proc").split())
    container.exec("ndfc-host", "backup", "/data")


def try_image(image):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    service = read_service()
    (volume,) = (each["target"] for each in service["volumes"])
    with tempfile.TemporaryDirectory() as folder, MockModel(key=KEY) as model:
        first, second = (image.copy(Path(folder, name)) for name in ("first", "second"))
        assert not os.listdir(first.outside(volume))
        with running(first, service) as container:
            check_first_start(container, model)
        print("ok: the first start, on an empty volume")

        os.replace(first.outside(volume), second.outside(volume))
        with running(second, service) as container:
            converse("still there?")
            assert "echo: 你好" in container.exec("ndfc-host", "messages", "private")
        print("ok: a new container, on the same volume")


def main():
    if os.geteuid() != 0 or not all(map(shutil.which, ["debootstrap", "docker-compose", "ip"])):
        sys.exit("This needs root, debootstrap, iproute2 and docker-compose.")
    with tempfile.TemporaryDirectory() as folder:
        image = build(Path(folder), read_service()["build"]["args"])
        # The image listens on every address, so it is tried in a network that has only loopback.
        again = ["unshare", "--net", sys.executable, __file__, json.dumps(asdict(image))]
        sys.exit(subprocess.run(again, check=False).returncode)


if __name__ == "__main__":
    if sys.argv[1:]:
        try_image(Image(**json.loads(sys.argv[1])))
    else:
        main()
