"""Anthropic's Messages API, scripted as MockModel is, with its rules and its prompt cache.

An answer's `reasoning_content` becomes a signed thinking block. With `.binds_thinking`, a signature
holds only while the prompt before its block is unchanged.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from email.message import Message
from typing import Any

from mock_model import Answer, MockModel, pieces
from mock_rules import (
    check_fields,
    check_image,
    check_name,
    check_parameters,
    require,
    schemas_within,
)

Json = dict[str, Any]

OPTIONAL = """cache_control metadata output_config service_tier stop_sequences stream system
    temperature thinking tool_choice tools top_k top_p"""
BLOCKS = {  # who may send one, its required fields and its others
    "text": ("user assistant", "text", "cache_control citations"),
    "image": ("user", "source", "cache_control"),
    "tool_result": ("user", "tool_use_id", "content is_error cache_control"),
    "tool_use": ("assistant", "id name input", "cache_control"),
    "server_tool_use": ("assistant", "id name input", "cache_control"),
    "thinking": ("assistant", "thinking signature", ""),
    "redacted_thinking": ("assistant", "data", ""),
}
STOP_REASONS = {"length": "max_tokens", "content_filter": "refusal"}
MAX_MARKS = 4
LOOKBACK = 20


def blocks_of(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def prompt_blocks(body: Json) -> list[Json]:
    """In the order in which they are cached."""
    said = [b | {"role": m["role"]} for m in body["messages"] for b in blocks_of(m["content"])]
    return [*body.get("tools", []), *blocks_of(body.get("system", [])), *said]


def spelled(blocks: list[Json]) -> str:
    return "".join(json.dumps(block | {"cache_control": None}, sort_keys=True) for block in blocks)


def check_block(block: Json, role: str, vision: bool) -> None:
    require(block.get("type") in BLOCKS, f"unknown block {block}")
    roles, required, optional = BLOCKS[block["type"]]
    require(role in roles, f"a {role} message cannot hold {block['type']}")
    check_fields(block, f"type {required}", optional)
    if block["type"] == "text":
        require(block["text"].strip(), "text content blocks must contain non-whitespace text")
    elif block["type"] == "image":
        check_fields(block["source"], "type media_type data")
        check_image({"url": "data:{media_type};base64,{data}".format(**block["source"])}, vision)
    elif block["type"] == "tool_use":
        require(re.fullmatch(r"[A-Za-z0-9_-]+", block["id"]), "tool_use.id: bad pattern")
        require(isinstance(block["input"], dict), "tool_use.input must be an object")
        check_name(block["name"])
    elif block["type"] == "tool_result":
        for inner in blocks_of(block.get("content", [])):
            check_block(inner, role, vision)


def check_messages(messages: list[Json], vision: bool) -> None:
    require(messages and messages[0]["role"] == "user", "the first message must be the user's")
    waiting: list[str] = []
    used: list[str] = []
    for message in messages:
        check_fields(message, "role content")
        require(message["role"] in ("user", "assistant"), f"unknown role {message['role']}")
        blocks = blocks_of(message["content"])
        require(blocks, "all messages must have non-empty content")
        for block in blocks:
            check_block(block, message["role"], vision)
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        first = [block.get("tool_use_id", "") for block in blocks[: len(waiting)]]
        require(sorted(waiting) == sorted(results) == sorted(first), "results must come first")
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        used += waiting
    require(not waiting, "tool_use ids were found without tool_result blocks")
    require(len(used) == len(set(used)), "tool_use ids must be unique")


def check_options(body: Json) -> None:
    check_fields(body, "model max_tokens messages", OPTIONAL)
    require(0 <= body.get("temperature", 1) <= 1, "temperature: range is 0 to 1")
    budget = body.get("thinking", {}).get("budget_tokens", 0)
    require(body["max_tokens"] > budget, "max_tokens must be greater than thinking.budget_tokens")
    for tool in body.get("tools", []):
        check_fields(tool, "name input_schema", "description cache_control")
        check_name(tool["name"])
        check_parameters(tool["name"], tool["input_schema"])
    if "tool_choice" in body:
        check_fields(body["tool_choice"], "type", "name disable_parallel_tool_use")
    if wanted := body.get("output_config", {}).get("format"):
        check_fields(wanted, "type schema")
        for schema in schemas_within(wanted["schema"]):
            is_open = schema.get("type") == "object" and schema.get("additionalProperties", True)
            require(not is_open, "output_config.format.schema: additionalProperties must be false")


def block_deltas(block: Json) -> tuple[Json, list[Json]]:
    """The block as it starts, and what is then added."""

    def adding(kind: str, key: str, whole: str) -> list[Json]:
        return [{"type": kind, key: piece} for piece in pieces(whole)]

    if block["type"] == "text":
        return block | {"text": ""}, adding("text_delta", "text", block["text"])
    if block["type"] == "thinking":
        signed = {"type": "signature_delta", "signature": block["signature"]}
        thought = adding("thinking_delta", "thinking", block["thinking"])
        return block | {"thinking": "", "signature": ""}, [*thought, signed]
    arguments = json.dumps(block["input"])
    return block | {"input": {}}, adding("input_json_delta", "partial_json", arguments)


class MockAnthropic(MockModel):
    route = "/v1/messages"
    binds_thinking = False

    def __init__(self, **options: Any) -> None:
        self.usages: list[Json] = []
        self._cache: set[str] = set()
        self._paused: list[Json] = []
        super().__init__(**options)

    def forged_thinking(self, body: Json) -> bool:
        blocks = prompt_blocks(body)
        return any(
            block["signature"] != self._sign(block["thinking"], blocks[:place])
            for place, block in enumerate(blocks)
            if block.get("type") == "thinking"
        )

    def _sign(self, thinking: str, before: list[Json]) -> str:
        bound = spelled(before) if self.binds_thinking else ""
        return hashlib.sha256(f"{self.port}{thinking}{bound}".encode()).hexdigest()

    def _key_in(self, headers: Message) -> str:
        return headers.get("x-api-key", "")

    def _check(self, body: Json, headers: Message) -> None:
        require(headers.get("anthropic-version") == "2023-06-01", "anthropic-version is required")
        check_options(body)
        for block in blocks_of(body.get("system", [])):
            check_block(block, "user", vision=False)
        check_messages(body["messages"], self.vision)
        last = body["messages"][-1]
        require(last["role"] == "user" or last["content"] == self._paused, "no prefill is allowed")
        marks = sum("cache_control" in block for block in [body, *prompt_blocks(body)])
        require(marks <= MAX_MARKS, "a maximum of 4 blocks with cache_control may be provided")
        require(self.binds_thinking or not self.forged_thinking(body), "a thinking block changed")

    def _as_chat(self, body: Json) -> Json:
        messages = []
        for block in prompt_blocks(body):
            if block.get("type") == "text":
                messages.append({"role": block.get("role", "system"), "content": block["text"]})
            elif block.get("type") == "tool_use":
                messages.append({"role": "assistant", "tool_calls": [{"function": block}]})
            elif block.get("type") == "tool_result":
                messages.append({"role": "tool"})
        return {"messages": messages, "tools": [{"function": t} for t in body.get("tools", [])]}

    def _usage(self, body: Json) -> Json:
        """The cache is written at each mark, and looked for there and a little way before."""
        blocks = prompt_blocks(body)
        ends = [place + 1 for place, block in enumerate(blocks) if "cache_control" in block]
        sought = [
            spelled(blocks[: end - back]) for end in ends for back in range(min(end, LOOKBACK))
        ]
        marked = [spelled(blocks[:end]) for end in ends]
        read = max((len(start) // 4 for start in sought if start in self._cache), default=0)
        cached = max((len(start) // 4 for start in marked), default=0)
        self._cache.update(marked)
        return {
            "input_tokens": len(spelled(blocks)) // 4 - cached,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": cached - read,
            "output_tokens": 10,
        }

    def _complete(self, message: Json, answer: Answer, body: Json) -> Json:
        content: list[Json] = []
        if thinking := message.get("reasoning_content"):
            signature = self._sign(thinking, prompt_blocks(body))
            content.append({"type": "thinking", "thinking": thinking, "signature": signature})
        content += blocks_of(message["content"] or [])
        for made in message.get("tool_calls", []):
            name, arguments = made["function"]["name"], json.loads(made["function"]["arguments"])
            content.append({"type": "tool_use", "id": made["id"], "name": name, "input": arguments})
        reason = answer.finish or ("tool_use" if message.get("tool_calls") else "end_turn")
        self._paused = self._paused + content if reason == "pause_turn" else []
        self.usages.append(self._usage(body))
        return {
            "id": "msg_mock",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": STOP_REASONS.get(reason, reason),
            "stop_sequence": None,
            "usage": self.usages[-1],
        }

    def _events(self, whole: Json, body: Json) -> Iterator[Json]:
        usage = whole["usage"]
        empty = {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        yield {"type": "message_start", "message": whole | empty}
        yield {"type": "ping"}
        for index, block in enumerate(whole["content"]):
            start, deltas = block_deltas(block)
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
            yield {"type": "content_block_stop", "index": index}
        stop = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
        counts = {"input_tokens": None, "output_tokens": usage["output_tokens"]}
        yield {"type": "message_delta", "delta": stop, "usage": counts}
        yield {"type": "message_stop"}
