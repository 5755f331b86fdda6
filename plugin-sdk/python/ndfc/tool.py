"""A Python function as a tool: its signature is the JSON Schema, its docstring the description."""

from __future__ import annotations

import inspect
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args, get_origin

from .attachment import separate
from .call import Call
from .events import CallTool

JSON_TYPES: dict[Any, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}


def _schema(hint: Any) -> dict[str, Any]:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        prose = " ".join(mark for mark in inner if isinstance(mark, str))
        return _schema(inner[0]) | ({"description": prose} if prose else {})
    if origin is Literal:
        return _schema(type(inner[0])) | {"enum": list(inner)}
    if origin in (typing.Union, types.UnionType):
        choices = [_schema(choice) for choice in inner if choice is not types.NoneType]
        return choices[0] if len(choices) == 1 else {"anyOf": choices}
    if list in (origin, hint):
        return {"type": "array", "items": _schema(inner[0]) if inner else {}}
    name = JSON_TYPES.get(origin or hint)
    return {"type": name} if name else {}


def _mismatch(value: Any, schema: dict[str, Any]) -> str | None:
    wanted, given = schema.get("type"), JSON_TYPES.get(type(value))
    if isinstance(wanted, str) and given != wanted and (given, wanted) != ("integer", "number"):
        return f"must be of type {wanted}"
    if "enum" in schema and value not in schema["enum"]:
        return f"must be one of {schema['enum']}"
    return None


class Tool:
    def __init__(self, function: Callable[..., Any], declaration: dict[str, Any]) -> None:
        self.function = function
        self._signature = inspect.signature(function)
        hints = typing.get_type_hints(function, include_extras=True)
        self._call_names = [name for name, hint in hints.items() if hint in (CallTool, Call)]
        named = {
            name: parameter
            for name, parameter in self._signature.parameters.items()
            if name not in self._call_names
            and parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        }
        self.declaration: dict[str, Any] = {
            "name": function.__name__,
            "description": inspect.getdoc(function) or "",
            "parameters": {
                "type": "object",
                "properties": {name: _schema(hints.get(name)) for name in named},
                "required": [name for name, each in named.items() if each.default is each.empty],
            },
        } | declaration

    def _bind(self, call: CallTool) -> inspect.BoundArguments:
        schema = self.declaration["parameters"]
        arguments = dict(call.args or {})
        for name, value in list(arguments.items()):
            if value is None and name not in schema.get("required", ()):
                del arguments[name]
            elif problem := _mismatch(value, schema.get("properties", {}).get(name, {})):
                raise TypeError(f"{name} {problem}")
        return self._signature.bind(**arguments | dict.fromkeys(self._call_names, call))

    async def __call__(self, call: CallTool) -> None:
        try:
            bound = self._bind(call)
        except TypeError as error:
            # The model's mistake, not the plugin's: it reads this and can try again.
            call.result = f"Wrong arguments: {error}"
            return
        result = self.function(*bound.args, **bound.kwargs)
        call.result, attachments = separate(await result if inspect.isawaitable(result) else result)
        if attachments:
            call.attachments = [*(call.attachments or ()), *attachments]
