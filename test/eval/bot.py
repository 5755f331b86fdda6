"""A host with the config that `init` writes, a scripted model and one conversation."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from harness import HOST, Host, environment
from mock_model import Answer, MockModel

STREAM = "eval:room"

Request = dict[str, Any]
Figures = dict[str, float]


def tokens(request: Request) -> float:
    """Its messages and tools as JSON, at four characters a token."""
    return len(json.dumps([request["messages"], request.get("tools")], ensure_ascii=False)) / 4


def shipped_config(folder: Path, name: str, url: str) -> str:
    path = folder / "shipped.ini"
    flags = ["--config", str(path), "--name", name, "--base-url", url, "--model", "actor"]
    subprocess.run(
        [HOST, "init", *flags], env=environment(folder, {}), check=True, capture_output=True
    )
    return path.read_text()


@contextlib.contextmanager
def running(name: str, respond: Callable[[Request], Answer], settings: str) -> Iterator[Host]:
    """A request's "model" is "actor" or "judge". `settings` are added to the shipped ones."""
    with tempfile.TemporaryDirectory() as temporary, MockModel() as model:
        model.respond = respond
        folder = Path(temporary)
        config = shipped_config(folder, name, model.url)
        config += f"\n[model.judge]\nbase_url = {model.url}\nmodel = judge\n"
        config += f"[plugin.preprocess_sub_agent]\ntask_name = judge\n{settings}\n"
        host = Host(folder / "host", config, ["--seed", "1"])
        try:
            host.start()
            with contextlib.closing(host.adapter("eval")):
                yield host
        finally:
            host.stop()


def post(host: Host, chat_type: str, **message: object) -> None:
    """Returns when the host has done all that it will for this message."""
    host.ask("post", stream_id=STREAM, chat_type=chat_type, message=message)
    host.settle(STREAM)
