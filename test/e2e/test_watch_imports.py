"""`--watch` follows the files that a Python or Node plugin imports."""

import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import Refused
from sdk_stage import command_for

PYTHON = """
from ndfc import Plugin
from first import word
import library
plugin = Plugin("words")

@plugin.on("review_reply")
def review(call):
    call.text = __import__("late").word if call.text == "late" else word

plugin.run()
"""
NODE = """
import { Plugin } from "ndfc";
import { word } from "./first.SUFFIX";
import "./node_modules/library.SUFFIX";
const plugin = new Plugin("words");
plugin.on("review_reply", async (call) => {
  call.text = call.text === "late" ? (await import("./late.SUFFIX")).word : word;
});
await plugin.run();
"""
# How a module defines `word`, and how it takes it from the module parts/second.
DIALECTS = {
    "py": ('word = "{}"', "from parts.second import word"),
    "mjs": ('export const word = "{}";', 'export { word } from "./parts/second.mjs";'),
    "cjs": ('exports.word = "{}";', 'exports.word = require("./parts/second.cjs").word;'),
}


@dataclass
class Project:
    folder: Path
    suffix: str

    def save(self, name, text):
        """As an editor does, by renaming a new file over the old."""
        path = self.folder / f"{name}.{self.suffix}"
        path.parent.mkdir(exist_ok=True)
        path.with_suffix(".tmp").write_text(text)
        path.with_suffix(".tmp").rename(path)

    def define(self, name, word):
        self.save(name, DIALECTS[self.suffix][0].format(word))


@pytest.mark.parametrize("suffix", DIALECTS)
def test_a_change_to_an_imported_file_reloads(start_host, tmp_path, suffix):
    folder = tmp_path / "my plugin"
    folder.mkdir()
    source = folder / ("words.py" if suffix == "py" else "words.js")
    python = PYTHON.replace(
        "import library", f"import sys; sys.path += ['{folder}/site-packages']; import library"
    )
    source.write_text(python if suffix == "py" else NODE.replace("SUFFIX", suffix))
    command = command_for(source, folder)
    project = Project(Path(command[-1]).parent, suffix)
    library = "site-packages/library" if suffix == "py" else "node_modules/library"
    for name in ("first", "late", library):
        project.define(name, "one")
    host = start_host(plugins=[shlex.join(command)], args=["--watch"])
    adapter = host.adapter()

    def said(starts, text="soon"):
        host.wait_log("plugin words is ready", starts)
        host.ask("send", stream_id="test:1", text=text)
        return adapter.next()["text"]

    project.define("first", "two")
    assert said(2) == "two"

    # The plugin cannot name a new module that is missing, or is broken.
    project.save("first", DIALECTS[suffix][1])
    host.wait_log("the old process serves on")
    project.save("parts/second", "not a program (")
    host.wait_log("the old process serves on", 2)
    assert said(2) == "two"
    project.define("parts/second", "three")
    assert said(3) == "three"
    project.define("parts/second", "four")
    assert said(4) == "four"

    assert said(4, "late") == "one"
    project.define("late", "five")
    assert said(5, "late") == "five"

    # The config's watch waits as long as a plugin's, so it is the last of these three to act.
    project.define(library, "six")
    project.define("unused", "six")
    host.config_file.write_text(host.config_file.read_text())
    host.wait_log("the config was read again")
    assert host.log.count("its file has changed") == 6


def test_too_many_files_are_refused(start_host):
    host = start_host()
    host.attach({"name": "many", "protocol": 1}, lambda *_: {"decision": "pass"})
    with pytest.raises(Refused, match="at most 1000 files"):
        host.ask("watch_files", name="many", files=["/a"] * 1001)
