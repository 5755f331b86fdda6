"""A real llama-server on loopback. ./run installs it and says where it is."""

import contextlib
import os
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from framing import REQ
from harness import Host, free_port
from peer import Peer

KEY = "sk-local-0123456789"
DEADLINE = 900  # in seconds, for anything that waits on the model


def settle(host: Host, stream: str) -> None:
    """Waits until the conversation is at rest, with more patience than Host.settle has."""
    with Peer(host.state_dir / "control.sock", REQ, DEADLINE) as control:
        control.ask("settle", stream_id=stream)


def is_ready(address: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"{address}/health", timeout=5):
            return True
    except OSError:
        return False


@contextlib.contextmanager
def running(command: list[str], address: str, folder: Path) -> Iterator[None]:
    """Runs llama-server or whisper-server, and waits until it is ready."""
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + DEADLINE
        while not is_ready(address):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield
    finally:
        server.kill()
        server.wait()


@contextlib.contextmanager
def serve(folder: Path, context_tokens: int) -> Iterator[str]:
    """Gives the server's address. It samples as it does by default, and has no fixed seed, since
    that would start every answer with the same random number."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    program, weights = os.environ["NDFC_LLAMA_SERVER"], os.environ["NDFC_GGUF"]
    flags = f"--host 127.0.0.1 --port {port} --api-key {KEY} --offline --no-ui --jinja"
    flags += f" --threads 1 --parallel 1 --ctx-size {context_tokens} --cache-ram 1024"
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stderr
    print(f"\nmodel: {os.path.basename(weights)}\nllama-server {version}")
    with running([program, "--model", weights, *flags.split()], address, folder):
        yield address
