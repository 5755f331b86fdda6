"""Every model call is counted once, and has a cost where its task has a price."""

import json
import shutil
import sqlite3
import subprocess

import pytest
from harness import ROOT, Refused, wait_until
from mock_anthropic import MockAnthropic
from mock_model import MockModel, error, prompt_text, raw, say, text
from web_stage import Web

STREAM = "test:1"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(24)
PATIENT = "[process.guard]\ntimeout_ms = 60000\n"
CAP = {"key": "guard:daily_tokens::", "window_seconds": 1, "amount": 0}
PRICES = "price_in = 2\nprice_cached = 0.5\nprice_out = 10\n"


def task(name, model, more=""):
    return f"[model.{name}]\nbase_url = {model.url}\nmodel = {name}-model\n{more}\n"


def pictures(count):
    return [{"data": PNG + bytes([number])} for number in range(count)]


def talk(host, words="hello", stream=STREAM, **fields):
    host.post(stream, words, **fields)
    host.settle(stream)
    return host.ask("traces", stream_id=stream, limit=1)[0]


def said(host, *args):
    done = host.cli(*args)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def by(name, sums, field="tokens"):
    return {each[name]: each[field] for each in sums}


def asked(model, name):
    return [body for body in model.requests if body["model"] == f"{name}-model"]


def without_usage(words):
    message = {"role": "assistant", "content": words}
    return raw({"choices": [{"message": message, "finish_reason": "stop"}]})


def billed_failure(tokens):
    """The model has spent all its tokens on reasoning, and written nothing."""
    choice = {"message": {"role": "assistant", "content": ""}, "finish_reason": "length"}
    usage = {"prompt_tokens": tokens - 1, "completion_tokens": 1, "total_tokens": tokens}
    return raw({"choices": [choice], "usage": usage})


def watch_usage(host):
    heard = []

    def handle(event, params):
        if event == "on_model_usage":
            heard.append(params)

    host.attach({"name": "till", "protocol": 1, "subscribe": [{"event": "on_model_usage"}]}, handle)
    return heard


def guarded(start_host, model, rules):
    config = task("actor", model) + task("vision", model) + PATIENT + f"[plugin.guard]\n{rules}\n"
    host = start_host(config, plugins=["guard"])
    host.adapter()
    return host


# Counting


def test_each_kind_of_call_is_counted_once_everywhere(start_host, model):
    config = task("actor", model, "fallback = spare") + task("spare", model) + task("vision", model)
    host = start_host(config + task("other", model))
    host.adapter()
    heard = watch_usage(host)
    model.script(text("a cat").using(990, 10), billed_failure(200), say("hi").using(27, 3))
    trace = talk(host, images=pictures(1))
    model.script(text("4").using(3, 1), text("5").using(49_999, 1), billed_failure(600_000))
    host.ask("complete", prompt="?", task="other", stream_id=STREAM)
    host.ask("complete", prompt="?", task="other")
    with pytest.raises(Refused):
        host.ask("complete", prompt="?", task="other", stream_id="test:unknown")

    costs = host.ask("costs")
    tasks = {"vision": 1000, "actor": 200, "spare": 30, "other": 650_004}
    assert by("task", costs["tasks"]) == tasks
    assert by("stream_id", costs["conversations"]) == {STREAM: 1234}
    assert (costs["total"]["calls"], trace["tokens"]) == (6, 1230)
    assert host.status()["chat"]["tokens"] == sum(tasks.values())
    wait_until(lambda: len(heard) == 6)
    assert [(e["task"], e["usage"]["total_tokens"], e["stream_id"]) for e in heard] == [
        ("vision", 1000, STREAM),
        ("actor", 200, STREAM),
        ("spare", 30, STREAM),
        ("other", 4, STREAM),
        ("other", 50_000, ""),
        ("other", 600_000, ""),
    ]
    assert len({each["usage_id"] for each in heard}) == 6
    assert "[model.actor], 199 tokens in, 1 out; [model.spare], 27 tokens in" in said(host, "why")


