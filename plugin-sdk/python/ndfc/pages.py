"""Reads a listing of the host's to its end, a page at a time."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from .control import Host

PAGE_SIZE = 500
Row = dict[str, Any]


async def by_cursor(
    host: Host, method: str, key: str, after: str | int, **params: Any
) -> AsyncIterator[Row]:
    """`key` names the cursor in a row, and `after` is the one that comes before every row."""
    while True:
        page = await host.ask(method, **params, after=after, limit=PAGE_SIZE)
        if not page or page[-1][key] == after:
            return
        after = page[-1][key]
        for row in page:
            yield row


async def conversations(host: Host) -> list[Row]:
    """A message moves its conversation to the front, perhaps from a page that is yet to be read.
    So the reading starts over for as long as some are missing and it finds more."""
    found: dict[str, Row] = {}
    while True:
        known, offset, total = len(found), 0, 1
        while offset < total:
            page = await host.conversations(limit=PAGE_SIZE, offset=offset)
            found |= {row["stream_id"]: row for row in page["items"]}
            offset, total = offset + PAGE_SIZE, page["total"]
        if len(found) >= total or len(found) == known:
            return list(found.values())
