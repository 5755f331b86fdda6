"""The SDKs install from this repository's git URL, with their types. No registry is asked."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from harness import ROOT
from sdk_stage import SDK

TOOLS = ROOT / "test/node_modules"
TYPED = """
import { Plugin } from "ndfc";
import { FakeHost } from "ndfc/testing";

const plugin = new Plugin("typed");
plugin.command("echo", (call) => call.args);
// @ts-expect-error A command has no such field.
plugin.command("wrong", (call) => call.argz);
const host = await FakeHost.start(plugin);
const reply: string | null | undefined = (await host.command("echo", "it works")).reply;
console.log(reply);
"""


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """Of a repository with this checkout's files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    run(folder, "git", "init")
    git = ["git", f"--git-dir={folder}/.git", f"--work-tree={ROOT}"]
    run(ROOT, *git, "add", "--all")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(ROOT, *git, *author, "commit", "--no-gpg-sign", "--no-verify", "--message=All")
    return f"git+{folder.as_uri()}"


def test_the_package_at_the_top_is_the_node_sdk():
    top = json.loads((ROOT / "package.json").read_text().replace("plugin-sdk/node/", ""))
    own = json.loads((SDK / "node/package.json").read_text())
    for key in ("name", "version", "license", "exports", "types", "engines", "dependencies"):
        assert top[key] == own[key], key


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_npm_installs_the_node_sdk(url, tmp_path):
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copytree(TOOLS / "@msgpack/msgpack", tmp_path / "msgpack")
    (tmp_path / "msgpack/package.json").write_text(
        json.dumps(json.loads((tmp_path / "msgpack/package.json").read_text()) | {"scripts": {}})
    )
    alone = ["--offline", "--no-audit", "--cache", tmp_path / "cache"]
    run(tmp_path, "npm", "install", *alone, "--install-links", "./msgpack", url)
    installed = set(os.listdir(tmp_path / "node_modules/ndfc"))
    assert installed == {"LICENSE", "README.md", "README.zh.md", "package.json", "plugin-sdk"}

    (tmp_path / "typed.ts").write_text(TYPED)
    strictly = ["--strict", "--module", "nodenext", "--target", "es2022"]
    run(tmp_path, TOOLS / ".bin/tsc", *strictly, "typed.ts")
    assert run(tmp_path, "node", "typed.js") == "it works\n"


def test_pip_installs_the_python_sdk(url, tmp_path):
    alone = ["--no-index", "--no-build-isolation", "--no-deps", "--no-cache-dir", "--target", "."]
    source = f"{url}#subdirectory=plugin-sdk/python"
    run(tmp_path, sys.executable, "-m", "pip", "install", *alone, source)
    assert (tmp_path / "ndfc/py.typed").exists()
    code = "import ndfc.testing; print(ndfc.__file__)"
    assert run(tmp_path, sys.executable, "-c", code) == f"{tmp_path}/ndfc/__init__.py\n"
