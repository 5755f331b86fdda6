"""Fixtures and helpers for the tests that run the Telegram adapter in a host."""

import pytest
from harness import wait_until
from mock_telegram import ADA, GROUP, TOKEN, MockTelegram
from poller import stored

PRIVATE = f"telegram:9:{ADA['id']}"
DEN = f"telegram:9:{GROUP}"


@pytest.fixture
def telegram():
    site = MockTelegram()
    yield site
    site.close()


@pytest.fixture
def start(telegram, start_host):
    def start(settings="", token=TOKEN, url=telegram.url, up=True):
        if up:
            telegram.open()
        config = f"[plugin.telegram]\nbase_url = {url}\n{settings}\n"
        return start_host(config, plugins=["telegram"], env={"TELEGRAM_BOT_TOKEN": token})

    return start


def heard(host, stream_id, count):
    """What people have written there, once that is at least `count` messages."""

    def messages():
        return [message for message in stored(host, stream_id) if not message.get("from_bot")]

    wait_until(lambda: len(messages()) >= count)
    return messages()
