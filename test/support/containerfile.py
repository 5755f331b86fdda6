"""Reads the Containerfile and its ignore file, as far as they use their formats."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def lines_of(name):
    lines = (ROOT / name).read_text().replace("\\\n", "").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def instructions():
    """Each as its keyword and the rest."""
    return [tuple(line.split(" ", 1)) for line in lines_of("Containerfile")]


def is_ignored(path):
    """Whether the ignore file keeps this path, relative to the checkout, from the build."""
    parts = Path(path).parts
    for pattern in lines_of(".dockerignore"):
        anywhere, name = re.fullmatch(r"(\*\*/)?([^/!]+)", pattern).groups()
        if any(fnmatchcase(part, name) for part in (parts if anywhere else parts[:1])):
            return True
    return False
