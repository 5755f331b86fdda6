"""Tests a plugin with no host.

from ndfc.testing import FakeHost
from plugin import plugin

def test_it_signs():
    host = FakeHost(plugin, config={"signature": "-- Ada"})
    assert host.event("review_reply", text="Hi").text == "Hi -- Ada"
"""

from .fake_host import FakeHost, Outcome
from .shapes import PluginError

__all__ = ["FakeHost", "Outcome", "PluginError"]
