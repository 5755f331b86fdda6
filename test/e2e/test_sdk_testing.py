"""Runs the tests of the SDKs' fake hosts, each as a plugin's author would run their own."""

import subprocess

import pytest
from harness import ROOT
from sdk_stage import command_for


@pytest.mark.parametrize("name", ["fake_host_test.py", "fake-host-test.js"])
def test_the_fake_host(tmp_path, name):
    *program, source = command_for(ROOT / "test/unit/sdk" / name, tmp_path)
    is_python = name.endswith(".py")
    runner = ["-m", "pytest", "-Werror", "-p", "no:cacheprovider"] if is_python else ["--test"]
    done = subprocess.run([*program, *runner, source], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
