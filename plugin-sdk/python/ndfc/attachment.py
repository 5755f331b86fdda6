"""Pictures, sounds and files for the bot to send, from bytes or from a file's path."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, cast

from .records import OutgoingAttachment, OutgoingKind

Source = bytes | bytearray | memoryview | str | os.PathLike[str]


class _Attachment(dict[str, Any]):
    """Its type tells an attachment from the other things that a tool returns."""


def _make(kind: OutgoingKind, source: Source, name: str | None) -> OutgoingAttachment:
    if isinstance(source, str | os.PathLike):
        return _make(kind, Path(source).read_bytes(), name or Path(source).name)
    return cast(OutgoingAttachment, _Attachment(kind=kind, name=name, data=bytes(source)))


def image(source: Source, name: str | None = None) -> OutgoingAttachment:
    return _make("image", source, name)


def audio(source: Source, name: str | None = None) -> OutgoingAttachment:
    return _make("audio", source, name)


def file(source: Source, name: str | None = None) -> OutgoingAttachment:
    return _make("file", source, name)


def separate(returned: Any) -> tuple[Any, list[OutgoingAttachment]]:
    """What a tool returned, as its result and its attachments."""
    items = returned if isinstance(returned, list | tuple) else [returned]
    attachments: list[Any] = [item for item in items if isinstance(item, _Attachment)]
    if not attachments:
        return returned, []
    rest = [item for item in items if not isinstance(item, _Attachment)]
    return (rest[0] if len(rest) == 1 else rest or None), attachments
