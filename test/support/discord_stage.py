"""Fixtures and helpers for the tests that run the Discord adapter in a host."""

import pytest
from harness import wait_until
from mock_discord import TOKEN, MockDiscord
from mock_discord_objects import ADA, GENERAL, GUILD, ME, THREAD

AT_ME = f"<@{ME['id']}>"


def stream(channel, guild=GUILD):
    """For a DM, `channel` is the person's id and `guild` is "dm"."""
    return f"discord:{ME['id']}:{guild}:{channel}"


PRIVATE = stream(ADA["id"], "dm")
DEN = stream(GENERAL)
PLANS = stream(f"{GENERAL}:{THREAD}")


@pytest.fixture
def discord():
    site = MockDiscord()
    yield site
    site.close()


@pytest.fixture
def start(discord, start_host):
    """Starts a host. Unless `live` is false, it waits until the adapter has a session, since
    Discord keeps nothing for a bot that has none. `settings` may go on with other sections."""

    def start(settings="", token=TOKEN, url=None, up=True, live=True, env=None, **options):
        if up:
            discord.open()
        config = (
            f"[plugin.discord]\nbase_url = {url or discord.base_url}\n"
            f"token_env = DISCORD_BOT_TOKEN\n{settings}\n"
        )
        plugins = ["discord", *options.pop("plugins", ())]
        env = {"DISCORD_BOT_TOKEN": token} | (env or {})
        host = start_host(config, plugins=plugins, env=env, **options)
        if up and live:
            discord.gateway.wait_live()
        return host

    return start


def saved(host):
    return host.ask("load", key=f"discord.session.{ME['id']}")


def wait_saved(host, discord):
    """Waits until a restart would be sent nothing again."""
    last = len(discord.gateway.wait_live().session.events)
    wait_until(lambda: (saved(host)["position"] or {}).get("sequence") == last)
