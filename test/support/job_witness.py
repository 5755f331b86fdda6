"""The crash test's jobs, and their audit. Run as a program, it is the plugin that handles them.
Each job sets the next link of its chain from inside its own handler."""

import sys
from typing import Any

STREAM = "test:jobs"
LINKS = 4
CONFIG = f"""
[process.jobs]
command = "{sys.executable}" -B "{__file__}"
"""


def link(key: str, number: int) -> dict[str, Any]:
    return {"name": "jobs", "key": key, "stream_id": STREAM, "at": number, "data": number}


def start_chain(host: Any, number: int) -> str:
    key = f"chain {number}"
    host.ask("schedule", **link(key, 1))
    return key


def audit(host: Any, chains: list[str]) -> None:
    """Each link has replied once, and has counted once in the plugin's state."""
    from harness import wait_until
    from traffic import every_page

    wait_until(lambda: not host.ask("jobs"))
    host.settle(STREAM)
    said = [reply["text"] for reply in every_page(host, "replies", stream_id=STREAM)]
    assert sorted(said) == sorted(f"{key}.{n + 1}" for key in chains for n in range(LINKS))
    assert [each["state"] for each in host.ask("state", plugin="jobs")] == [len(said)]


def serve() -> None:
    from ndfc import Plugin, events

    plugin = Plugin("jobs", state_version=1)

    @plugin.on_timer
    async def ring(call: events.OnTimer) -> str:
        if call.data < LINKS:
            await plugin.host.schedule(**link(call.key, call.data + 1))
        call.state = (call.state or 0) + 1
        return f"{call.key}.{call.data}"

    plugin.run()


if __name__ == "__main__":
    serve()
