"""OpenAI's Responses API, scripted as MockModel is, with its rules and its prompt cache.

An answer's `reasoning_content` becomes an encrypted reasoning item, and `phase` its message's.
"""

import base64
import json
from collections.abc import Iterator
from email.message import Message
from typing import Any

from mock_model import Answer, MockModel, pieces
from mock_rules import check_fields, check_image, check_name, check_parameters, require

Json = dict[str, Any]

OPTIONAL = """include instructions max_output_tokens metadata parallel_tool_calls prompt_cache_key
    reasoning service_tier store stream temperature text tool_choice tools top_p truncation user"""
ITEMS = {  # required fields, and the others
    "message": ("role content", "phase"),
    "reasoning": ("id summary", "encrypted_content content status"),
    "function_call": ("call_id name arguments", "id status"),
    "function_call_output": ("call_id output", "id status"),
}
MARK = "prompt_cache_breakpoint"
INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}


def parts_of(item: Json) -> list[Json]:
    content = item.get("content", [])
    return [{"type": "input_text", "text": content}] if isinstance(content, str) else content


def spelled(items: list[Json]) -> str:
    bare = [item | {"content": [part | {MARK: None} for part in parts_of(item)]} for item in items]
    return json.dumps(bare, sort_keys=True)


def check_message(item: Json, vision: bool) -> None:
    require(item["role"] in ("system", "developer", "user", "assistant"), "unknown role")
    if item["role"] == "assistant":
        require(isinstance(item["content"], str), "an output message needs its id and status")
        return
    require("phase" not in item, "only the assistant's messages have a phase")
    for part in parts_of(item):
        if part.get("type") == "input_image":
            check_fields(part, "type image_url detail", MARK)
            check_image({"url": part["image_url"]}, vision)
        else:
            check_fields(part, "type text", MARK)
            require(part["type"] == "input_text", f"Invalid value: {part['type']}")


def check_options(body: Json) -> None:
    check_fields(body, "model input", OPTIONAL)
    require(body.get("store") is False, "the conversation would be stored")
    require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens is below its minimum")
    for tool in body.get("tools", []):
        check_fields(tool, "type name parameters strict", "description")
        require(tool["strict"] is False, "a strict schema must require every property")
        check_name(tool["name"])
        check_parameters(tool["name"], tool["parameters"])
    if wanted := body.get("text", {}).get("format"):
        check_fields(wanted, "type name schema", "strict description")


class MockResponses(MockModel):
    route = "/v1/responses"

    def __init__(self, **options: Any) -> None:
        self.usages: list[Json] = []
        self._cache: set[str] = set()
        self._reasoning: list[Json] = []
        super().__init__(**options)

    def _check(self, body: Json, headers: Message) -> None:
        check_options(body)
        items = body["input"]
        require(items, "input must not be empty")
        for item, following in zip(items, [*items[1:], {}], strict=True):
            require(item.get("type") in ITEMS, f"unknown item {item}")
            required, optional = ITEMS[item["type"]]
            check_fields(item, f"type {required}", optional)
            if item["type"] == "message":
                check_message(item, self.vision)
            elif item["type"] == "reasoning":
                require(item in self._reasoning, "the encrypted content could not be verified")
                leads = following.get("role") == "assistant" or "arguments" in following
                require(leads, "'reasoning' was provided without its required following item")
        calls = [item["call_id"] for item in items if item["type"] == "function_call"]
        outputs = [item["call_id"] for item in items if item["type"] == "function_call_output"]
        require(sorted(set(calls)) == sorted(calls) == sorted(outputs), "calls and outputs differ")
        require(
            all(0 < len(call_id) <= 64 for call_id in calls), "a call_id has 1 to 64 characters"
        )

    def _as_chat(self, body: Json) -> Json:
        messages = []
        for item in body["input"]:
            if item["type"] == "message":
                said = "\n".join(part.get("text", "") for part in parts_of(item))
                messages.append({"role": item["role"], "content": said})
            elif item["type"] == "function_call":
                messages.append({"role": "assistant", "tool_calls": [{"function": item}]})
            elif item["type"] == "function_call_output":
                messages.append({"role": "tool"})
        return {"messages": messages, "tools": [{"function": t} for t in body.get("tools", [])]}

    def _usage(self, body: Json) -> Json:
        """The cache is read at any mark, and written at the last three and at the end."""
        items = body["input"]
        ends = [n + 1 for n, item in enumerate(items) if any(MARK in p for p in parts_of(item))]
        starts = [spelled(items[:end]) for end in [*ends, len(items)]]
        read = max((len(start) // 4 for start in starts if start in self._cache), default=0)
        self._cache.update(starts[-4:])
        size = len(starts[-1]) // 4
        return {
            "input_tokens": size,
            "input_tokens_details": {"cached_tokens": read, "cache_write_tokens": size - read},
            "output_tokens": 10,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": size + 10,
        }

    def _complete(self, message: Json, answer: Answer, body: Json) -> Json:
        output: list[Json] = []
        if thought := message.get("reasoning_content"):
            item = {"type": "reasoning", "id": f"rs_{len(self.usages)}", "summary": []}
            if "reasoning.encrypted_content" in body.get("include", []):
                item["encrypted_content"] = base64.b64encode(thought.encode()).decode()
                self._reasoning.append(item)
            output.append(item)
        if message["content"]:
            part = {"type": "output_text", "text": message["content"], "annotations": []}
            said = {"type": "message", "id": "msg_mock", "role": "assistant", "status": "completed"}
            output.append(said | {"content": [part], "phase": message.get("phase")})
        for made in message.get("tool_calls", []):
            ids = {"type": "function_call", "id": f"fc_{made['id']}", "call_id": made["id"]}
            output.append(ids | made["function"])
        reason = INCOMPLETE.get(answer.finish)
        self.usages.append(self._usage(body))
        return {
            "id": "resp_mock",
            "object": "response",
            "model": body["model"],
            "status": "incomplete" if reason else "completed",
            "error": None,
            "incomplete_details": reason and {"reason": reason},
            "output": output,
            "usage": self.usages[-1],
        }

    def _events(self, whole: Json, body: Json) -> Iterator[Json]:
        empty = {"status": "in_progress", "output": [], "usage": None}
        yield {"type": "response.created", "response": whole | empty}
        for index, item in enumerate(whole["output"]):
            place = {"output_index": index}
            yield {"type": "response.output_item.added", "item": {"type": item["type"]}} | place
            for piece in pieces("".join(part["text"] for part in parts_of(item))):
                yield {"type": "response.output_text.delta", "delta": piece} | place
            yield {"type": "response.output_item.done", "item": item} | place
        yield {"type": f"response.{whole['status']}", "response": whole}
