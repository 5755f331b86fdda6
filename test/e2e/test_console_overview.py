"""The console in Chromium: the overview, costs and plugins."""

import contextlib
import re
import sqlite3

import pytest
from console_stage import go, press
from harness import Refused, free_port, wait_until
from mock_model import error, say
from playwright.sync_api import expect
from poller import kill
from rules_stage import Stage, is_verdict_request
from web_stage import Web

PHONE = {"viewport": {"width": 360, "height": 740}}


def task(name, model, more=""):
    return f"[model.{name}]\nbase_url = {model.url}\nmodel = mock\n{more}\n"


def change(web, section, key, value):
    changes = [{"section": section, "key": key, "value": value}]
    assert web.post("/console/ask/set_settings", {"changes": changes}).status == 200


def concern(page, text):
    return page.locator(".concern", has=page.get_by_role("heading", name=text))


def expect_concerns(page, *titles):
    verdict = "Needs your attention" if titles else "All is well"
    expect(page.locator(".health h2")).to_have_text(verdict)
    expect(page.locator(".concern h3")).to_have_text(list(titles))


def expect_link(place, name, href):
    expect(place.get_by_role("link", name=name, exact=True)).to_have_attribute("href", href)


def test_the_overview_names_what_is_wrong_until_it_is_mended(start_host, visit, model):
    config = (
        task("actor", model, "fallback = spare\ntools = false")
        + task("spare", model)
        + "[model.stray]\n"
    )
    config += "[reply]\nmax_retries = 2\nretry_delays = 0.01\n"
    web = Web(start_host, config, plugins=["guard"])
    web.say("hello")
    page = visit(web, "overview")
    expect_concerns(page)
    expect_link(page, "Guided set-up", "#/setup")

    model.respond = lambda body: error(500, "out of order")
    for conversation in "abc":
        web.host.post(f"web:{conversation}", "anyone?")
    wait_until(lambda: web.host.status()["chat"]["turns"].get("failed") == 3)
    unanswered = "Unanswered messages: 3"
    expect_concerns(page, "The model mock (actor, spare) is not answering", unanswered)
    expect(concern(page, "not answering")).to_contain_text(re.compile("HTTP 500.*Began:"))
    expect(concern(page, unanswered)).to_contain_text("out of order")
    expect_link(concern(page, unanswered), "See them", "#/records")
    legend = ["Answered 1", "Silent 0", "Still unanswered 3"]
    expect(page.locator("figcaption").first.locator("span")).to_have_text(legend)
    expect(page.locator(".today dd")).to_have_text(["1", "0", "3", "110", "–"])

    press(page, "Test")
    expect(page.get_by_text("The model does not work")).to_be_visible()
    model.respond = None
    press(page, "Test")
    expect_concerns(page, unanswered)
    assert [each["last_error"] for each in web.host.status()["models"]] == [""] * 3

    model.respond = lambda body: error(401, "Incorrect API key provided")
    web.host.ask("complete", prompt="hi", task="stray")
    with pytest.raises(Refused):
        web.host.ask("complete", prompt="hi", task="spare")
    stray = "The task stray has no model"
    expect_concerns(page, "The key for the model mock (spare) is refused", unanswered, stray)
    key = "#/settings?section=model.spare&key=api_key_env"
    expect_link(concern(page, "The key"), "Model settings", key)
    change(web, "model.spare", "model", "other")
    change(web, "model.stray", "base_url", model.url)
    web.post("/console/ask/dismiss", {"through": 2**31})
    expect_concerns(page)
    expect(page.locator("figcaption").first).to_contain_text("Still unanswered 0")

    change(web, "plugin.guard", "daily_tokens", 100)
    expect_concerns(page, "A budget is spent: Tokens in 24 hours (100)")
    assert web.say("hello", conversation="d")["outcome"] == "refused"
    expect(concern(page, "Unanswered messages: 1")).to_contain_text("(daily_tokens)")
    expect_link(page, "Change the budget", "#/settings?section=plugin.guard&key=daily_tokens")
    change(web, "plugin.guard", "daily_tokens", 0)
    expect_concerns(page, "Unanswered messages: 1")


