"""What hosted chat-completions providers refuse. The mock model applies every rule at once."""

import base64
import binascii
import json
import re

TOOL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
DATA_URL = re.compile(r"data:(image/[a-z]+);base64,(.*)", re.DOTALL)
IMAGE_MAGIC = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}
MESSAGE_KEYS = {
    "system": {"role", "content", "name"},
    "developer": {"role", "content", "name"},
    "user": {"role", "content", "name"},
    "assistant": {"role", "content", "name", "tool_calls"},
    "tool": {"role", "content", "name", "tool_call_id"},
}
CALL_KEYS = {"id", "type", "function"}


class Rejected(Exception):
    """A request that a real provider would answer with 400."""


def require(condition, complaint):
    if not condition:
        raise Rejected(complaint)


def read_body(raw):
    def unique(pairs):
        require(len(dict(pairs)) == len(pairs), "a JSON key stands twice")
        return dict(pairs)

    try:
        body = json.loads(raw.decode(), object_pairs_hook=unique)
    except ValueError as problem:
        raise Rejected(f"the body is not JSON in UTF-8: {problem}") from None
    require(isinstance(body, dict), "the body is not an object")
    return body


def check_name(name):
    require(isinstance(name, str) and TOOL_NAME.fullmatch(name), f"invalid tool name {name!r}")


def schemas_within(schema):
    yield schema
    for key, value in schema.items():
        inner = []
        if key in ("properties", "patternProperties", "$defs", "definitions"):
            inner = value.values()
        elif key in ("anyOf", "oneOf", "allOf", "prefixItems"):
            inner = value
        elif key in ("items", "additionalProperties", "not"):
            inner = [value]
        for one in inner:
            if isinstance(one, dict):
                yield from schemas_within(one)


def check_parameters(name, schema):
    def require_valid(condition, complaint):
        require(condition, f"Invalid schema for function '{name}': {complaint}")

    require_valid(isinstance(schema, dict) and schema.get("type") == "object", "not an object")
    require_valid(
        not {"anyOf", "oneOf", "allOf", "enum", "not"} & set(schema), "a top-level choice"
    )
    for inner in schemas_within(schema):
        if "array" in inner.get("type", ""):
            require_valid(isinstance(inner.get("items"), dict), "array schema missing items")
        require_valid(isinstance(inner.get("required", []), list), "required is no array")


def check_fields(item, required, optional=""):
    """Both are names with spaces between them."""
    require(isinstance(item, dict), f"{item!r} is not an object")
    for name in required.split():
        require(item.get(name) is not None, f"{name}: Field required in {item}")
    extra = set(item) - set(required.split()) - set(optional.split())
    require(not extra, f"Extra inputs are not permitted: {sorted(extra)}")


def check_tools(body):
    if "tools" not in body:
        require("tool_choice" not in body, "tool_choice is only allowed with tools")
        require("parallel_tool_calls" not in body, "parallel_tool_calls is only allowed with tools")
        return
    tools = body["tools"]
    require(isinstance(tools, list) and 0 < len(tools) <= 128, "tools must hold 1 to 128 items")
    names = set()
    for tool in tools:
        require(isinstance(tool, dict) and set(tool) == {"type", "function"}, f"bad tool {tool}")
        require(tool["type"] == "function", "a tool's type must be 'function'")
        function = tool["function"]
        check_name(function.get("name"))
        require(function["name"] not in names, f"duplicate tool name {function['name']}")
        names.add(function["name"])
        extra = set(function) - {"name", "description", "parameters", "strict"}
        require(not extra, f"unknown fields in a function: {sorted(extra)}")
        check_parameters(function["name"], function.get("parameters", {"type": "object"}))


def check_image(image, vision):
    require(vision, "image input is not supported by this model")
    require(isinstance(image, dict), "image_url must be an object")
    found = DATA_URL.fullmatch(image.get("url", ""))
    require(found, "image_url.url must be a data URL")
    try:
        data = base64.b64decode(found[2], validate=True)
    except binascii.Error:
        raise Rejected("the image is not base64") from None
    magic = IMAGE_MAGIC.get(found[1])
    require(magic and re.match(magic, data, re.DOTALL), f"the image is not {found[1]}")


def check_content(message, vision):
    content, role = message.get("content"), message["role"]
    if message.get("tool_calls"):
        require(content != "", "content beside tool_calls must be null, not empty")
        if content is None:
            return
    require(isinstance(content, str | list), f"the content of a {role} message is missing")
    require(content or role == "tool", f"the content of a {role} message is empty")
    for part in content if isinstance(content, list) else []:
        require(isinstance(part, dict), "a content part must be an object")
        if part.get("type") == "image_url":
            require(role == "user", "only a user message may hold an image")
            check_image(part.get("image_url"), vision)
        else:
            require(part.get("type") == "text" and part.get("text"), f"bad content part {part}")


def check_keys(item, allowed, issued):
    """A vendor field is accepted only from the server that sent it, and only unchanged."""
    for key in sorted(set(item) - allowed):
        require((key, item[key]) in issued, f"Extra inputs are not permitted: {key}")


def check_calls(calls, issued):
    """Returns the ids that now wait for a result."""
    require(isinstance(calls, list) and calls, "tool_calls must not be empty")
    ids = []
    for call in calls:
        require(isinstance(call, dict) and call.get("type") == "function", f"bad call {call}")
        check_keys(call, CALL_KEYS, issued)
        require(isinstance(call.get("id"), str) and call["id"], "a tool call has no id")
        require(call["id"] not in ids, f"duplicate tool call id {call['id']}")
        ids.append(call["id"])
        function = call.get("function", {})
        check_name(function.get("name"))
        try:
            require(isinstance(json.loads(function.get("arguments")), dict), "bad arguments")
        except (TypeError, ValueError):
            raise Rejected("function.arguments must be a JSON object in a string") from None
    return ids


def check_messages(messages, issued, vision):
    require(isinstance(messages, list) and messages, "messages must not be empty")
    waiting = []
    for message in messages:
        require(isinstance(message, dict), "a message must be an object")
        role = message.get("role")
        require(role in MESSAGE_KEYS, f"unknown role {role!r}")
        check_keys(message, MESSAGE_KEYS[role], issued)
        check_content(message, vision)
        if role == "tool":
            answered = message.get("tool_call_id")
            require(answered in waiting, f"the tool message {answered!r} answers no call")
            waiting.remove(answered)
            continue
        require(not waiting, f"these tool_call_ids have no tool message: {waiting}")
        if "tool_calls" in message:
            waiting = check_calls(message["tool_calls"], issued)
    require(not waiting, f"these tool_call_ids have no tool message: {waiting}")
    require(messages[-1]["role"] in ("user", "tool"), "the last role must be user or tool")


def check_request(body, issued, vision=True):
    """`issued` lists each (key, value) vendor field that this server has sent."""
    require(isinstance(body.get("model"), str) and body["model"], "you must provide a model")
    require(body.get("stream") or "stream_options" not in body, "stream_options needs stream")
    require(0 <= body.get("temperature", 1) <= 2, "temperature must be from 0 to 2")
    limits = [body[key] for key in ("max_tokens", "max_completion_tokens") if key in body]
    require(len(limits) < 2, "max_tokens and max_completion_tokens cannot both be set")
    require(all(isinstance(n, int) and n > 0 for n in limits), "a token limit must be positive")
    check_tools(body)
    check_messages(body.get("messages"), issued, vision)
