"""Writes the schema's names as C identifiers, so that a misspelt one does not compile.

generate_fields.py HEADER
"""

import sys
from pathlib import Path

import schema

# The host's core handles these. Each gets an accessor for every field, or a C enum.
RECORDS = (
    *("message", "image", "attachment", "mention", "quote", "page"),
    *("tool", "tool_call", "usage", "part", "outgoing_attachment"),
)
ENUMS = (
    *("chat_type", "outcome", "verdict", "result_kind", "reply_state", "record_status"),
    *("role", "command_role"),
    *("incoming_kind", "outgoing_kind", "notice_kind"),
)

READERS = {
    "bool": ("bool ", "ndfc_get_bool"),
    "int": ("int64_t ", "ndfc_get_int"),
    "float": ("double ", "ndfc_get_float"),
    "text": ("const char *", "ndfc_get_text"),
}
ANY_READER = ("const ndfc_value *", "ndfc_get")


def keys(model: schema.Schema) -> list[str]:
    shapes = [*model.records, model.common, *model.events, *model.methods]
    names = sorted({field.name for shape in shapes for field in shape.fields})
    return [f'#define FIELD_{name.upper()} "{name}"' for name in names]


def accessor(record: schema.Shape, field: schema.Field) -> str:
    result, reader = ANY_READER if field.is_list else READERS.get(field.type, ANY_READER)
    return (
        f"static inline {result}{record.name}_{field.name}(const ndfc_value *{record.name})"
        f' {{ return {reader}({record.name}, "{field.name}"); }}'
    )


def enum(name: str, choices: list[str]) -> list[str]:
    """The C numbers follow the schema's order, so only the names may be stored."""
    constants = "".join(f", {name.upper()}_{choice.upper()}" for choice in choices)
    texts = "".join(f', "{choice}"' for choice in choices)
    return [
        f"typedef enum {name} {{ {name.upper()}_NONE{constants} }} {name};",
        f"static inline const char *{name}_name({name} value) {{",
        f'    static const char *const names[] = {{""{texts}}};',
        "    return names[value];",
        "}",
        f"static inline {name} {name}_named(const char *text) {{",
        f"    int value = {len(choices)};",
        f"    while (value && strcmp({name}_name(value), text) != 0)",
        "        value--;",
        "    return value;",
        "}",
    ]


def header(model: schema.Schema) -> list[str]:
    lines = ["/* Generated from proto/schema.toml. */", "#ifndef PROTO_FIELDS_H"]
    lines += ["#define PROTO_FIELDS_H", "#include <string.h>", "#include <ndfc/value.h>"]
    lines += keys(model)
    for record in (record for record in model.records if record.name in RECORDS):
        lines += [accessor(record, field) for field in record.fields]
    for name in ENUMS:
        lines += enum(name, model.enums[name])
    return [*lines, "#endif"]


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(header(schema.load())) + "\n", encoding="utf-8")
