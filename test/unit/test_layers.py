"""Dependencies point one way: no file reaches, by any chain of includes, a header above it."""

import re
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEARCHED = [ROOT / folder for folder in ("", "host", "proto/include", "plugin-sdk/c/include")]
INCLUDE = re.compile(r'^#include [<"]([^>"]+)', re.MULTILINE)
WORLD = ("nng/", "curl/", "uv.h")

# The headers that each folder must not reach: a library's by its name, ours by their paths.
FORBIDDEN = {
    "proto": ("host/", "plugin-sdk/", "plugins/"),
    "proto/include": (*WORLD, "msgpack"),
    "plugin-sdk": ("host/", "plugins/", "proto/net/"),
    "plugin-sdk/c/include": (*WORLD, "msgpack"),
    "plugins": ("host/", "plugin-sdk/c/src/", "nng/", "msgpack", "proto/wire", "proto/codec"),
    "host": ("plugin-sdk/", "plugins/"),
    "host/hook": (*WORLD, "host/chat/", "host/plugin/", "host/llm/", "host/store/"),
    "host/chat": (*WORLD, "host/plugin/", "host/daemon/", "host/cli/"),
    "host/card": (*WORLD, "host/chat/", "host/plugin/", "host/daemon/", "host/cli/"),
    "host/plugin": ("host/chat/", "host/daemon/", "host/cli/"),
    "host/base": ("host/chat/", "host/config/", "host/daemon/", "host/hook/", "host/plugin/"),
}

# The folders of the chat core, from the bottom up. None may reach one that stands after it.
CHAT_ORDER = (
    "conversation",
    "outbox",
    "timers",
    "command",
    "inbox",
    "prompt",
    "tools",
    "turn",
    "erasure",
    "meaning",
    "methods",
)
for place, name in enumerate(CHAT_ORDER):
    above = [f"host/chat/{higher}/" for higher in CHAT_ORDER[place + 1 :]]
    FORBIDDEN[f"host/chat/{name}"] = (*above, "host/chat/chat.h") if above else ()
FORBIDDEN["host/search"] = (*WORLD, "host/chat/", "host/config/", "host/store/")
FORBIDDEN["host/store"] = ("host/chat/", "host/hook/", "host/plugin/", "host/llm/")


@cache
def includes(file):
    """Ours as paths, and those of libraries as they are written."""
    found = []
    for name in INCLUDE.findall(file.read_text()):
        places = ((folder / name).resolve() for folder in (file.parent, *SEARCHED))
        found.append(next(filter(Path.is_file, places), name))
    return found


def reached(file, seen):
    for header in includes(file):
        if header not in seen:
            seen.add(header)
            if isinstance(header, Path):
                reached(header, seen)
    return seen


def shown(header):
    return str(header.relative_to(ROOT)) if isinstance(header, Path) else header


def breaches(folder, forbidden):
    files = sorted((ROOT / folder).rglob("*.[ch]"))
    assert files, f"{folder} has no C files"
    for file in files:
        for header in sorted(map(shown, reached(file, set()))):
            if header.startswith(forbidden):
                yield f"{shown(file)} reaches {header}"


def strays():
    """What lies in the chat core without a place in its order."""
    for entry in sorted((ROOT / "host/chat").iterdir()):
        if entry.name not in (*CHAT_ORDER, "chat.c", "chat.h", "meson.build"):
            yield f"{shown(entry)} belongs in one of the folders of CHAT_ORDER"


if __name__ == "__main__":
    found = [breach for rule in FORBIDDEN.items() for breach in breaches(*rule)]
    found += strays()
    sys.exit("\n".join(found) or None)
