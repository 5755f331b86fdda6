"""How each system is set up: to listen for OneBot on a port, and to ask the mock model."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("NDFC_BUILD", HERE.parents[1] / "build")).resolve()
PROGRAMS = BUILD / "test/bench"
PEERS = BUILD / "peers"


@dataclass(frozen=True)
class System:
    name: str
    prepare: Callable[[Path, int, str], list[str]]  # (folder, port, model URL) -> its command
    ready_text: str = ""  # in its log, where listening is not enough


def prepare_host(build: Path, folder: Path, port: int, model_url: str) -> list[str]:
    (folder / "ndfc.ini").write_text(
        f"[model.actor]\nbase_url = {model_url}\nmodel = mock\n"
        f"[plugin.onebot]\nlisten = 127.0.0.1:{port}\n"
        "[plugin.alive]\nsplit = true\ntyping_ms_per_char = 0\n"
    )
    flags = ["--config", "ndfc.ini", "--state-dir", "state", "--plugin", "onebot"]
    return [str(build / "host/ndfc-host"), *flags]


def prepare_koishi(folder: Path, port: int, model_url: str) -> list[str]:
    return ["node", str(PEERS / "koishi.cjs"), str(port), model_url]


def prepare_astrbot(folder: Path, port: int, model_url: str) -> list[str]:
    platform = {"id": "qq", "type": "aiocqhttp", "enable": True, "ws_reverse_token": ""}
    source = {"id": "mock", "type": "openai_chat_completion", "provider_type": "chat_completion"}
    config = {
        "config_version": 2,
        "disable_metrics": True,
        "log_level": "WARNING",
        "dashboard": {"enable": False},
        "platform": [platform | {"ws_reverse_host": "127.0.0.1", "ws_reverse_port": port}],
        "platform_settings": {"rate_limit": {"time": 1, "count": 10**6, "strategy": "stall"}},
        "provider_sources": [source | {"enable": True, "key": ["mock"], "api_base": model_url}],
        "provider": [{"id": "mock", "provider_source_id": "mock", "model": "mock", "enable": True}],
        "provider_settings": {"default_provider_id": "mock"},
    }
    (folder / ".astrbot").touch()
    (folder / "data").mkdir()
    (folder / "data/cmd_config.json").write_text(json.dumps(config))
    return ["env", "ASTRBOT_DISABLE_METRICS=1", str(PEERS / "astrbot/bin/astrbot"), "run"]


def host_from(name: str, build: Path) -> System:
    return System(name, partial(prepare_host, build), "ndfc-host ready")


HOST = host_from("ndfc-host", BUILD)
BASELINE = "baseline"  # the name of the build that --baseline gives
KOISHI = System("Koishi", prepare_koishi)
ASTRBOT = System("AstrBot", prepare_astrbot)
