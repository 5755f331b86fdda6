"""The fixtures of the end-to-end tests, which run the binaries of $NDFC_BUILD (or build/)."""

import contextlib
import itertools
import re
import sys
from pathlib import Path

import pytest

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
pytest.register_assert_rewrite("console_stage", "harness", "mixed_traffic", "peer", "traffic")

from console_stage import browser, visit  # noqa: E402, F401
from harness import Host  # noqa: E402
from mock_model import MockModel  # noqa: E402


@pytest.fixture
def model():
    with MockModel() as mock:
        yield mock


@pytest.fixture
def start_host(tmp_path, model):
    """Starts a host and waits until it is ready, unless `wait` is false. Its model is the mock,
    unless the config has a [model.actor]. Its working folder is `host.folder`."""
    numbers = itertools.count(1)

    def start(
        config="", plugins=(), defaults=False, seed=1, env=None, args=(), state_dir=None, wait=True
    ):
        if not re.search(r"^\s*\[model\.actor\]", config, re.MULTILINE):
            config += f"\n[model.actor]\nbase_url = {model.url}\nmodel = mock\n"
        flags = [word for spec in plugins for word in ("--plugin", spec)]
        flags += [] if defaults else ["--no-default-plugins"]
        flags += [] if seed is None else ["--seed", seed]
        host = Host(tmp_path / f"host-{next(numbers)}", config, [*flags, *args], env, state_dir)
        host.start(wait=False)
        hosts.callback(host.close)
        if wait:
            host.wait_log("ndfc-host ready\n")
        return host

    with contextlib.ExitStack() as hosts:
        yield start
