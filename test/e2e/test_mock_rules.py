"""Other tests lean on the mock model's strictness, so it has to be real."""

import pytest
from mock_rules import Rejected, check_request

USER = {"role": "user", "content": "hi"}
RESULT = {"role": "tool", "tool_call_id": "a", "content": "done"}
JPEG_AS_PNG = {"type": "image_url", "image_url": {"url": "data:image/png;base64,/9j/"}}


def caller(name="f", arguments="{}", **more):
    made = {"id": "a", "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "content": None, "tool_calls": [made], **more}


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"messages": [USER, caller(), USER]}, "no tool message"),
        ({"messages": [USER, RESULT]}, "answers no call"),
        ({"messages": [USER, caller(name="a.b"), RESULT]}, "invalid tool name"),
        ({"messages": [USER, caller(arguments='{"cu'), RESULT]}, "arguments"),
        ({"messages": [USER, caller(content=""), RESULT]}, "must be null"),
        ({"messages": [USER, caller(reasoning_content="another's"), RESULT]}, "Extra inputs"),
        ({"messages": [USER, {"role": "assistant", "content": "so"}]}, "last role"),
        ({"messages": [{"role": "user", "content": [JPEG_AS_PNG]}]}, "not image/png"),
        ({"tools": []}, "1 to 128"),
        ({"tool_choice": "auto"}, "only allowed with tools"),
    ],
)
def test_it_rejects(fields, complaint):
    issued = [("reasoning_content", "its own")]
    sound = {"model": "m", "messages": [USER, caller(reasoning_content="its own"), RESULT]}
    check_request(sound, issued)
    with pytest.raises(Rejected, match=complaint):
        check_request(sound | fields, issued)
