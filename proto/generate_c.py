"""Writes the schema as C tables: generate_c.py HEADER SOURCE."""

import sys
from pathlib import Path

import schema

BANNER = "/* Generated from proto/schema.toml. */"


def header(model: schema.Schema) -> list[str]:
    lines = [BANNER, "#ifndef PROTO_SCHEMA_IDS_H", "#define PROTO_SCHEMA_IDS_H"]
    lines += ["typedef enum event_id {", "    EVENT_NONE,"]
    lines += [f"    EVENT_{event.name.upper()}," for event in model.events]
    lines += ["} event_id;", f"enum {{ EVENT_LIMIT = {len(model.events) + 1} }};"]
    lines += ["typedef enum record_id {"]
    lines += [f"    RECORD_{record.name.upper()}," for record in model.records]
    return [*lines, "} record_id;", "#endif"]


def field_row(model: schema.Schema, field: schema.Field) -> str:
    if field.type in model.enums:
        kind = f"SCHEMA_ENUM, .choices = enum_{field.type}"
    elif any(record.name == field.type for record in model.records):
        kind = f"SCHEMA_RECORD, .record = &schema_records[RECORD_{field.type.upper()}]"
    else:
        kind = f"SCHEMA_{field.type.upper()}"
    flags = f".list = {field.is_list:d}, .writable = {field.writable:d}"
    return f'    {{"{field.name}", {kind}, {flags}, .optional = {field.optional:d}}},'


def shape_row(kind: str, shape: schema.Shape) -> str:
    fields = f"{kind}_{shape.name}" if shape.fields else "NULL"
    flags = "".join(f", .{flag} = 1" for flag in ("effects", "direct") if flag in shape.flags)
    count = f".count = {len(shape.fields)}"
    return f'{{"{shape.wire_name}", "{shape.name}", {fields}, {count}{flags}}}'


def source(model: schema.Schema) -> list[str]:
    lines = [BANNER, '#include "proto/schema.h"']
    kinds = {"records": model.records, "events": model.events, "methods": model.methods}
    every = {**kinds, "shared": [model.common]}
    used = {field.type for shapes in every.values() for shape in shapes for field in shape.fields}
    for name in sorted(used & model.enums.keys()):
        choices = "".join(f'"{choice}", ' for choice in model.enums[name])
        lines.append(f"static const char *const enum_{name}[] = {{{choices}NULL}};")
    for kind, shapes in every.items():
        for shape in (shape for shape in shapes if shape.fields):
            lines.append(f"static const schema_field {kind}_{shape.name}[] = {{")
            lines += [*(field_row(model, field) for field in shape.fields), "};"]
    for kind, shapes in kinds.items():
        lines.append(f"const schema_shape schema_{kind}[] = {{")
        lines += ['    {.name = "", .short_name = ""},'] if kind == "events" else []
        lines += [*(f"    {shape_row(kind, shape)}," for shape in shapes), "    {0},", "};"]
    return [*lines, f"const schema_shape schema_common = {shape_row('shared', model.common)};"]


if __name__ == "__main__":
    for path, write in zip(sys.argv[1:], (header, source), strict=True):
        Path(path).write_text("\n".join(write(schema.load())) + "\n", encoding="utf-8")
