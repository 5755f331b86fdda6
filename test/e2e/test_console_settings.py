"""The console in Chromium: the settings."""

import re

from console_stage import expect_toast, go, press
from harness import free_port
from mock_model import MockModel
from playwright.sync_api import expect
from web_stage import TOKEN, Web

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


def test_what_would_break_a_plugin_is_refused_at_its_field(start_host, visit):
    web = Web(start_host, "[persona.cat]\nwake_word = hey", plugins=["guard", "wakeword"])
    written = web.host.config_file.read_text()
    page = visit(web, "settings")
    page.get_by_label("Blacklist").fill("spammer, troll, regex:*bot")
    page.get_by_role("link", name="Replies", exact=True).click()
    expect_refusal(page, "plugin.guard.blacklist", "*bot")
    press(page, "Discard")

    add_section(page, "persona", "dog")
    page.get_by_label("Wake word").fill("hey")
    expect_refusal(page, "persona.dog.wake_word", "hey")
    assert page.locator("body").get_attribute("data-last-toast") is None
    assert web.host.config_file.read_text() == written
    assert set(states(web).values()) == {"ready"}


def test_a_plugin_is_mended_while_down_and_filled_in_before_it_is_on(start_host, visit):
    config = "[host]\nplugins = guard\n[plugin.guard]\nblacklist = regex:*bot"
    web = Web(start_host, config, defaults=True)
    page = visit(web, "settings")
    show(page, "plugin=guard")
    down = page.locator(".notice", has_text="This plugin is down.")
    expect(down).to_contain_text("*bot")
    page.get_by_label("Blacklist").fill("regex:.*bot")
    save(page)
    expect(down).to_be_hidden()

    page.get_by_role("link", name="Platforms").click()
    page.get_by_role("link", name="QQ (OneBot)").click()
    page.get_by_label("Messages at once").fill("5")
    press(page, "Save")
    expect_toast(page, "Saved. It takes effect once this is switched on: QQ (OneBot)")
    page.get_by_label("Switched on").check()
    page.get_by_label("Listening address").fill("banana")
    expect_refusal(page, "plugin.onebot.listen", "banana")
    page.get_by_label("Listening address").fill(f"127.0.0.1:{free_port()}")
    save(page)
    assert states(web) == {"guard": "ready", "onebot": "ready", "web": "ready"}
    page.get_by_label("Switched on").uncheck()
    save(page)
    assert "onebot" not in web.host.config_file.read_text().partition("plugins =")[2].split("\n")[0]
    show(page, "plugin=web")
    expect(page.get_by_label("Switched on")).to_be_disabled()


def test_a_platforms_token_does_not_follow_it_to_another_server(start_host, visit):
    old, new = (f"http://127.0.0.1:{free_port()}/blog" for _ in range(2))
    tokens = {"HALO_TOKEN": "pat_old", "TELEGRAM_BOT_TOKEN": "1:old"}
    web = Web(start_host, f"[plugin.halo]\nbase_url = {old}", env=tokens)
    page = visit(web, "settings")
    show(page, "plugin=halo")
    address = page.get_by_label("Blog's address")
    address.fill(f"{old}/moved")
    press(page, "Save")
    expect(page.locator(".setting.changed")).to_have_count(0)
    address.fill(new)
    expect_refusal(page, "plugin.halo.token_env", "saved for the earlier address")
    assert f"{old}/moved" in web.host.config_file.read_text()
    control(page, "plugin.halo.token_env").fill("pat_new")
    press(page, "Save")
    expect(page.locator(".setting.changed")).to_have_count(0)
    assert new in web.host.config_file.read_text()

    show(page, "plugin=telegram")  # It is off, and its address is the default.
    control(page, "plugin.telegram.base_url").fill(new)
    expect_refusal(page, "plugin.telegram.token_env", "saved for the earlier address")