def test_every_other_kind_of_trouble_is_told_and_fits_a_phone(start_host, visit):
    config = "[model.actor]\nbase_url =\n[reply]\nauto_publish = false\n"
    config += "[plugin.memory]\nknowledge = nowhere\n"
    config += f"[plugin.onebot]\nlisten = 127.0.0.1:{free_port()}\n"
    web = Web(start_host, config, plugins=["onebot", "memory"])
    web.say("hello")
    change(web, "plugin", "enabled", False)
    for number in range(5):
        subject = f"{number}{'long' * 30}"
        web.host.ask("trouble", name="web", kind="disk", subject=subject, state="full")
    page = visit(web, "overview", **PHONE)
    expect_link(concern(page, "No model is set"), "Set up the bot", "#/setup")
    page.get_by_text("And 2 more").click()
    for title in (
        "is not connected yet",
        "knowledge is left out",
        "wait for you: 1",
        "switched off",
    ):
        expect(concern(page, title)).to_be_visible()
    expect(concern(page, "reports: disk")).to_have_count(5)
    expect_link(concern(page, "not connected"), "Its settings", "#/settings?plugin=onebot")
    assert page.locator("html").evaluate("html => html.scrollWidth") == 360


def test_a_spent_quota_stuck_replies_and_a_switch_are_told_as_they_happen(start_host, visit, model):
    web = Web(start_host, task("actor", model) + "[reply]\nmax_retries = 0\n")
    web.host.adapter().respond = lambda _: {"status": "unknown"}
    page = visit(web, "overview")
    expect_concerns(page)
    change(web, "plugin", "enabled", False)
    expect_concerns(page, "The bot is switched off")
    change(web, "plugin", "enabled", True)

    web.host.post("test:1", "hello")
    stuck = "Replies that may not have arrived: 1"
    expect_concerns(page, stuck)
    model.respond = lambda body: error(429, "no credit", "insufficient_quota")
    with pytest.raises(Refused):
        web.host.ask("complete", prompt="hi")
    expect_concerns(page, "The credit or quota for the model mock (actor) is used up", stuck)
    concern(page, stuck).get_by_role("link", name="Outbox").click()
    expect(page.get_by_text("echo: hello")).to_be_visible()


def test_a_failing_store_is_told(start_host, visit):
    web = Web(start_host)
    web.say("hello")
    web.host.stop()
    with contextlib.closing(sqlite3.connect(web.host.state_dir / "ndfc.db")) as store, store:
        store.execute("UPDATE conversations SET memory = x'c1', busy = 1")
    web.host.start().wait_log("it is damaged")
    expect(concern(visit(web, "overview"), "The store is failing")).to_contain_text("damaged")


def test_a_failing_judge_is_its_models_trouble_and_not_the_plugins(start_host, model):
    config = task("actor", model) + task("judge", model)
    config += "[plugin.preprocess_probability_bypass]\nenabled = false\n"
    stage = Stage(start_host, model, config + "[plugin.preprocess_sub_agent]\ntask_name = judge\n")
    model.respond = lambda body: error(500, "down") if is_verdict_request(body) else say("hi")
    for _ in range(2):
        stage.say("group", "lol")
    wait_until(lambda: "2 failed" in stage.host.plugin("subagent")["detail"])
    troubles = [(each["kind"], each["subject"]) for each in stage.host.ask("troubles")]
    assert troubles == [("model", "judge")]


def add_conversations(host, count):
    """Each has cost a thousandth of its number, yesterday."""
    host.stop()
    with contextlib.closing(sqlite3.connect(host.state_dir / "ndfc.db")) as store, store:
        [(time, day)] = store.execute("SELECT max(time), date(max(day), '-1 day') FROM spending")
        for number in range(1, count + 1):
            row = store.execute(
                "INSERT INTO conversations (stream, chat_type, time) VALUES (?, 'group', ?)",
                (f"test:Room{number}", time),
            )
            store.execute(
                "INSERT INTO spending VALUES (NULL, ?, ?, ?, 'actor', 1, 0, 0, 10, 0, 0, ?)",
                (time, row.lastrowid, day, number / 1000),
            )
    host.start()