def test_the_search_for_what_is_refused_is_counted_once(start_host, model):
    host = guarded(start_host, model, "daily_tokens = 1000000")
    answered = []

    def censor(body):
        if "forbidden" in prompt_text(body):
            return error(400, "Content Exists Risk")
        answered.append(body)
        return say("hi").using(90, 10)

    model.respond = censor
    for words in ("hello", "forbidden words", "hello again"):
        talk(host, words, chat_type="group")
    traces = host.ask("traces", stream_id=STREAM)
    tries = [step for trace in traces for step in trace["steps"] if step["kind"] == "try"]
    assert any("usage" in step for step in tries)
    assert sum(trace["tokens"] for trace in traces) == 100 * len(answered)
    assert host.ask("costs")["total"]["tokens"] == host.ask("count", **CAP)["total"]
    assert host.ask("costs")["total"]["tokens"] == 100 * len(answered)
    why = said(host, "why")
    assert "failed (the provider refuses the content)" in why
    assert "asked in order to find what the provider refuses" in why


def test_the_rehearsal_and_a_failure_without_usage_count_for_nothing(start_host, model):
    host = start_host("[model.actor]\nbase_url =\n" + PRICES + task("other", model, PRICES))
    host.adapter()
    assert talk(host)["outcome"] == "replied"
    model.script(error(500, "down"))
    with pytest.raises(Refused):
        host.ask("complete", prompt="?", task="other")
    assert host.ask("costs")["total"]["calls"] == 0
    assert said(host, "costs") == "No model calls in this time."


def test_an_answer_without_usage_is_estimated_and_a_picture_is_not_counted_as_text(
    start_host, model
):
    host = start_host(task("actor", model, PRICES) + task("vision", model))
    host.adapter()
    model.script(without_usage("a cat"), without_usage("word " * 20), without_usage("four " * 80))
    talk(host, images=[{"data": PNG + bytes(500_000)}])
    host.ask("complete", prompt="word " * 800)
    costs = host.ask("costs")
    assert 1000 < by("task", costs["tasks"])["vision"] < 1200
    rest = costs["total"]["tokens"] - costs["conversations"][0]["tokens"]
    assert 1100 <= rest < 1110
    assert costs["total"]["estimated_calls"] == 3
    assert "by estimate" in said(host, "why")
    assert "1 call had no price; the tokens of 3 calls are estimated" in said(host, "status")


# The guard


@pytest.mark.parametrize("cap", ["", "_per_sender", "_per_conversation"])
def test_a_cap_stops_the_pictures_of_one_message_and_of_later_ones(start_host, model, cap):
    host = guarded(start_host, model, f"daily_tokens{cap} = 250")
    model.respond = lambda body: text("a cat").using(90, 10)
    assert talk(host, images=pictures(4))["decided_by"] == "guard"
    for _ in range(5):
        talk(host, images=pictures(4))
    assert (len(asked(model, "vision")), len(asked(model, "actor"))) == (3, 0)
    assert "the picture is not described, since" in said(host, "why")
    assert host.cli("replay", STREAM).returncode == 0
    assert host.status()["chat"]["tokens"] == 300


def test_a_cap_holds_though_another_plugin_is_slow_to_pass_the_usage_on(start_host, model):
    host = guarded(start_host, model, "daily_tokens = 100")
    model.respond = lambda body: text("a cat").using(90, 10)
    first = [{"event": "on_model_usage", "weight": 900, "timeout_ms": 60000}]

    def dawdle(event, params):
        for _ in range(50 if event == "on_model_usage" else 0):
            host.status()

    host.attach({"name": "slow", "protocol": 1, "subscribe": first}, dawdle)
    assert talk(host, images=pictures(4))["decided_by"] == "guard"
    assert len(model.requests) == 1


def test_a_replay_with_a_new_cap_counts_what_was_estimated(start_host, model):
    host = guarded(start_host, model, "")
    model.respond = lambda body: without_usage("hi")
    talk(host)
    talk(host)
    assert host.cli("replay", STREAM, "--plugin", "guard", "--no-default-plugins").returncode == 0
    host.config_file.write_text(host.config_file.read_text() + "daily_tokens = 10\n")
    replayed = host.cli("replay", STREAM, "--plugin", "guard", "--no-default-plugins")
    assert "(daily_tokens)" in replayed.stdout, replayed.stderr


