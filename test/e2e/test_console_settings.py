"""The console in Chromium: the settings."""

import re

from console_stage import expect_toast, press
from playwright.sync_api import expect
from web_stage import Web

SAVED = "Saved, and in effect."


def control(page, name):
    return page.locator(f'[name="{name}"]')


def row(page, name):
    return page.locator(".setting", has=control(page, name))


def show(page, query):
    page.evaluate("query => { location.hash = `#/settings?${query}`; }", query)


def add_section(page, kind, name):
    press(page, "Add a section")
    page.get_by_label("Kind of section").select_option(kind)
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")


def save(page):
    press(page, "Save")
    expect(page.get_by_text("Unsaved changes")).to_be_hidden()
    expect_toast(page, SAVED)


def expect_refusal(page, name, words):
    press(page, "Save")
    expect(page.get_by_text("Nothing was saved.")).to_be_visible()
    expect(control(page, name)).to_be_focused()
    expect(row(page, name).locator(".problem")).to_contain_text(words)


def value(web, section, key):
    [found] = [each for each in web.host.ask("settings")["sections"] if each["name"] == section]
    return next(option.get("value") for option in found["options"] if option["name"] == key)


def states(web):
    return {plugin["name"]: plugin["state"] for plugin in web.host.ask("status")["plugins"]}


def test_the_form_keeps_lists_whole_hides_secrets_and_saves_several_sections(start_host, visit):
    web = Web(start_host, '[bot]\naliases = ["Smith, John", "a\\\\b"]\n[plugin.own]\nkey = hunter2')
    options = [{"name": "key", "type": "text", "secret": True}]
    web.host.attach({"name": "own", "options": options}, lambda *_: None)
    page = visit(web, "settings")
    show(page, "section=plugin.own")
    expect(control(page, "plugin.own.key")).to_have_value("")
    assert "hunter2" not in web.post("/console/ask/settings").text

    page.get_by_role("link", name="The bot", exact=True).click()
    aliases = control(page, "bot.aliases")
    aliases.fill(aliases.input_value() + ", Jo")
    show(page, "section=reply&key=max_retries")
    tries = control(page, "reply.max_retries")
    expect(tries).to_be_focused()
    tries.fill("1.5")
    expect(tries).to_have_accessible_description(re.compile("must be a whole number"))
    tries.fill("3")
    add_section(page, "persona", "cat")
    page.get_by_label("Character", exact=True).fill('Purr.\n# "Always".')
    expect(page.get_by_text("Unsaved changes: 2")).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect_toast(page, SAVED)
    assert value(web, "bot", "aliases") == ["Smith, John", "a\\b", "Jo"]
    assert value(web, "persona.cat", "prompt") == 'Purr.\n# "Always".'
    assert "key = hunter2" in web.host.config_file.read_text()


def test_a_save_outlasts_the_restart_of_the_console_that_it_causes(start_host, visit):
    page = visit(Web(start_host), "settings")
    page.get_by_label("Owners").fill("test:ada，test:bo")

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=503, json={"error": "the plugin is stopping"})

    page.route("**/console/ask/set_settings", lose_the_answer, times=1)
    page.route("**/console/ask/settings", lambda route: route.abort(), times=3)
    save(page)
    expect(page.get_by_label("Owners")).to_have_value("test:ada, test:bo")