def test_a_pasted_key_is_tested_and_stored_and_never_shown(start_host, visit):
    key = "sk0nohyphen0inthiskey"
    with MockModel(key=key) as model:
        web = Web(start_host, f"[model.actor]\nbase_url = {model.url}\nmodel = m\ntools = false")
        page = visit(web, "settings")
        box = page.get_by_label("API key")
        press(page, "Test")
        expect(page.get_by_text("The model does not work")).to_be_visible()

        press(page, "Name a variable instead")
        for name in (key, "NOT_SET_ANYWHERE"):
            box.fill(name)
            expect_refusal(page, "model.actor.api_key_env", "variable")
        press(page, "Paste the secret instead")
        box.fill(key)
        expect(page.get_by_text("The model does not work")).to_be_hidden()
        press(page, "Test")
        expect(page.get_by_text("The model works.")).to_be_visible()
        assert not (web.host.folder / "env").exists()

        save(page)
        variable = value(web, "model.actor", "api_key_env")
        expect(box).to_have_value("")
        expect(box).to_have_accessible_description(re.compile(f"set, in the variable {variable}"))
        assert f"{variable}={key}" in (web.host.folder / "env").read_text()
        for shown in (page.content(), web.host.config_file.read_text(), web.host.log):
            assert key not in shown
        assert web.say("hello")["replies"]


def test_two_operators_lose_no_work_to_each_other_or_to_an_ended_session(start_host, visit):
    web = Web(start_host, '[plugin.guard]\nblacklist = old, "Smith, J", gone', plugins=["guard"])
    first, second = visit(web, "settings"), visit(web, "settings")
    second.get_by_label("Blacklist").fill('old, "Smith, J", troll')
    second.get_by_label("Daily token budget").fill("9")
    # The second hears of the first's change only from the refusal.
    second.route("**/console/ask/settings", lambda route: route.abort())
    first.get_by_label("Blacklist").fill('old, "Smith, J", gone, spammer')
    first.get_by_label("Daily token budget").fill("7")
    save(first)

    press(second, "Save")
    blacklist = row(second, "plugin.guard.blacklist")
    expect(blacklist).to_contain_text('changed this to: old, "Smith, J", gone, spammer')
    expect(second.get_by_label("Blacklist")).to_have_value('old, "Smith, J", troll')
    second.unroute("**/console/ask/settings")
    press(second, "Keep both")

    second.get_by_label("API key").fill("sk-not-to-be-stored")
    second.context.clear_cookies()
    web.host.post("test:1", "This makes the page ask again.")
    expect(second.locator("#token")).to_be_visible()
    assert "sk-not" not in second.evaluate("JSON.stringify([sessionStorage, localStorage])")
    second.locator("#token").fill(TOKEN)
    second.keyboard.press("Enter")
    expect(row(second, "plugin.guard.daily_tokens")).to_contain_text("changed this to: 7")
    press(second, "Keep mine")
    save(second)
    assert value(web, "plugin.guard", "blacklist") == ["old", "Smith, J", "spammer", "troll"]
    expect(first.get_by_label("Daily token budget")).to_have_value("9")


def test_a_persona_a_model_and_a_chat_are_removed_unless_in_use(start_host, visit):
    sections = "[persona.cat]\nprompt = Purr.\n[model.spare]\n[chat.test:*]\npersona = cat"
    web = Web(start_host, sections)
    page = visit(web, "settings")

    def remove(kind, name):
        page.locator(".index").get_by_role("link", name=kind).click()
        page.locator(".section-link", has_text=name).click()
        press(page, "Remove")
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()

    expect(page.get_by_role("button", name="Add a section")).to_be_in_viewport()
    remove("Personas", "cat")
    page.get_by_role("link", name="[chat.test:*] persona").click()
    expect(control(page, "chat.test:*.persona")).to_be_focused()
    for kind, section in (
        ("Chats", "chat.test:*"),
        ("Personas", "persona.cat"),
        ("Models", "model.spare"),
    ):
        remove(kind, section.partition(".")[2])
        expect_toast(page, f"[{section}] was removed.")
        expect(page.get_by_role("heading", name=kind, exact=True)).to_be_visible()
        assert section not in web.host.config_file.read_text()


