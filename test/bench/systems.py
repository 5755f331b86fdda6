"""How each system is set up: to listen for OneBot on a port, and to ask the mock model."""

import json
import os
from collections.abc import Callable
from configparser import ConfigParser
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


def prepare_host(build: Path, shipped: bool, folder: Path, port: int, model_url: str) -> list[str]:
    config = ConfigParser(interpolation=None)
    if shipped:
        checkout = HERE.parents[1] if build == BUILD else build.parent
        config.read_string((checkout / "conf/ndfc.ini").read_text())
        # The first release's config rolls dice, which would have some of the chatter answered.
        dice = {"base_bypass_probability": 0, "unread_message_bonus": 0}
        config.read_dict({"plugin.preprocess_probability_bypass": dice})
    config.read_dict({"model.actor": {"base_url": model_url, "model": "mock"}})
    config.read_dict({"plugin.onebot": {"listen": f"127.0.0.1:{port}"}})
    config.read_dict({"plugin.alive": {"split": "true", "typing_ms_per_char": 0}})
    with (folder / "ndfc.ini").open("w") as file:
        config.write(file)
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


def host_from(name: str, build: Path, shipped: bool = False) -> System:
    """With the five default plugins, or with the config that the build's checkout ships."""
    return System(name, partial(prepare_host, build, shipped), "ndfc-host ready")


HOST = host_from("ndfc-host", BUILD)
BASELINE = "baseline"  # the name of the build that --baseline gives
KOISHI = System("Koishi", prepare_koishi)
ASTRBOT = System("AstrBot", prepare_astrbot)
