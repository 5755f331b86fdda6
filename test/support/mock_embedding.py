"""OpenAI's /embeddings on loopback, as strict as its spec. It is used like MockModel.

A text's vector is the sum of a random one for each of its words. Words that `.synonyms` maps to the
same word share theirs, and another `.seed` makes it another model. The items of `data` come last
first, since only `index` tells their order. A text of over `.longest` characters gets
llama-server's error.
"""

import base64
import functools
import math
import random
import re
import struct

from mock_model import Answer, MockModel, error, raw
from mock_rules import Rejected

FIELDS = {"input", "model", "encoding_format", "dimensions", "user"}
MOST_INPUTS = 2048


@functools.cache
def word_vector(seed: int, word: str, size: int) -> list[float]:
    dice = random.Random(f"{seed} {word}")
    return [dice.gauss(0, 1) for _ in range(size)]


class MockEmbedding(MockModel):
    route = "/v1/embeddings"

    def __init__(self, key: str | None = None) -> None:
        self.synonyms: dict[str, str] = {}
        self.seed = 0
        self.dimensions = 256
        self.longest = 8192
        super().__init__(key)

    @property
    def texts(self) -> list[str]:
        """All that it was sent."""
        return [text for request in list(self.requests) for text in request["input"]]

    def vector(self, text: str, size: int | None = None) -> list[float]:
        words = [self.synonyms.get(word, word) for word in re.findall(r"\w+", text.lower())]
        parts = [word_vector(self.seed, word, size or self.dimensions) for word in words or [text]]
        total = [sum(column) for column in zip(*parts, strict=True)]
        length = math.hypot(*total)
        return [number / length for number in total]

    def _check(self, body: dict, headers: object) -> None:
        if unknown := set(body) - FIELDS:
            raise Rejected(f"unknown fields: {unknown}")
        texts = body.get("input")
        if not body.get("model") or not isinstance(texts, list):
            raise Rejected("model and input are required")
        if not 0 < len(texts) <= MOST_INPUTS or not all(isinstance(t, str) and t for t in texts):
            raise Rejected(f"input must be 1 to {MOST_INPUTS} texts, none of them empty")
        if body.get("encoding_format", "float") not in ("float", "base64"):
            raise Rejected("encoding_format is invalid")

    def _answer(self, answer: Answer | None, body: dict) -> Answer:
        answer = answer or Answer()
        if answer.body is not None or answer.hang_up:
            return super()._answer(answer, body)
        if answer.gate:
            super()._answer(answer.gate.hold(raw({})), body)
        if (size := max(map(len, body["input"]))) > self.longest:
            return error(500, f"input ({size} tokens) is too large to process.")
        data = []
        for index, text in enumerate(body["input"]):
            vector: list[float] | str = self.vector(text, body.get("dimensions"))
            if body.get("encoding_format") == "base64":
                vector = base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()
            data.insert(0, {"object": "embedding", "index": index, "embedding": vector})
        tokens = sum(len(text.split()) for text in body["input"])
        usage = {"prompt_tokens": tokens, "total_tokens": tokens}
        return raw({"object": "list", "model": body["model"], "data": data, "usage": usage})
