"""Compare-and-set on the values of `save`."""

import math
import shlex
from collections.abc import Callable
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Host
from sdk_stage import command_for

TALLIES = {
    "c": BUILD / "test/unit/sdk/tally",
    "python": ROOT / "test/unit/sdk/tally.py",
    "node": ROOT / "test/unit/sdk/tally.js",
}


def notify(host: Host, groups: int) -> None:
    for number in range(groups):
        host.ask("notify", stream_id=f"test:{number}", chat_type="group", kind="poke")
    for number in range(groups):
        host.settle(f"test:{number}")


def test_a_stamp_tells_no_value_from_any_value(start_host: Callable[..., Host]) -> None:
    host = start_host()
    assert host.ask("load", key="k", stamped=True) == {"value": None, "stamp": ""}
    stamps = [""]
    value: object
    for value in (0, False, "", b"", [], {}):
        saved = host.ask("save", key="k", value=value, if_stamp=stamps[-1])
        assert saved["stored"]
        for stale in stamps:
            assert host.ask("save", key="k", value=9, if_stamp=stale) == saved | {"stored": False}
        stamps.append(saved["stamp"])
    host.restart()
    assert host.ask("load", key="k", stamped=True) == {"value": {}, "stamp": stamps[-1]}
    deleted = host.ask("save", key="k", if_stamp=stamps[-1])
    assert deleted == {"stored": True, "value": None, "stamp": ""}
    assert not host.ask("save", key="k", value=9, if_stamp=stamps[-1])["stored"]
    assert (host.ask("save", key="k", value=7), host.ask("load", key="k")) == ({}, 7)


def test_plugins_that_race_for_one_value_lose_nothing(
    start_host: Callable[..., Host], tmp_path: Path
) -> None:
    host = start_host(plugins=[shlex.join(command_for(one, tmp_path)) for one in TALLIES.values()])
    notify(host, 40)
    assert host.ask("load", key="tally") == {"count": 40 * len(TALLIES)}


@pytest.mark.parametrize("language", TALLIES)
def test_a_value_that_a_language_encodes_otherwise_can_be_replaced(
    start_host: Callable[..., Host], tmp_path: Path, language: str
) -> None:
    host = start_host(plugins=[shlex.join(command_for(TALLIES[language], tmp_path))])
    awkward = {"b": 2**62 + 1, "2": 1.0, "1": math.nan, "zero": -0.0, "__proto__": 0.1}
    host.ask("save", key="tally", value=awkward | {"count": 5})
    notify(host, 2)
    assert host.ask("load", key="tally")["count"] == 7
