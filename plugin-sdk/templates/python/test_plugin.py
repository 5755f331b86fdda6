"""Tests the plugin with no host. Run `pytest`, or this file."""

from ndfc.testing import FakeHost
from plugin import plugin


def test_it_signs_a_reply() -> None:
    host = FakeHost(plugin, config={"signature": "-- Ada"})
    assert host.event("review_reply", text="Hello").text == "Hello -- Ada"


if __name__ == "__main__":
    test_it_signs_a_reply()
    print("passed")
