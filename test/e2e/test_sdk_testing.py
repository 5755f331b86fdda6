"""Runs the tests of the SDKs' fake hosts, each as a plugin's author would run their own."""

import contextlib
import json
import subprocess

import pytest
from harness import ROOT, wait_until
from peer import Attached
from sdk_stage import command_for

REFUSALS = ROOT / "test/unit/sdk/refusals.json"


@pytest.mark.parametrize("name", ["fake_host_test.py", "fake-host-test.js"])
def test_the_fake_host(tmp_path, monkeypatch, name):
    monkeypatch.setenv("REFUSALS", str(REFUSALS))
    *program, source = command_for(ROOT / "test/unit/sdk" / name, tmp_path)
    is_python = name.endswith(".py")
    runner = ["-m", "pytest", "-Werror", "-p", "no:cacheprovider"] if is_python else ["--test"]
    done = subprocess.run([*program, *runner, source], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_real_host_refuses_the_same(start_host):
    cases = json.loads(REFUSALS.read_text())
    host = start_host()
    with host.control() as peer:
        for job, cause in cases["jobs"]:
            params = {"name": "mine", "key": "k"} | job
            answer = peer.exchange({"method": "schedule", "params": params})
            assert cause in answer["error"] if cause else "ok" in answer
        for params, cause in cases["documents"]:
            answer = peer.exchange({"method": "save_document", "params": params})
            assert cause in answer["error"] if cause else "ok" in answer
    for alias, cause in cases["aliases"]:
        commands = [{"name": "roll", "aliases": [alias]}, {"name": "top"}]
        refused_before = host.log.count(cause)
        with contextlib.closing(Attached({"name": "mine", "commands": commands}, print)) as plugin:
            plugin.connect(host.ask("attach")["socket"])
            if cause:
                host.wait_log(cause, refused_before + 1)
            else:
                wait_until(lambda word=alias: word in str(host.ask("commands")))
