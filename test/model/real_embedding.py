"""The host against a real llama-server that embeds. Started by ./run, which installs what it needs.

The model that answers is the mock.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from harness import Host, free_port
from llama import running
from peer import Refused

ENGLISH = "all-MiniLM-L6-v2"
MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2"

Start = Callable[..., Host]


@pytest.fixture
def start(start_host: Start, tmp_path: Path) -> Iterator[Start]:
    def start(name: str, more: str = "", **options: object) -> Host:
        port = free_port()
        address = f"http://127.0.0.1:{port}"
        weights = f"{os.environ['NDFC_EMBEDDING_MODELS']}/{name}.gguf"
        flags = f"--embeddings --host 127.0.0.1 --port {port} --offline --no-ui --threads 1"
        command = [os.environ["NDFC_LLAMA_SERVER"], "--model", weights, *flags.split()]
        servers.enter_context(running(command, address, tmp_path))
        task = f"[model.embedding]\nbase_url = {address}/v1\nmodel = {name}\n"
        return start_host(task + more, **options)

    with contextlib.ExitStack() as servers:
        yield start


def similarities(host: Host, *texts: str) -> list[float]:
    """Of the first text to each other one. The server's vectors have length 1."""
    first, *others = host.ask("embed", texts=texts)
    assert len(first) == 384
    found = [sum(a * b for a, b in zip(first, other, strict=True)) for other in others]
    print(f"\n{texts}: {[round(each, 3) for each in found]}")
    return found


def test_the_english_model_knows_what_is_alike(start: Start) -> None:
    host = start(ENGLISH)
    near, far = similarities(host, "The cat is asleep.", "A kitten naps.", "Rates rose in May.")
    assert near > 0.5 and far < 0.2
    with pytest.raises(Refused, match="too large to process"):
        host.ask("embed", texts=["short", "word " * 600])
    assert not host.status()["troubles"]


def test_the_multilingual_model_knows_it_across_languages(start: Start) -> None:
    host = start(MULTILINGUAL)
    near, far = similarities(host, "猫睡着了。", "The cat is asleep.", "五月利率上涨了。")
    assert near > 0.8 and far < 0.2
    check = host.cli("check-model", "embedding")
    print(check.stdout)
    assert check.returncode == 0 and "note" not in check.stdout