def test_pictures_are_charged_to_their_own_sender(start_host, model):
    host = guarded(start_host, model, "daily_tokens_per_sender = 150")
    model.respond = lambda body: text("a cat").using(90, 10)
    talk(host, images=pictures(4), chat_type="group", sender_id="ada")
    trace = talk(host, images=pictures(1), chat_type="group", sender_id="bo")
    assert (len(asked(model, "vision")), trace["outcome"]) == (3, "replied")


@pytest.mark.parametrize("answer", [billed_failure(100), without_usage("word " * 100)])
def test_a_cap_holds_for_billed_failures_and_for_answers_without_usage(start_host, model, answer):
    host = guarded(start_host, model, "daily_tokens = 100\n[reply]\nmax_retries = 0")
    model.script(answer)
    talk(host)
    assert talk(host)["decided_by"] == "guard"
    assert len(model.requests) == 1


def test_a_call_for_no_conversation_counts_towards_the_whole_cap(start_host, model):
    host = guarded(start_host, model, "daily_tokens = 200")
    for _ in range(2):
        host.ask("complete", prompt="?")
    wait_until(lambda: host.ask("count", **CAP)["total"] == 220)
    assert talk(host)["decided_by"] == "guard"


@pytest.mark.parametrize("overruled", [False, True])
def test_a_blacklisted_senders_pictures_cost_nothing(start_host, model, overruled):
    host = guarded(start_host, model, "blacklist = troll")
    if overruled:
        first = [{"event": "on_message_received", "weight": 900}]
        manifest = {"name": "lenient", "protocol": 1, "subscribe": first}
        host.attach(manifest, lambda event, _: None if event == "init" else {"decision": "stop"})
    talk(host, images=pictures(3), chat_type="group", sender_id="troll")
    assert talk(host, chat_type="group")["outcome"] == "replied"
    assert asked(model, "vision") == []


def test_a_blacklisted_senders_pictures_do_not_reach_an_actor_that_sees(start_host, model):
    host = guarded(start_host, model, "blacklist = troll\n[plugin]\nnative_multimodal = true")
    talk(host, images=pictures(3), chat_type="group", sender_id="troll")
    talk(host, images=pictures(1), chat_type="group")
    assert json.dumps(model.requests).count("data:image/png") == 1


def test_a_bot_that_is_switched_off_describes_no_picture(start_host, model):
    host = start_host("[plugin]\nenabled = false\n" + task("actor", model) + task("vision", model))
    assert talk(host, images=pictures(1))["outcome"] == "disabled"
    assert model.requests == []


# Money


def test_money_shows_everywhere_and_outlasts_a_restart_and_new_prices(start_host, model):
    web = Web(start_host, task("actor", model, PRICES) + task("vision", model, "price_in = 100"))
    host = web.host
    host.adapter()
    cached = {"prompt_tokens_details": {"cached_tokens": 400_000}}
    model.script(text("a cat").using(3, 0), say("hi").using(1_000_000, 50_000, **cached))
    assert talk(host, images=pictures(1))["cost"] == pytest.approx(1.9003)
    model.script(say("hi").using(50_000, 0))
    talk(host, stream='test:"2"')
    host.config_file.write_text(
        host.config_file.read_text().replace("price_in = 2", "price_in = 9")
    )
    host.restart()

    [day] = by("day", host.ask("costs")["days"])
    status = said(host, "status")
    for words in (
        "Cost 2.00 today, 2.00 in all",
        f"by day {day} 2.00",
        "by task actor 2.00, vision 0.000300",
        'today test:1 1.90, test:"2" 0.100',
    ):
        assert words in status
    page = web.get("/metrics").text
    for line in (
        'ndfc_cost_total{task="actor"} 2',
        f'ndfc_day_cost{{day="{day}"}} 2.0003',
        "ndfc_cost_today 2.0003",
        'ndfc_conversation_cost_today{stream_id="test:\\"2\\""} 0.1',
    ):
        assert line in page.splitlines()
    if shutil.which("promtool"):
        subprocess.run(["promtool", "check", "metrics"], input=page, text=True, check=True)

    host.stop()
    why = said(host, "why", STREAM)
    assert "1,050,003 tokens, cost 1.90)" in why
    assert "400,000 cached, cost 1.90)" in why
    assert (
        f"cost 1.90 in the last 7 days; by task: actor 1.90, vision 0.000300; by day: {day}" in why
    )
    assert "actor 2 1,050,000 400,000 50,000 2.00" in said(host, "costs")
    one = json.loads(host.cli("costs", "--stream", STREAM, "--json").stdout)
    assert by("stream_id", one["conversations"], "cost") == {STREAM: pytest.approx(1.9003)}
    assert one["total"]["cost"] == pytest.approx(1.9003)


