"""A function that answers a command or a timer: what it returns is the reply."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from .attachment import separate
from .events import CallCommand, OnTimer


class Replier:
    def __init__(self, function: Callable[..., Any], declaration: dict[str, Any]) -> None:
        self.function = function
        self.declaration = declaration
        self._takes_call = bool(inspect.signature(function).parameters)

    async def __call__(self, call: CallCommand | OnTimer) -> None:
        returned = self.function(call) if self._takes_call else self.function()
        text, attachments = separate(await returned if inspect.isawaitable(returned) else returned)
        if text is not None:
            call.reply = text
        if attachments:
            call.attachments = [*(call.attachments or ()), *attachments]