def test_a_setting_is_found_in_either_language_on_a_phone(start_host, visit):
    web = Web(start_host, plugins=["guard"])
    page = visit(web, "settings", locale="zh-CN", viewport={"width": 360, "height": 640})
    for words in ("黑名单", "BLACKLIST", "永不回答", "never answered guard"):
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(".setting label").first).to_have_text("黑名单")
        page.get_by_role("searchbox").fill(f"{words} nowhere")
        expect(page.get_by_text("没有这项设置")).to_be_visible()
    page.get_by_role("searchbox").fill("BotFather")
    expect(control(page, "plugin.telegram.token_env")).to_have_accessible_name("令牌")
    page.get_by_label("跳转到").select_option("平台")
    page.get_by_role("link", name="IRC").click()
    expect(page.get_by_label("频道")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_many_chats_sections_crowd_no_search_and_are_read_only_after_a_change(start_host, visit):
    chats = "".join(f"[chat.test:{number}]\nenabled = true\n" for number in range(50))
    web = Web(start_host, chats, plugins=["bypass"])
    page = visit(web, "settings")
    show(page, "list=chat")
    expect(page.locator(".section-link").first).to_contain_text("Serve this chat: On")
    page.get_by_role("searchbox").fill("enabled")
    expect(control(page, "plugin.preprocess_probability_bypass.enabled")).to_be_visible()

    reads = []
    page.on("request", lambda request: request.url.endswith("/settings") and reads.append(request))
    for number, (name, row) in enumerate([("Plugins", ".service"), ("Costs", ".share")], 1):
        go(page, name)
        web.say("hello")
        expect(page.locator(row).first).to_be_visible()
        expect(page.locator(".fact", has_text="Calls").first).to_have_text(f"Calls{number}")
    assert [read.post_data_json for read in reads] == [{"bundled": False}]


def test_a_chats_section_is_added_edited_and_named_in_its_traces(start_host, visit):
    web = Web(start_host, "[chat.*]\nquiet_hours = 00:00-24:00", plugins=["bypass"])
    stream = "irc:irc.example.org:#Tea[2]"
    page = visit(web, "settings")

    def saved_section():
        save(page)
        return web.host.config_file.read_text().partition(f"[chat.{stream}]\n")[2]

    add_section(page, "chat", stream)
    page.get_by_label("Serve this chat").select_option("Off")
    page.get_by_label("Add a plugin's setting").select_option("Always answer in")
    press(page, "Add a plugin's setting")
    page.get_by_label("Always answer in").fill("groups")
    expect_refusal(page, f"chat.{stream}.bypass.always_in", "must be")
    page.get_by_label("Always answer in").fill("group")
    assert saved_section() == 'enabled = false\nbypass.always_in = "group"\n'
    page.get_by_label("Serve this chat").select_option("Inherited")
    assert saved_section() == 'bypass.always_in = "group"\n'

    web.host.post(stream, "anyone?", chat_type="group")
    web.host.settle(stream)
    page.goto(f"{web.url}/#/turn?id={web.host.ask('traces')[0]['id']}")
    expect(page.get_by_role("heading", name="it is in its quiet hours")).to_be_visible()
    expect(page.get_by_text(f"Settings that applied: [chat.*], [chat.{stream}]")).to_be_visible()


def test_a_chats_own_form_says_what_it_inherits_and_takes_its_id_literally(start_host, visit):
    config = (
        "[persona.cat]\n[chat.irc:[!x]*]\nquiet_hours = 23:00-07:00\n[chat.qq:*]\npersona = cat"
    )
    web = Web(start_host, config, plugins=["bypass"])
    lookalikes = {"irc:a*": "irc:ab", "irc:Tea[2]": "irc:Tea2", "irc:b[\\": "irc:b"}
    page = visit(web, "jobs")
    mount = """async (id) => {
      const form = (await import("./parts/settings/chat-settings.js")).chatSettings(id);
      document.querySelector("main").replaceChildren(form.node);
      await form.refresh();
    }"""
    for stream, other in lookalikes.items():
        web.host.post(stream, "hello")
        web.host.post(other, "hello")
        page.evaluate(mount, stream)
        page.get_by_label("Serve this chat").select_option("Off")
        save(page)
    served = {each["stream_id"]: each["enabled"] for each in web.host.ask("conversations")["items"]}
    assert served == dict.fromkeys(lookalikes, False) | dict.fromkeys(lookalikes.values(), True)

    labels = ["Serve this chat", "Persona", "Model", "Quiet hours", "Talkativeness in groups"]
    expect(page.locator(".setting label")).to_have_text([*labels, "Tools"])
    notes = page.locator(".control .faint")
    expect(notes.nth(1)).to_have_text("Inherits: default · [bot]")
    expect(notes.nth(3)).to_have_text("Inherits: 23:00-07:00 · [chat.irc:[!x]*]")
    web.host.ask("set_settings", changes=[{"section": "chat.*", "key": "enabled", "value": True}])
    page.evaluate(mount, "irc:a*")
    expect(notes.first).to_have_text("A later section overrides this with: On · [chat.*]")
