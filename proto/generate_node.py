"""The schema as TypeScript types, and as the tables that the Node SDK reads when it runs."""

import json

from schema import Field, Schema, Shape, type_name

BANNER = "// Written by proto/generate.py from proto/schema.toml."

SCALARS = {
    "bool": "boolean",
    "int": "number",
    "float": "number",
    "text": "string",
    "bytes": "Uint8Array",
    "map": "Record<string, unknown>",
    "any": "unknown",
}


def _type(field: Field) -> str:
    return (SCALARS.get(field.type) or type_name(field.type)) + "[]" * field.is_list


def _members(shape: Shape, margin: str, *, is_event: bool = False) -> list[str]:
    lines = []
    for field in shape.fields:
        fixed = "readonly " if is_event and not field.writable else ""
        nil = " | null" if is_event and field.optional and field.type != "any" else ""
        lines.append(f"{margin}/** {field.doc} */")
        lines.append(f"{margin}{fixed}{field.name}{'?' * field.optional}: {_type(field)}{nil};")
    return lines


def _method(method: Shape) -> list[str]:
    start, end = f"  {method.name}<Answer = unknown>(", "): Promise<Answer>;"
    lines = [f"  /** {method.doc} Answer: {method.returns} */"]
    if not method.fields:
        return [*lines, start + end]
    optional = "?" * all(field.optional for field in method.fields)
    return [*lines, f"{start}params{optional}: {{", *_members(method, "    "), "  }" + end]


def types(model: Schema) -> list[str]:
    lines = [BANNER, ""]
    for name, choices in model.enums.items():
        lines.append(f"export type {type_name(name)} = {' | '.join(map(json.dumps, choices))};")
    for record in model.records:
        lines += ["", f"/** {record.doc} */", f"export interface {type_name(record.name)} {{"]
        lines += [*_members(record, "  "), "}"]
    lines += ["", f"/** {model.common.doc} */", "export interface Common {"]
    lines += [*_members(model.common, "  ", is_event=True), "}", "", "export interface Events {"]
    for event in model.events:
        lines += [f"  /** {event.doc} */", f"  {event.name}: Common & {{"]
        lines += [*_members(event, "    ", is_event=True), "  };"]
    lines += ["}", "", "export interface Methods {"]
    for method in model.methods:
        lines += _method(method)
    return [*lines, "}"]


def _writable(shape: Shape) -> str:
    pairs = (f"{field.name}: {json.dumps(field.writable)}" for field in shape.fields)
    return f"{{ {', '.join(pairs)} }}"


def tables(model: Schema) -> list[str]:
    lines = [BANNER, "", "// For each field, whether a handler may set it."]
    lines += [f"export const COMMON = {_writable(model.common)};", "", "export const EVENTS = {"]
    lines += [f"  {event.name}: {_writable(event)}," for event in model.events]
    lines += ["};", "", "export const METHODS = ["]
    return [*lines, *(f'  "{method.name}",' for method in model.methods), "];"]
