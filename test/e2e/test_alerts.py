"""What the owners are told, through the OneBot and Telegram mocks."""

import os
import re
import signal

import pytest
from harness import Refused, free_port, wait_until
from mock_model import error, prompt_text, say
from mock_onebot import MockOneBot, text_of
from mock_telegram import ADA, TOKEN
from poller import kill, wait_health, wait_reply
from puppet import Puppet
from telegram_host import telegram

__all__ = ["telegram"]

QQ_OWNER = "onebot:7"
TELEGRAM_OWNER = f"telegram:{ADA['id']}"
QUICK = "[plugin.alerts]\ngrace_seconds = 0\nrepeat_minutes = 0\nhourly_limit = 3600\n"
RETRY_ONCE = "[reply]\nmax_retries = 1\nretry_delays = 0.01\n"


def troubles(host):
    return {(each["kind"], each["subject"]): each for each in host.ask("troubles")}


def mark(host, word):
    """Raises a trouble that is told at once. What comes before its alert was told earlier."""
    host.ask("trouble", name="alerts", kind="mark", subject=word, state="spent", detail=word)


class Qq:
    def __init__(self, start_host):
        self.start_host = start_host
        self.port = free_port()
        self.clients = []

    def start(self, config="", bot="", owners=QQ_OWNER, plugins=(), env=None):
        config = f"[bot]\nowners = {owners}\n{bot}\n{config}\n"
        config += f"[plugin.onebot]\nlisten = 127.0.0.1:{self.port}\n"
        self.host = self.start_host(config, plugins=["onebot", "alerts", *plugins], env=env)
        return self.host

    def dial(self, account=100):
        self.clients.append(MockOneBot(self.port, account, None))
        return self.clients[-1]

    def next(self):
        """The next message to the owner."""
        action = self.clients[-1].next()
        assert (action["action"], action["params"]["user_id"]) == ("send_private_msg", 7)
        return text_of(action)


@pytest.fixture
def qq(start_host):
    stage = Qq(start_host)
    yield stage
    for client in stage.clients:
        client.close()


def start_connected(qq, config="", **options):
    """With no grace, the wait for the client is an outage too, so that is not told."""
    host = qq.start(QUICK + "ignore = platform:connecting, replies\n" + config, **options)
    qq.dial()
    wait_health(host, "onebot", "ok")
    return host


def test_the_model_is_down_and_back_and_a_restart_repeats_neither(qq, model):
    host = start_connected(qq, RETRY_ONCE, bot="timezone = Asia/Shanghai")
    model.respond = lambda body: error(500, "cannot parse hello")
    host.post("test:1", "hello")
    down = qq.next()
    assert re.match(r"⚠ The model \[model.actor\] has been failing since \w+ \d+ \d\d:\d\d", down)
    assert "check-model" in down
    assert down.endswith("HTTP 500 (the host's log has the provider's words)")
    assert "cannot parse hello" in host.log
    before = troubles(host)["model", "actor"]
    assert before in host.status()["troubles"]
    assert re.search(r"model +actor +down .* HTTP 500", host.cli("status").stdout)

    host.settle("onebot:100:private:7")
    kill(host, "alerts")
    host.settle("test:1")
    host.kill()
    host.restart()
    qq.dial()
    assert troubles(host)["model", "actor"] == before
    model.respond = None
    host.post("test:2", "hello")
    assert qq.next().startswith("✓ The model [model.actor] is back")
    assert len(model.requests) == 3


def test_one_failed_request_is_no_trouble(qq, model):
    host = start_connected(qq, RETRY_ONCE)
    adapter = host.adapter()
    model.script(error(500, "oops"), say("fine"))
    host.post("test:1", "hello")
    assert adapter.next()["text"] == "fine"
    mark(host, "first")
    assert "alerts reports mark first as spent" in qq.next()


def test_a_refused_key_is_told_in_chinese_and_kept_from_the_model(qq, model):
    config = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\napi_key_env = KEY\n"
    config += "[reply]\nmax_retries = 0\n"
    host = start_connected(qq, config, bot="language = zh", env={"KEY": "sk-very-secret"})
    model.script(error(401, "Incorrect API key provided: sk-very-secret, sk-ve***et"))
    host.post("test:1", "hello")
    told = qq.next()
    assert "[model.actor] 的密钥" in told
    assert "sk-" not in told
    assert "sk-very-secret" not in str(host.status())

    qq.clients[-1].say("在吗")
    assert sorted(qq.next()[:4] for _ in range(2)) == ["echo", "✓ 模型"]
    qq.clients[-1].say("还在吗")
    assert qq.next() == "echo: 还在吗"
    assert not any("model.actor" in prompt_text(body) for body in model.requests)


def test_an_owner_is_told_in_a_chat_that_is_switched_off(qq):
    host = start_connected(qq, "[chat.*]\nenabled = false\n")
    mark(host, "first")
    assert "mark first" in qq.next()


