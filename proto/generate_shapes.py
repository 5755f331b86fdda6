"""The schema's types as JSON, by which the SDKs' fake hosts check a plugin."""

import json
from collections.abc import Mapping

from schema import Schema, Shape


def _fields(shape: Shape) -> dict[str, str]:
    return {field.name: field.spelling for field in shape.fields}


def shapes(model: Schema) -> list[str]:
    tables: dict[str, Mapping[str, object]] = {
        "enums": model.enums,
        "records": {each.name: _fields(each) for each in [*model.records, model.common]},
        "events": {each.name: _fields(each) for each in model.events},
        "methods": {each.name: _fields(each) for each in model.methods},
        "lists": {
            "prefixed": [each.wire_name for each in model.events if "prefixed" in each.flags],
            "direct": [each.name for each in model.events if "direct" in each.flags],
            "stateless": [each.name for each in model.events if "notification" in each.flags],
            "answerless": [each.name for each in model.methods if each.returns == "`{}`"],
        },
    }
    lines = ["{", '  "about": "Written by proto/generate.py from proto/schema.toml.",']
    for title, table in tables.items():
        rows = ",\n".join(f'    "{name}": {json.dumps(row)}' for name, row in table.items())
        lines += [f'  "{title}": {{', rows, "  },"]
    return [*lines[:-1], "  }", "}"]
