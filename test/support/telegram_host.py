"""Fixtures and helpers for the tests that run the Telegram adapter in a host."""

import pytest
from mock_telegram import ADA, GROUP, TOKEN, MockTelegram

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
