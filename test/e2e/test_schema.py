"""The schema only grows, and what is made from it is current."""

import subprocess
import sys
from pathlib import Path

import pytest

PROTO = Path(__file__).resolve().parents[2] / "proto"
sys.path.insert(0, str(PROTO))

import schema  # noqa: E402

FROZEN = PROTO / "schema-1.toml"


def shapes(model):
    groups = {"record": model.records, "event": [model.common, *model.events]}
    groups["method"] = model.methods
    return {(kind, each.name): each for kind, group in groups.items() for each in group}


def field_breaks(kind, old, new):
    if (old.type, old.is_list) != (new.type, new.is_list):
        yield "changed its type"
    if old.writable and not new.writable:
        yield "is no longer writable"
    if old.optional and not new.optional and (kind != "event" or old.writable):
        yield "is now required"
    if kind == "event" and new.optional and not old.optional:
        yield "may now be absent"


def breaks(frozen, live):
    """Each way in which a plugin written for `frozen` could fail on `live`."""
    if frozen.protocol != live.protocol:
        yield "the protocol number changed"
    for name, choices in frozen.enums.items():
        for choice in set(choices) - set(live.enums.get(name, [])):
            yield f"{name} lost {choice}"
    now = shapes(live)
    for (kind, name), old in shapes(frozen).items():
        new = now.get((kind, name))
        if not new or (new.wire_name, new.flags) != (old.wire_name, old.flags):
            yield f"{name} is gone, or changed its kind"
            continue
        fields = {field.name: field for field in new.fields}
        for field in old.fields:
            kept = fields.pop(field.name, None)
            for problem in field_breaks(kind, field, kept) if kept else ["is gone"]:
                yield f"{name}.{field.name} {problem}"
        written_by_plugins = kind != "event" and name not in ("init", "usage", "persona")
        for added in fields.values():
            if written_by_plugins and not added.optional:
                yield f"{name}.{added.name} is new and required"


def test_the_schema_only_adds_to_protocol_1():
    assert list(breaks(schema.load(FROZEN), schema.load())) == []


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ('fields.skip = ["bool!"', 'fields.skip = ["bool"', "skip is no longer writable"),
        ('fields.skip = ["bool!"', 'fields.skip = ["int!"', "skip changed its type"),
        ("fields.skip =", "fields.omit =", "skip is gone"),
        ('fields.minutes = ["float"', 'fields.minutes = ["float?"', "minutes may now be absent"),
        ('fields.hours = ["int?"', 'fields.hours = ["int"', "hours is now required"),
        ("[methods.post]", '[methods.post]\nfields.x = ["int", ""]', "post.x is new and required"),
        ("[methods.recall]", "[methods.withdraw]", "recall is gone, or changed its kind"),
        (', "comment"]', "]", "chat_type lost comment"),
        ("[methods.post]", '[methods.post]\nfields.x = ["int?", ""]', None),
        ("[events.deliver]", '[events.deliver]\nfields.x = ["int", ""]', None),
    ],
)
def test_a_breaking_change_is_noticed_and_an_addition_is_not(tmp_path, old, new, found):
    changed = tmp_path / "schema.toml"
    assert old in FROZEN.read_text()
    changed.write_text(FROZEN.read_text().replace(old, new))
    problems = list(breaks(schema.load(FROZEN), schema.load(changed)))
    assert [each.endswith(found) for each in problems] == ([True] if found else [])


def test_generated_files_are_current():
    command = [sys.executable, "-B", PROTO / "generate.py", "--check"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, "")
