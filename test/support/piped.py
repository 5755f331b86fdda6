"""A process that a test talks to line by line."""

import subprocess
import threading
from contextlib import contextmanager

from harness import PATIENCE


@contextmanager
def piped(words):
    """It is killed if it takes too long, so that no read waits for ever."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(words, text=True, bufsize=1, **streams)
    watchdog = threading.Timer(PATIENCE, process.kill)
    watchdog.start()
    try:
        with process:
            yield process
    finally:
        watchdog.cancel()