def test_costs_by_day_task_and_conversation_with_budgets_and_prices(start_host, visit, model):
    config = task("actor", model, "price_in = 0") + "[bot]\ntimezone = Asia/Kathmandu\n"
    web = Web(start_host, config + "[plugin.guard]\ndaily_cost = 2\n", plugins=["guard"])
    model.respond = lambda body: say("hi").using(100, 0)
    web.say("hello")
    add_conversations(web.host, 1000)
    page = visit(web, "overview", timezone_id="America/St_Johns", **PHONE)
    expect_concerns(page, "The model for actor has no price")
    change(web, "model.actor", "price_in", 5000)
    expect_concerns(page)
    change(web, "model.actor", "price_in", 0)

    page.goto(f"{web.url}/#/costs")
    expect(page.get_by_text("UTC+5:45")).to_be_visible()
    expect_link(page, "Set prices for actor", "#/settings?section=model.actor&key=price_in")
    expect(page.locator(".fact dd")).to_have_text(["–", "100", "1", "0%"])
    change(web, "model.actor", "price_in", 5000)
    web.say("hello again")
    expect(page.locator(".fact dd")).to_have_text(["0.5", "200", "2", "0%"])
    expect(page.get_by_text("Set prices")).to_have_count(0)
    expect(page.get_by_text("are not in the cost: 1.")).to_be_visible()
    expect(page.locator(".budget")).to_contain_text("0.5 of 2.00 used")
    expect(page.locator("figcaption")).to_have_text(["Cost 0.5", "Tokens 200"])
    expect(page.locator("section", has_text="By task")).to_contain_text("actor200 tokens0.5")

    streams = page.locator(".by-conversation .named")
    expect(page.get_by_text("1–30 of 1,001")).to_be_visible()
    page.get_by_role("link", name="Next page").click()
    expect(streams.first).to_have_text("test:Room970")
    expect(page.get_by_role("link", name="Next page")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("room100")
    expect(streams).to_have_text(["test:Room1000", "test:Room100"])
    page.get_by_role("searchbox").fill("ADA")
    expect(page.locator('.by-conversation [href$="web%3Ac"]')).to_be_visible()
    assert page.locator("html").evaluate("html => html.scrollWidth") == 360

    page.goto(f"{web.url}/#/overview")
    expect(page.locator("a.brief").first).to_contain_text("Chat with")
    page.locator("a.brief").first.click()
    expect(page.locator(".fact", has_text="Cost")).to_contain_text("0.5")


def test_plugins_are_switched_and_an_error_has_its_time_until_it_is_mended(
    start_host, visit, model
):
    web = Web(start_host, task("actor", model) + "[reply]\nmax_retries = 0\n", defaults=True)
    model.script(error(500, "out of order"))
    web.say("hello")
    page = visit(web, "plugins")

    def row(name):
        return page.locator(".service", has=page.get_by_label(f"Settings of {name}"))

    expect(row("actor").locator("p.problem")).to_contain_text("out of order")
    expect(row("actor").locator("p.problem time")).to_be_visible()
    kill(web.host, "guard")
    web.say("hello again")
    expect(row("actor").locator(".problem")).to_have_count(0)
    expect(row("guard").locator("p.problem time")).to_be_visible()
    expect_link(page, "Settings of guard", "#/settings?plugin=guard")
    expect(row("web").get_by_role("switch")).to_be_disabled()

    expect(row("reminders")).to_contain_text("Switched off")
    row("reminders").get_by_role("switch").dblclick()
    expect(row("reminders").get_by_role("switch")).to_be_checked()
    expect(row("reminders")).to_contain_text("Ready")
    switch = row("guard").get_by_role("switch")
    switch.click()
    press(page, "Cancel")
    expect(switch).to_be_checked()
    switch.click()
    press(page, "Switch off")
    expect(row("guard")).to_contain_text("Switched off")
    expect(switch).not_to_be_checked()
    expect(page.locator(".problem")).to_have_count(0)
    go(page, "Costs")
    expect(page.get_by_text("Budgets need the plugin guard")).to_be_visible()