def test_a_spent_quota_is_told(qq, model):
    host = start_connected(qq)
    words = "You exceeded your current quota, see http://ops:hunter2@127.0.0.1/why?key=k1 now"
    model.script(error(429, words, code="insufficient_quota"))
    host.post("test:1", "hello")
    assert "credit or quota is used up" in qq.next()
    assert troubles(host)["model", "actor"]["detail"].endswith("see http://127.0.0.1/why now")


def start_both(qq, telegram, settings=QUICK + "ignore = platform:connecting\n", **options):
    telegram.open()
    telegram.compose("/start")
    config = f"{settings}[plugin.telegram]\nbase_url = {telegram.url}\npoll_seconds = 1\n"
    host = qq.start(
        config,
        owners=f"{QQ_OWNER}, {TELEGRAM_OWNER}",
        plugins=["telegram"],
        env={"TELEGRAM_BOT_TOKEN": TOKEN},
        **options,
    )
    qq.dial()
    wait_health(host, "onebot", "ok")
    wait_health(host, "telegram", "ok")
    return host


def test_an_outage_is_news_elsewhere_and_history_on_its_own_platform(qq, telegram):
    host = start_both(qq, telegram)
    qq.clients[-1].drop()
    [down] = telegram.wait_sent(1)
    assert down["chat_id"] == ADA["id"]
    assert down["text"].startswith("⚠ The platform onebot has been down since")
    assert [reply["stream_id"] for reply in host.ask("replies")] == [f"telegram:9:{ADA['id']}"]

    qq.dial()
    assert re.match("✓ The platform onebot was down from .* to .*, and is back", qq.next())
    assert telegram.wait_sent(2)[1]["text"].startswith("✓ The platform onebot is back")


def test_a_refused_token_is_told_without_it(qq, telegram):
    start_both(qq, telegram)
    telegram.token = "9:revoked"
    told = qq.next()
    assert told.startswith("⚠ The token for the platform telegram has been refused")
    assert TOKEN not in told
    telegram.token = TOKEN
    assert "telegram is back" in qq.next()
    assert "telegram was down from" in telegram.wait_sent(1)[0]["text"]


def test_an_adapter_that_stays_dead_is_told(qq, tmp_path):
    puppet = Puppet(tmp_path, manifest={"platform": "puppet"})
    host = start_connected(qq, plugins=[puppet.spec])
    puppet.order(init="exit")
    os.kill(host.plugin("puppet")["pid"], signal.SIGKILL)
    assert qq.next().startswith("⚠ The adapter puppet has not kept running")
    puppet.order(init=None)
    assert "puppet is back" in qq.next()


@pytest.mark.parametrize("by_restart", [False, True])
def test_a_platform_that_is_removed_is_not_said_to_be_back(qq, by_restart):
    host = start_connected(qq)
    host.ask("report", name=host.adapter().manifest["name"], health="down")
    assert "has been down" in qq.next()
    host.settle("onebot:100:private:7")
    if by_restart:
        host.restart()
        qq.dial()
    else:
        host.ask("remove_plugin", name=next(iter(troubles(host)))[1])
    wait_until(lambda: not troubles(host))
    mark(host, "next")
    assert qq.next().startswith("⚠ alerts reports mark next")


def test_of_two_accounts_the_one_that_works_tells_of_the_other(qq):
    host = start_connected(qq)
    first = qq.clients[0]
    first.say("hello")
    assert qq.next() == "echo: hello"
    qq.dial(200)
    wait_until(lambda: "200" in host.plugin("onebot")["detail"])
    found = host.ask("private_chat", platform="onebot", sender_id="7")
    assert found == {"stream_id": "onebot:100:private:7"}
    first.heartbeat(online=False)
    assert "100 (offline: log it in to QQ again)" in qq.next()


def test_waiting_drafts_are_told_and_the_alert_is_no_draft(qq):
    host = start_connected(qq, "[reply]\nauto_publish = false\n")
    host.post("test:1", "hello")
    assert re.match("⚠ Drafts have been waiting since .*: 1 now", qq.next())
    [draft] = host.ask("replies", state="draft")
    host.ask("approve", ids=[draft["id"]])
    wait_until(lambda: [*troubles(host)] == [("replies", "queued")])
    host.adapter().next()
    wait_until(lambda: not troubles(host))
    mark(host, "next")
    assert "mark next" in qq.next()


def test_a_budget_is_told_when_nearly_and_wholly_spent_and_when_raised(qq, model):
    config = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\nprice_in = 10000\n"
    config += "[plugin.guard]\ndaily_cost_per_conversation = 2.5\n"
    host = start_connected(qq, config, plugins=["guard"])
    adapter = host.adapter()
    model.respond = lambda body: say("hi").using(100, 0)
    for _ in range(2):
        host.post("test:1", "hello")
        adapter.next()
    budget = "The budget daily_cost_per_conversation = 2.5 for test:1"
    assert qq.next().startswith(f"⚠ {budget} is nearly spent: 80% or more")
    host.post("test:1", "hello")
    assert qq.next().startswith(f"⚠ {budget} is spent. The bot is silent in that chat until")
    host.ask("reload", name="guard")
    assert host.reconfigure(host.config_file.read_text().replace("= 2.5", "= 25"))
    assert qq.next().startswith(f"✓ {budget} no longer holds the bot back")


