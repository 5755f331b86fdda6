"""OpenAI's /audio/transcriptions on loopback, as strict as its spec. It is used like MockModel.

A request is listed as its fields, with `file` as (name, bytes). `heard("words")` is an answer.
A file of a kind that the spec does not list gets 400, but is no fault of the client's.
"""

import email
import email.policy
import re

from mock_model import MockModel, error, raw
from mock_rules import Rejected

FIELDS = {"file", "model", "language", "prompt", "response_format", "temperature", "stream"}
FORMATS = {"json", "text", "srt", "verbose_json", "vtt"}
MOST_BYTES = 25 * 1024 * 1024
MPEG = rb"ID3|\xff[\xe0-\xff]"
STARTS = {
    "flac": rb"fLaC",
    "m4a": rb"....ftyp",
    "mp3": MPEG,
    "mp4": rb"....ftyp",
    "mpeg": MPEG,
    "mpga": MPEG,
    "ogg": rb"OggS",
    "wav": rb"RIFF....WAVE",
    "webm": rb"\x1a\x45\xdf\xa3",
}


def heard(words, usage=None):
    return raw({"text": words, "usage": usage or {"type": "duration", "seconds": 2}})


class MockSpeech(MockModel):
    route = "/v1/audio/transcriptions"

    def _read(self, headers, data):
        if headers.get_content_type() != "multipart/form-data":
            raise Rejected("the Content-Type must be multipart/form-data")
        head = f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode()
        fields = {}
        for part in email.message_from_bytes(head + data, policy=email.policy.HTTP).iter_parts():
            content, name = part.get_payload(decode=True), part.get_filename()
            key = part.get_param("name", header="Content-Disposition")
            fields[key] = (name, content) if name else content.decode()
        return fields

    def _check(self, body, headers):
        if unknown := set(body) - FIELDS:
            raise Rejected(f"unknown fields: {unknown}")
        if not body.get("model") or not isinstance(body.get("file"), tuple):
            raise Rejected("model and file are required")
        if body.get("response_format", "json") not in FORMATS:
            raise Rejected("response_format is invalid")
        if not 0 <= float(body.get("temperature", 0)) <= 1:
            raise Rejected("temperature must be from 0 to 1")

    def _answer(self, answer, body):
        name, content = body["file"]
        start = STARTS.get(name.rpartition(".")[2])
        if len(content) > MOST_BYTES:
            return error(413, "the file is too large")
        if not start or not re.match(start, content, re.DOTALL):
            return error(400, f"Invalid file format. Supported formats: {list(STARTS)}")
        answer = heard(answer) if isinstance(answer, str) else answer or heard("some words")
        return super()._answer(answer, body)
