"""Writes the reference pages and the SDKs' types from schema.toml.

python3 proto/generate.py            rewrites those that are out of date
python3 proto/generate.py --check    only names them, and fails if there are any
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import generate_docs
import generate_node
import generate_python
import generate_shapes
import schema

ROOT = Path(__file__).resolve().parent.parent

OUTPUTS: dict[str, Callable[[schema.Schema], list[str]]] = {
    "docs/events.md": generate_docs.events,
    "docs/methods.md": generate_docs.methods,
    "plugin-sdk/node/src/schema.js": generate_node.tables,
    "plugin-sdk/node/src/testing/shapes.json": generate_shapes.shapes,
    "plugin-sdk/node/types/schema.d.ts": generate_node.types,
    "plugin-sdk/python/ndfc/events.py": generate_python.events,
    "plugin-sdk/python/ndfc/methods.py": generate_python.methods,
    "plugin-sdk/python/ndfc/records.py": generate_python.records,
    "plugin-sdk/python/ndfc/testing/shapes.json": generate_shapes.shapes,
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Writes docs and types from schema.toml.")
    parser.add_argument("--check", action="store_true", help="change nothing")
    check = parser.parse_args().check
    model = schema.load()
    stale = False
    for name, write in OUTPUTS.items():
        path, text = ROOT / name, "\n".join(write(model)) + "\n"
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if check:
            print(f"{name} is out of date: run python3 proto/generate.py", file=sys.stderr)
            stale = True
        else:
            path.write_text(text, encoding="utf-8")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
