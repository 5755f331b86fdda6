"""Checks values against the protocol's schema, and fills in those that a test leaves out."""

from __future__ import annotations

import difflib
import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

SHAPES = json.loads(Path(__file__).with_name("shapes.json").read_text(encoding="utf-8"))
TYPES: dict[str, tuple[type, ...]] = {
    "bool": (bool,),
    "int": (int,),
    "float": (float, int),
    "text": (str,),
    "bytes": (bytes,),
    "map": (dict,),
    "list": (list,),
}

Fields = dict[str, str]  # each field's type and marks, spelt as in the schema
Values = dict[str, Any]


class PluginError(AssertionError):
    """The plugin failed a call, or it or the test broke a rule of the protocol."""


def check_name(name: str, known: Iterable[str], problem: str) -> None:
    if name not in known:
        near = difflib.get_close_matches(name, list(known), 1)
        raise PluginError(f"{problem} {name}" + (f"; did you mean {near[0]}?" if near else ""))


def check_value(value: Any, spelling: str, where: str) -> None:
    kind = spelling.rstrip("!?")
    if kind == "any" or (value is None and "?" in spelling):
        return
    if kind.startswith("["):
        check_value(value, "list", where)
        for index, item in enumerate(value):
            check_value(item, kind[1:-1], f"{where}[{index}]")
    elif kind in SHAPES["enums"]:
        if value not in SHAPES["enums"][kind]:
            raise PluginError(f"{where} must be one of {', '.join(SHAPES['enums'][kind])}")
    elif kind in SHAPES["records"]:
        check_value(value, "map", where)
        check_fields(value, SHAPES["records"][kind], where)
    elif type(value) not in TYPES[kind] or (kind == "float" and not math.isfinite(value)):
        raise PluginError(f"{where} must be {kind}, not {value!r}")


def check_fields(values: Values, fields: Fields, where: str) -> None:
    for name, value in values.items():
        check_name(name, fields, f"{where} has no field")
        check_value(value, fields[name], f"{where}.{name}")
    for name, spelling in fields.items():
        if "?" not in spelling and name not in values:
            raise PluginError(f"{where}.{name} is missing")


def check_changes(changes: Values, event: str) -> None:
    fields = event_fields(event)
    for name, value in changes.items():
        check_name(name, fields, f"{event} has no field")
        if "!" not in fields[name]:
            raise PluginError(f"{name} is read-only in {event}")
        check_value(value, fields[name], f"{event}.{name}")


def check_settings(settings: Mapping[str, Any], options: list[Values], problem: str) -> None:
    by_name = {option["name"]: option for option in options}
    for name, value in settings.items():
        check_name(name, by_name, problem)
        option, where = by_name[name], f"the setting {name}"
        check_value(value, option["type"], where)
        if "choices" in option and value not in option["choices"]:
            raise PluginError(f"{where} must be one of {', '.join(option['choices'])}")
        if "min" in option and value < option["min"]:
            raise PluginError(f"{where} must be at least {option['min']}")
        if "max" in option and value > option["max"]:
            raise PluginError(f"{where} must be at most {option['max']}")


def short_name(event: str) -> str:
    name = event.partition(":")[2] if event in SHAPES["lists"]["prefixed"] else event
    check_name(name, SHAPES["events"], "there is no event")
    return name


def event_fields(event: str) -> Fields:
    fields: Fields = SHAPES["records"]["common"] | SHAPES["events"][event]
    return fields


def filled(given: Values, fields: Fields, usual: Values) -> Values:
    """Adds each field that is needed, and each that `usual` has a value for."""
    missing = {
        name: usual[name] if name in usual else _blank(spelling.rstrip("!"))
        for name, spelling in fields.items()
        if name not in given and (name in usual or "?" not in spelling)
    }
    return {
        name: _completed(value, fields.get(name, "any").strip("[]!?"), usual)
        for name, value in (missing | given).items()
    }


def _completed(value: Any, kind: str, usual: Values) -> Any:
    if kind not in SHAPES["records"]:
        return value
    if isinstance(value, list):
        return [_completed(item, kind, usual) for item in value]
    own = usual | {"id": "m1", "text": "", "time": usual.get("now")} if kind == "message" else {}
    return filled(value, SHAPES["records"][kind], own) if isinstance(value, dict) else value


def _blank(kind: str) -> Any:
    if kind in SHAPES["enums"]:
        return SHAPES["enums"][kind][0]
    return [] if kind.startswith("[") else TYPES.get(kind, (dict,))[0]()
