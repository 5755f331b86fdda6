"""The schema as Python types."""

import keyword
import textwrap

from schema import Field, Schema, Shape, type_name

SCALARS = {"text": "str", "map": "dict[str, Any]", "any": "Any"} | {
    name: name for name in ("bool", "int", "float", "bytes")
}

IMPORT_RECORDS = "from . import records as shapes"  # `records` is also the name of a method

# The optional keys of a record or a method, for functions that take them as keyword arguments:
# the type's name, its source, and the keys that the SDK fills in itself.
KEYWORD_SETS = [
    ("ManifestExtras", "manifest", {"subscribe", "platform", "options", "tools", "commands"}),
    ("SubscriptionExtras", "subscription", set()),
    ("ToolExtras", "tool", set()),
    ("CommandExtras", "command", set()),
    ("JobExtras", "schedule", set()),
    ("OptionLimits", "option", {"default", "help"}),
]


def _head(doc: str, *imports: str) -> list[str]:
    banner = "Written by proto/generate.py from proto/schema.toml."
    return [f'"""{doc} {banner}"""', "", "# fmt: off", *imports]


def _doc(text: str, indent: int) -> list[str]:
    margin = " " * indent
    return textwrap.wrap(f'"""{text}"""', 100, initial_indent=margin, subsequent_indent=margin)


def _type(field: Field, module: str = "") -> str:
    name = SCALARS.get(field.type) or module + type_name(field.type)
    return f"list[{name}]" if field.is_list else name


def _nullable(field: Field) -> str:
    name = _type(field, "shapes.")
    return f"{name} | None" if field.optional and name != "Any" else name


def _attribute(field: Field) -> str:
    return field.name + "_" * keyword.iskeyword(field.name)


def _typed_dict(name: str, doc: str, fields: list[Field]) -> list[str]:
    lines = ["", "", f"class {name}(TypedDict):", *_doc(doc, 4), ""]
    for field in fields:
        kind = f"NotRequired[{_type(field)}]" if field.optional else _type(field)
        lines += [f"    {field.name}: {kind}", *_doc(field.doc, 4)]
    return lines


def records(model: Schema) -> list[str]:
    lines = _head(
        "The protocol's records.", "from typing import Any, Literal, NotRequired, TypedDict"
    )
    lines.append("")
    for name, choices in model.enums.items():
        lines += [f"{type_name(name)} = Literal[", *(f'    "{each}",' for each in choices), "]"]
    for record in model.records:
        lines += _typed_dict(type_name(record.name), record.doc, record.fields)
    for name, source, own in KEYWORD_SETS:
        record = next(each for each in model.records + model.methods if each.name == source)
        fields = [field for field in record.fields if field.optional and field.name not in own]
        lines += _typed_dict(name, f"What may be added to {type_name(source)}.", fields)
    return lines


def _event(shape: Shape, name: str, base: str) -> list[str]:
    lines = ["", "", f"class {name}({base}):", *_doc(shape.doc, 4), "", "    __slots__ = ()"]
    lines += [f'    event = "{shape.wire_name}"'] if base != "Call" else []
    for field in shape.fields:
        access = "Writable" if field.writable else "Readable"
        lines += [f"    {_attribute(field)} = {access}[{_nullable(field)}]()", *_doc(field.doc, 4)]
    return lines


def events(model: Schema) -> list[str]:
    imports = [IMPORT_RECORDS, "from .call import Call, Readable, Writable"]
    lines = _head("A class for each event.", "from typing import Any", "", *imports)
    lines += _event(model.common, "Event", "Call")
    for event in model.events:
        lines += _event(event, type_name(event.name), "Event")
    lines += ["", "", "BY_NAME: dict[str, type[Call]] = {"]
    lines += [f'    "{event.name}": {type_name(event.name)},' for event in model.events]
    return [*lines, "}"]


def _method(method: Shape) -> list[str]:
    lines = ["", f"    def {method.name}(", "        self,"]
    lines += ["        *,"] if method.fields else []
    for field in method.fields:
        lines.append(f"        {field.name}: {_nullable(field)}{' = None' * field.optional},")
    lines += ["    ) -> Answer:", *_doc(f"{method.doc} Answer: {method.returns}", 8)]
    lines += ["        return self.ask(", f'            "{method.name}",']
    lines += [f"            {field.name}={field.name}," for field in method.fields]
    return [*lines, "        )"]


def methods(model: Schema) -> list[str]:
    imports = ["from abc import ABC, abstractmethod", "from typing import Any, Generic, TypeVar"]
    lines = _head("The host's methods.", *imports, "", IMPORT_RECORDS)
    lines += ["", 'Answer = TypeVar("Answer")', "", "", "class Methods(ABC, Generic[Answer]):"]
    lines += ["    @abstractmethod", "    def ask(self, method: str, /, **params: Any) -> Answer:"]
    lines += _doc("Any method, by name. A refusal raises HostError.", 8)
    for method in model.methods:
        lines += _method(method)
    return lines
