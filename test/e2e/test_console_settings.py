"""The console in Chromium: the settings."""

import re

from console_stage import expect_toast, press
from playwright.sync_api import expect
from web_stage import Web


def test_the_form_keeps_lists_whole_hides_secrets_and_adds_a_persona(start_host, visit):
    web = Web(start_host, '[bot]\naliases = ["Smith, John", "a\\\\b"]\n[plugin.own]\nkey = hunter2')
    options = [{"name": "key", "type": "text", "secret": True}]
    web.host.attach({"name": "own", "options": options}, lambda *_: None)
    page = visit(web, "settings")
    expect(page.locator('[name="plugin.own.key"]')).to_have_value("")
    assert "hunter2" not in web.post("/console/ask/settings").text

    aliases = page.locator('[name="bot.aliases"]')
    aliases.fill(aliases.input_value() + ", Jo")
    tries = page.locator('[name="reply.max_retries"]')
    tries.fill("1.5")
    expect(tries).to_have_accessible_description(re.compile("must be a whole number"))
    tries.fill("3")
    page.get_by_placeholder("Name").fill("cat")
    page.keyboard.press("Enter")
    page.locator('[name="persona.cat.prompt"]').fill('Purr.\n# "Always".')
    page.keyboard.press("Control+Enter")
    expect_toast(page, "Saved, and in effect.")
    values = {
        (section["name"], option["name"]): option.get("value")
        for section in web.host.ask("settings")["sections"]
        for option in section["options"]
    }
    assert values["bot", "aliases"] == ["Smith, John", "a\\b", "Jo"]
    assert values["persona.cat", "prompt"] == 'Purr.\n# "Always".'
    assert "key = hunter2" in web.host.config_file.read_text()


def test_a_save_outlasts_the_restart_of_the_console_that_it_causes(start_host, visit):
    page = visit(Web(start_host), "settings")
    page.locator('[name="reply.max_retries"]').fill("1")
    expect(page.get_by_text("Unsaved changes: 1")).to_be_visible()

    def lose_the_answer(route):
        assert route.fetch().ok
        route.fulfill(status=503, json={"error": "the plugin is stopping"})

    page.route("**/console/ask/set_settings", lose_the_answer, times=1)
    page.route("**/console/ask/settings", lambda route: route.abort(), times=3)
    press(page, "Save")
    expect(page.get_by_text("Unsaved changes")).to_be_hidden()
    expect_toast(page, "Saved, and in effect.")


def test_a_chats_section_is_added_edited_and_named_in_its_traces(start_host, visit):
    web = Web(start_host, "[chat.*]\nquiet_hours = 00:00-24:00", plugins=["bypass"])
    stream = "irc:irc.example.org:#Tea[2]"
    page = visit(web, "settings")

    def control(key):
        return page.locator(f'[name="chat.{stream}.{key}"]')

    def save():
        press(page, "Save")
        expect(page.get_by_text("Unsaved changes")).to_be_hidden()
        return web.host.config_file.read_text().partition(f"[chat.{stream}]\n")[2]

    page.get_by_label("Kind of section").select_option("chat")
    page.get_by_label("Name", exact=True).and_(page.locator("[required]")).fill(stream)
    press(page, "Add a section")
    control("enabled").select_option("Off")
    card = page.locator("section", has=control("enabled"))
    card.get_by_label("Add a plugin's setting").select_option("bypass.always_in")
    card.get_by_role("button", name="Add a plugin's setting").click()
    control("bypass.always_in").fill("groups")
    press(page, "Save")
    expect(control("bypass.always_in")).to_have_accessible_description(re.compile("must be"))
    control("bypass.always_in").fill("group")
    assert save() == 'enabled = false\nbypass.always_in = "group"\n'
    expect(control("bypass.always_in")).to_have_value("group")
    control("enabled").select_option("Not set")
    assert save() == 'bypass.always_in = "group"\n'

    web.host.post(stream, "anyone?", chat_type="group")
    web.host.settle(stream)
    page.goto(f"{web.url}/#/turn?id={web.host.ask('traces')[0]['id']}")
    expect(page.get_by_role("heading", name="it is in its quiet hours")).to_be_visible()
    expect(page.get_by_text(f"Settings that applied: [chat.*], [chat.{stream}]")).to_be_visible()
