"""The schema as reference pages."""

from schema import Field, Schema, Shape

BANNER = "<!-- Written by proto/generate.py from proto/schema.toml. -->"

EVENTS_INTRO = """\
# Events

A plugin subscribes to an event by name, with or without the prefix `neo_default_chatter:`.
Handlers run by descending weight, and the built-in default runs after weight 0. A default that
produces a value fills its field only if no handler has set it. [protocol.md](protocol.md) has the
form of a call and a reply.

A handler may set the fields in **bold**. A type that ends in `?` may be nil or absent, and one in
brackets is a list."""

METHODS_INTRO = """\
# Methods

A plugin or a tool asks the host on its control socket. A request is `{"method", "params"}`, and
its answer is `{"ok": VALUE}` or `{"error": TEXT}`, perhaps with a `code`; see
[protocol.md](protocol.md#asking-the-host). A param whose type ends in `?` may be left out, and a
type in brackets is a list."""

EFFECTS = "It has effects, so after a failure it is not repeated and no default runs."


def _type(model: Schema, field: Field, page: str) -> str:
    if field.type in model.enums:
        name = " \\| ".join(f"`{choice}`" for choice in model.enums[field.type])
    elif any(record.name == field.type for record in model.records):
        name = f"[{field.type}]({page}#{field.type})"
    else:
        name = field.type
    return (f"\\[{name}\\]" if field.is_list else name) + ("?" if field.optional else "")


def _table(model: Schema, shape: Shape, page: str = "") -> list[str]:
    rows = []
    for field in shape.fields:
        name = f"**`{field.name}`**" if field.writable else f"`{field.name}`"
        rows.append(f"| {name} | {_type(model, field, page)} | {field.doc} |")
    return ["", "| field | type | meaning |", "|---|---|---|", *rows] if rows else []


def _index(kind: str, shapes: list[Shape]) -> list[str]:
    rows = [
        f"| [`{each.name}`](#{each.name}) | {each.doc.split('. ')[0].rstrip('.')} |"
        for each in shapes
    ]
    return ["", f"| {kind} | in short |", "|---|---|", *rows]


def events(model: Schema) -> list[str]:
    lines = [BANNER, EVENTS_INTRO, *_index("event", model.events)]
    lines += ["", "## Common fields", "", model.common.doc, *_table(model, model.common)]
    lines += ["", "## Each event"]
    for event in model.events:
        lines += ["", f"### {event.name}", "", event.doc]
        lines += [EFFECTS] if "effects" in event.flags else []
        lines += [f"On the wire it is `{event.wire_name}`."] if "prefixed" in event.flags else []
        lines += ["", f"Default: {event.default}", *_table(model, event)]
    lines += ["", "## Records"]
    for record in model.records:
        lines += ["", f"### {record.name}", "", record.doc, *_table(model, record)]
    return lines


def methods(model: Schema) -> list[str]:
    lines = [BANNER, METHODS_INTRO]
    for title, for_operators in (("For plugins", False), ("For operators", True)):
        group = [each for each in model.methods if ("operator" in each.flags) == for_operators]
        lines += ["", f"## {title}", *_index("method", group)]
        for method in group:
            lines += ["", f"### {method.name}", "", method.doc, *_table(model, method, "events.md")]
            lines += ["", f"Answer: {method.returns}"]
    return lines
