"""Reads schema.toml into typed objects, for the programs that generate code and docs from it."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCHEMA_FILE = Path(__file__).with_name("schema.toml")
RENAMED_FLAGS = {"notice": "notification"}  # as the frozen schema-1.toml spells them


@dataclass(frozen=True)
class Field:
    name: str
    type: str  # a scalar, an enum or a record; of the items, for a list
    is_list: bool
    writable: bool
    optional: bool
    doc: str

    @property
    def spelling(self) -> str:
        """Its type and marks, as schema.toml has them."""
        bare = f"[{self.type}]" if self.is_list else self.type
        return bare + "!" * self.writable + "?" * self.optional


@dataclass(frozen=True)
class Shape:
    """A record, an event or a method."""

    name: str
    wire_name: str
    doc: str
    fields: list[Field]
    flags: frozenset[str]  # prefixed, effects, direct, notification, operator
    default: str
    returns: str


@dataclass(frozen=True)
class Schema:
    protocol: int
    enums: dict[str, list[str]]
    records: list[Shape]
    common: Shape
    events: list[Shape]
    methods: list[Shape]


def _field(name: str, spelling: str, doc: str) -> Field:
    bare = spelling.rstrip("!?")
    return Field(name, bare.strip("[]"), bare[0] == "[", "!" in spelling, "?" in spelling, doc)


def _shape(name: str, table: dict[str, Any], prefix: str = "") -> Shape:
    return Shape(
        name=name,
        wire_name=prefix + name if table.get("prefixed") else name,
        doc=table["doc"],
        fields=[_field(key, *entry) for key, entry in table.get("fields", {}).items()],
        flags=frozenset(RENAMED_FLAGS.get(key, key) for key in table if table[key] is True),
        default=table.get("default", ""),
        returns=table.get("returns", ""),
    )


def load(path: Path = SCHEMA_FILE) -> Schema:
    source = tomllib.loads(path.read_text(encoding="utf-8"))

    def shapes(kind: str) -> list[Shape]:
        tables = source[kind]
        return [
            _shape(name, tables.get(table.get("like"), {}) | table, source["prefix"])
            for name, table in tables.items()
        ]

    return Schema(
        protocol=source["protocol"],
        enums=source["enums"],
        records=shapes("records"),
        common=_shape("common", source["common"]),
        events=shapes("events"),
        methods=shapes("methods"),
    )


def type_name(name: str) -> str:
    """An enum's, record's or event's name as the SDKs spell it."""
    return name.title().replace("_", "")
