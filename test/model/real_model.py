"""The host against a real llama-server. Started by ./run, which installs what it needs."""

import os
import socket
import subprocess
import time
import urllib.request

import pytest
from harness import Refused

KEY = "sk-local-0123456789"
DEADLINE = 900
# With the notes last, as they are by default, a model this small recites them.
PHRASES = 'user = """\n{extra}\n\n{history}\n\n{unreads}\n\n{resume}"""\n'
PNG = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+k"
    "cQAAAABJRU5ErkJggg=="
)


def is_ready(address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"{address}/health", timeout=5):
            return True
    except OSError:
        return False


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    program, weights = os.environ["NDFC_LLAMA_SERVER"], os.environ["NDFC_GGUF"]
    flags = f"--host 127.0.0.1 --port {port} --api-key {KEY} --offline --no-ui --jinja"
    flags += " --threads 1 --parallel 1 --ctx-size 2048 --seed 1"
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stderr
    print(f"\nmodel: {os.path.basename(weights)}\nllama-server {version}")
    log = tmp_path_factory.mktemp("llama") / "server.log"
    with log.open("w") as output:
        command = [program, "--model", weights, *flags.split()]
        server = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not is_ready(address):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield address
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def start(start_host, llama):
    def start(key=KEY, path="/v1", tools="true", **options):
        config = f"""
[model.actor]
base_url = {llama}{path}
model = granite
api_key_env = LLAMA_KEY
temperature = 0
max_tokens = 48
tools = {tools}
timeout_seconds = {DEADLINE}
max_in_flight = 1
"""
        return start_host(config, env={"LLAMA_KEY": key}, **options)

    return start


def test_a_conversation_of_several_turns(start):
    host = start(defaults=True)
    phrases = host.config_file.parent / "prompts/en/host.ini"
    phrases.parent.mkdir(parents=True)
    phrases.write_text(PHRASES)
    host.restart()
    lines = [
        "What is the capital of France?",
        "And what is the capital of Italy?",
        "What is the largest planet?",
        "Thank you, 谢谢! How are you today?",
    ]
    chat = host.cli("chat", input="\n".join(lines) + "\n", timeout=DEADLINE)
    print(f"\n{chat.stdout}")
    assert chat.returncode == 0, chat.stderr
    assert [trace["outcome"] for trace in host.ask("traces")] == ["replied"] * len(lines)
    assert "Paris" in chat.stdout and "Rome" in chat.stdout
    assert "(#m" not in chat.stdout.splitlines()[1]
    [actor] = host.status()["models"]
    print(actor)
    assert actor["failures"] == 0
    assert actor["cached_tokens"] > 0


def test_a_prompt_that_overflows_is_trimmed(start):
    host = start(tools="false")
    adapter = host.adapter()
    for number in range(3):
        host.post("test:1", f"Note {number}: " + "1 2 3 4 5 6 7 8 9 " * 38)
        assert adapter.next(DEADLINE)["text"]
    [actor] = host.status()["models"]
    assert "exceeds the available context size" in actor["last_error"]
    assert {record["retry_count"] for record in host.ask("records")} == {0}


def test_an_image_does_not_break_a_text_only_model(start):
    host = start()
    parts = [{"type": "text", "text": "Hi"}, {"type": "image_url", "image_url": {"url": PNG}}]
    assert host.ask("complete", messages=[{"role": "user", "content": parts}])["text"]
    host.wait_log("refuses images")


def test_a_wrong_key_is_explained(start):
    with pytest.raises(Refused, match="401.*api_key_env"):
        start(key="sk-wrong-0123456789").ask("complete", prompt="Hi")


def test_a_wrong_url_is_explained(start):
    with pytest.raises(Refused, match="404.*/v1"):
        start(path="/api/v2").ask("complete", prompt="Hi")