def test_a_fallback_has_its_own_price_and_reasoning_in_the_total_is_paid_for(start_host, model):
    with MockModel() as spare:
        config = task("actor", model, "fallback = spare\nprice_in = 1\nprice_out = 1")
        host = start_host(config + task("spare", spare, "price_out = 1000"))
        model.script(billed_failure(500_000))
        spare.script(text("4").using(10, 10, total_tokens=1010))
        assert host.ask("complete", prompt="?")["cost"] == pytest.approx(1.5)
    assert by("task", host.ask("costs")["tasks"], "cost") == {"spare": 1, "actor": 0.5}


def test_tokens_written_to_the_cache_have_their_own_price(start_host):
    with MockAnthropic() as model:
        host = start_host(task("actor", model, PRICES + "price_cache_write = 7\napi = anthropic"))
        host.adapter()
        talk(host)
        talk(host)
    prices = {
        "input_tokens": 2,
        "cache_read_input_tokens": 0.5,
        "cache_creation_input_tokens": 7,
        "output_tokens": 10,
    }
    used = {kind: sum(usage[kind] for usage in model.usages) for kind in prices}
    assert used["cache_read_input_tokens"] and used["cache_creation_input_tokens"]
    cost = sum(used[kind] * price for kind, price in prices.items()) / 1e6
    assert host.ask("costs")["total"]["cost"] == pytest.approx(cost)


def test_without_prices_nothing_shows_a_cost(start_host):
    web = Web(start_host)
    web.host.adapter()
    assert talk(web.host)["cost"] is None
    assert web.host.ask("complete", prompt="?")["cost"] is None
    assert web.host.ask("costs")["total"]["cost"] is None
    for shown in (said(web.host, "status"), said(web.host, "why"), web.get("/metrics").text):
        assert "cost" not in shown.lower()
    assert "actor 2 200 0 20 no price" in said(web.host, "costs")


def test_days_are_local_and_a_period_takes_only_its_own(start_host, model):
    host = start_host(task("actor", model, PRICES), env={"TZ": "<+14>-14"})
    host.adapter()
    talk(host)
    host.stop()
    host.env["TZ"] = "<-12>12"  # At any hour it is an earlier day there.
    host.start().adapter()
    talk(host)
    host.stop()
    host.env["TZ"] = "<+14>-14"
    for days, count in ((1, 1), (3, 2), (2**62, 2)):
        costs = json.loads(host.cli("costs", "--days", days, "--json").stdout)
        assert len(costs["days"]) == costs["conversations"][0]["calls"] == count
    assert host.cli("costs", "--days", 0).returncode == 2
    assert host.cli("costs", "--stream", "test:2").returncode == 1


def test_old_days_of_a_conversation_are_swept_and_the_sums_stay(start_host, model):
    host = start_host("[host]\nkeep_history_days = 5\n" + task("actor", model, PRICES))
    host.adapter()
    talk(host)
    host.stop()
    with sqlite3.connect(host.state_dir / "ndfc.db") as database:
        database.execute("UPDATE spending SET time = time - 6 * 86400000")
    database.close()
    host.start()
    wait_until(lambda: host.ask("costs")["conversations"] == [])
    assert host.ask("costs")["total"]["cost"] == pytest.approx(0.0003)


def test_a_store_of_version_1_is_read_and_keeps_its_tokens(start_host, tmp_path):
    state = tmp_path / "old"
    state.mkdir(mode=0o700)
    database = sqlite3.connect(state / "ndfc.db")
    database.executescript((ROOT / "test/fixtures/version-1.sql").read_text())
    [(tokens,)] = database.execute("SELECT sum(tokens) FROM activity")
    database.close()
    other = start_host()
    assert said(other, "costs", "--state-dir", state) == "No model calls in this time."
    assert start_host(state_dir=state).status()["chat"]["tokens"] >= tokens > 0
