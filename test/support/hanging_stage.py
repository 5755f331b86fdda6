"""Runs hanging_plugin.py, and reads what it saw."""

import json
import sys

from harness import ROOT, SDK_ENV

COMMAND = f'"{sys.executable}" -B "{ROOT}/test/support/hanging_plugin.py"'
CONFIG = f"""
[host]
keep_days = 0
[reply]
expire_minutes = 0
retry_delays = 600
[process.hanging]
command = {COMMAND}
required = true
timeout_ms = 600000
"""


class Journal:
    def __init__(self, folder):
        self._file = folder / "journal"
        self.env = {"JOURNAL": str(self._file), **SDK_ENV}

    def of(self, kind):
        """The texts of that kind for each stream, in order."""
        texts = {}
        for each, stream, text in map(json.loads, self._file.read_text().splitlines()):
            if each == kind:
                texts.setdefault(stream, []).append(text)
        return texts