def test_what_began_while_the_plugin_was_away_is_told_once(qq, model):
    host = start_connected(qq, RETRY_ONCE)
    host.ask("remove_plugin", name="alerts")
    model.respond = lambda body: error(500, "oops")
    host.post("test:1", "hello")
    wait_until(lambda: troubles(host))
    host.ask("add_plugin", spec="alerts")
    assert "has been failing" in qq.next()
    host.ask("reload", name="alerts")
    mark(host, "next")
    assert qq.next().startswith("⚠ alerts reports mark next")


def test_a_letter_that_was_saved_is_sent_after_a_crash_unless_it_was_before(qq):
    host = start_connected(qq)
    host.ask("remove_plugin", name="alerts")
    letters = [{"stream_id": "onebot:100:private:7", "text": w, "once": w} for w in ("one", "two")]
    host.ask("send", **letters[0])
    host.ask("save", key="alerts.ledgers", value={"letters": letters})
    host.ask("add_plugin", spec="alerts")
    assert [qq.next(), qq.next()] == ["one", "two"]


def test_any_adapter_can_say_where_its_private_chats_are(start_host):
    host = start_host("[bot]\nowners = Test:ada, test:ada, fax:1\n" + QUICK, plugins=["alerts"])
    host.wait_log('the owner fax:1 cannot be reached: no adapter for the platform "fax" is running')
    assert "the owner fax:1 cannot be reached" in host.cli("check-config").stderr
    adapter = host.adapter()
    name = adapter.manifest["name"]
    mark(host, "early")
    host.wait_log("the owner test:ada cannot be reached: they have not written to the bot")
    with pytest.raises(Refused, match="must start with the adapter's platform"):
        host.ask("report", name=name, health="ok", private_chats=["other:{id}"])
    host.ask("report", name=name, health="ok", private_chats=["test:dm/{id}"])
    told = adapter.next()
    assert (told["stream_id"], told["chat_type"]) == ("test:dm/ada", "private")
    mark(host, "late")
    assert "mark late" in adapter.next()["text"]


def test_an_owner_is_told_where_they_wrote_in_private_if_the_adapter_does_not_say(start_host):
    config = QUICK + "[chat.*]\nenabled = false\n"
    host = start_host(config)
    assert not host.plugin("alerts")
    host.post("test:old room", "hello")
    host.post("test:room 7", "hello")
    host.post("test:group", "hello", chat_type="group")
    host.post("test:bob", "ada", sender_id="bob", quoted={"sender_id": "ada", "text": "hello"})
    host.post("tests:ada", "hello")
    assert host.reconfigure(f"[bot]\nowners = test:ada, test:eve\n{host.config_file.read_text()}")
    wait_until(lambda: (host.plugin("alerts") or {}).get("state") == "ready")
    mark(host, "early")
    adapter = host.adapter()
    assert adapter.next()["stream_id"] == "test:room 7"
    host.wait_log("the owner test:eve cannot be reached: they have not written to the bot")
    host.post("test:x/9", "hello", sender_id="eve")
    told = adapter.next()
    assert told["stream_id"] == "test:x/9" and "mark early" in told["text"]


def test_an_owner_on_the_web_api_has_the_conversation_of_their_id(start_host):
    config = f"[bot]\nowners = web:ops\n[plugin.web]\nlisten = 127.0.0.1:{free_port()}\n"
    host = start_host(config, plugins=["web", "alerts"])
    mark(host, "first")
    assert wait_reply(host, "sent")["stream_id"] == "web:ops"


def test_a_plugins_trouble_is_bounded_and_goes_with_it(start_host):
    host = start_host(plugins=["alerts", "bypass"])
    raised = {"name": "bypass", "kind": "disk", "state": "full"}
    for wrong, complaint in [
        ({"kind": "model"}, "the host's own"),
        ({"name": "nobody"}, "no plugin named"),
        ({"data": {"x": "y" * 3000}}, "2048 bytes"),
    ]:
        with pytest.raises(Refused, match=complaint):
            host.ask("trouble", **raised | wrong)
    with host.control() as peer:
        requests = [
            {"method": "trouble", "params": raised | {"subject": str(n)}} for n in range(501)
        ]
        assert "500 troubles already" in peer.exchange(requests)[-1]["error"]
    with pytest.raises(Refused, match="is the plugin bypass's"):
        host.ask("trouble", name="alerts", kind="disk", subject="1")
    host.ask("remove_plugin", name="bypass")
    wait_until(lambda: not troubles(host))
    assert host.plugin("alerts")["calls"] == 0
