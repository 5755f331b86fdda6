"""The guided set-up, and the import of a character card in the console."""

import base64
import json
import re
from contextlib import closing

import pytest
from console_stage import MARKUP, press
from mock_model import MockModel
from mock_telegram import TOKEN as TELEGRAM_TOKEN
from mock_telegram import MockTelegram
from playwright.sync_api import expect
from sample_files import picture
from test_check_model import Able
from test_console_first_run import expect_step
from test_personas import card, png, run_import, system_prompt
from web_stage import API_TOKEN, Web


def test_a_card_read_for_the_console_gives_the_prompt_that_the_command_does(start_host, model):
    web = Web(start_host, own="token_env = WEB_TOKEN\napi_token_env = SITE_TOKEN")
    host = web.host
    host.adapter()
    lines = '# 你好 {name} %s\n[host]\n  \\n """ ; {{time}}'
    content = card(scenario=lines, first_mes="Hello.", creator="Ada")
    large = png(comment=b"x" * (5 << 20), chara=base64.b64encode(content))
    before = host.config_file.read_text()
    read = web.post("/console/ask/read_card", large).json
    assert (read["id"], read["name"]) == ("mira-vale", "Mira Vale")
    assert host.config_file.read_text() == before

    assert web.post("/console/ask/read_card", card(name="")).json["name"] == "Neo"
    for bad, cause in (b"", "empty"), (b"{}", "not a character card"), (picture(), "holds no"):
        assert cause in web.post("/console/ask/read_card", bad).json["error"]
    assert web.post("/console/ask/read_card", content, token=API_TOKEN).status == 403

    report = json.loads(run_import(host, content, "--name", "other", "--json").stdout)
    assert read["notes"] == {key: report[key] for key in read["notes"]}
    assert (report["left_out"], report["macros"]) == (["1 greeting"], ["{{time}}"])
    prompts = []
    for id in "mira-vale", "other":
        changes = [*read["changes"], {"section": "bot", "key": "persona", "value": id}]
        host.ask("set_settings", changes=changes)
        prompts.append(system_prompt(host, model))
    assert prompts[0] == prompts[1] and lines in prompts[0]


def choose_card(page, content):
    file = {"name": "mira.png", "mimeType": "image/png", "buffer": content}
    page.locator('input[type="file"]').set_input_files(file)


def test_the_set_up_leaves_a_configured_bot_as_it_is_and_keeps_its_key_from_a_new_address(
    start_host, model, visit
):
    config = (
        f"[bot]\nname = Mo\n[model.actor]\nbase_url = {model.url}\nmodel = mock\n"
        "api_key_env = OWN_KEY\n[persona.default]\nprompt = Be brief.\n"
        f"[plugin.onebot]\nlisten = 127.0.0.1:{model.port}\n"
    )
    web = Web(start_host, config, env={"OWN_KEY": "sk-for-the-first-address"})
    before = web.host.config_file.read_text()
    page = visit(web, "settings")
    page.goto(f"{web.url}/#/setup")
    expect_step(page, "Platform")
    press(page, "QQ (OneBot)")
    expect(page.get_by_role("textbox", name="Token for the client")).to_be_visible()
    expect(page.get_by_label("Listening address")).to_have_value(f"127.0.0.1:{model.port + 1}")
    page.get_by_role("button", name="Undo").last.click()
    expect(page.get_by_role("textbox", name="Token for the client")).to_be_hidden()
    press(page, "Undo")
    for button, step in ("Back", "Character"), ("Back", "Model"), ("Continue", "Character"):
        press(page, button)
        expect_step(page, step)
    page.go_back()
    expect_step(page, "Model")
    assert web.host.config_file.read_text() == before

    with MockModel() as other:
        page.get_by_role("textbox", name="Address").fill(other.url)
        expect(page.get_by_text("is not sent to this one")).to_be_visible()
        press(page, "Test")
        expect(page.get_by_text("Set tools = false")).to_be_visible()
        page.get_by_role("switch", name="Can call tools").uncheck()
        press(page, "Test")
        expect(page.get_by_text("The model works.")).to_be_visible()
        press(page, "Continue")
        expect_step(page, "Character")

        choose_card(page, picture())
        expect(page.get_by_text("mira.png: the picture holds no character card")).to_be_visible()
        page.get_by_label("Language").select_option("zh")
        choose_card(page, png(chara=base64.b64encode(card())))
        expect(page.get_by_label("Bot's name")).to_have_value("Mira Vale")
        press(page, "Continue")
        expect_step(page, "Platform")
        web.say("hello")
        prompt = other.requests[-1]["messages"][0]["content"]
        assert "Mira Vale mends clocks for" in prompt and "the user" not in prompt
        assert not any("Authorization" in headers for headers in other.headers)


def test_sloppy_pastes_outlast_a_reload_and_continue_tests_the_model(start_host, visit):
    with MockModel(key="sk-right") as model:
        model.respond = Able()
        web = Web(start_host, "[model.actor]\nbase_url =")
        page = visit(web, "settings")
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"{web.url}/#/setup")
        key = page.get_by_label("API key")
        page.get_by_role("textbox", name="Address").fill(f" {model.url} ")
        page.get_by_label("Model name").fill("mock ")
        key.fill("sk-wrong")
        expect(key).to_have_accessible_description(re.compile("not saved yet"))
        page.reload()
        expect(page.get_by_role("radio", name="Another address")).to_be_checked()
        expect(key).to_have_value("")
        press(page, "Continue")
        press(page, "Cancel")
        expect(page.get_by_text("It wants a key")).to_be_visible()
        key.fill(" sk-right ")
        press(page, "Continue")

        character = page.get_by_role("textbox", name="Character")
        character.fill("You mend clocks.")
        page.reload()
        expect(character).to_have_value("You mend clocks.")
        press(page, "Continue")
        press(page, "IRC")
        page.get_by_label("Channels").fill("#tea")
        page.reload()
        expect(page.get_by_label("Channels")).to_have_value("#tea")
        [actor] = web.host.status()["models"]
        assert (actor["base_url"], actor["model"]) == (model.url, "mock")


def hide_telegrams_guide(route):
    route.fulfill(response=(real := route.fetch()), body=real.text().replace("telegram:", "other:"))


@pytest.mark.parametrize("has_guide", [True, False])
def test_a_platform_that_lacks_its_token_stays_off_and_a_wrong_one_can_be_mended(
    start_host, visit, has_guide
):
    with closing(MockTelegram()) as telegram:
        telegram.open()
        config = f"[host]\nplugins = guard\n[plugin.telegram]\nbase_url = {telegram.url}\n"
        web = Web(start_host, config, defaults=True)
        page = visit(web, "settings", viewport={"width": 360, "height": 640})
        if not has_guide:
            page.route("**/guides.js", hide_telegrams_guide)
            page.reload()
        page.goto(f"{web.url}/#/setup?step=platform")
        press(page, "Telegram")
        expect(page.get_by_role("button", name="Turn it on")).to_be_visible()
        expect(page.get_by_text("Send /newbot")).to_have_count(int(has_guide))
        token = page.locator('[name="plugin.telegram.token_env"]')
        press(page, "Turn it on")
        expect(token).to_have_attribute("aria-invalid", "true")
        assert web.host.plugin("telegram") is None

        token.fill("9:wrong")

        def correct_it_meanwhile(route):
            token.fill(TELEGRAM_TOKEN)
            route.continue_()

        page.route("**/console/ask/set_settings", correct_it_meanwhile, times=1)
        press(page, "Turn it on")
        expect(page.get_by_text("Wrong token", exact=True)).to_be_visible()
        expect(page.get_by_role("button", name="Save")).not_to_have_attribute("aria-busy", "true")
        press(page, "Save")
        expect(page.get_by_text("Connected", exact=True)).to_be_visible()
        expect(token).to_have_value("")
        expect(page.locator(".choice[aria-current] .badge")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        press(page, "Continue")
        telegram.write("hello")
        expect(page.get_by_role("log")).to_contain_text("echo: hello")


def test_a_card_replaces_a_persona_only_when_asked_and_never_one_with_a_file(
    start_host, visit, tmp_path
):
    (tmp_path / "owl.txt").write_text("You are an owl.")
    config = f"[persona.Mira-Vale]\nprompt = Mine.\n[persona.owl]\nprompt_file = {tmp_path}/owl.txt"
    web = Web(start_host, config)
    page = visit(web, "settings")
    page.goto(f"{web.url}/#/settings?list=persona")
    preview = page.get_by_role("region", name="Mira Vale")
    id = preview.get_by_label("Id", exact=True)
    choose_card(page, card(description=MARKUP))
    expect(id).to_have_value("mira-vale-2")
    with page.expect_event("dialog") as question:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("navigation").get_by_role("link", name="Costs").click()
    assert "lose your edits" in question.value.message
    for wanted, cause in ("a]b", "only letters"), ("Owl", "in a file"):
        id.fill(wanted)
        press(page, "Add the persona")
        expect(preview.get_by_role("alert")).to_contain_text(cause)
    id.fill("mira-vale")
    press(page, "Add the persona")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert "Mine." in web.host.config_file.read_text()
    press(page, "Replace")
    expect(preview).to_be_hidden()
    expect(page.locator(".section-link", has_text="Mira Vale")).to_contain_text(MARKUP)
    [persona] = [s for s in web.host.ask("settings")["sections"] if "mira" in s["name"].lower()]
    values = {option["name"]: option["value"] for option in persona["options"]}
    assert (values["name"], values["prompt"]) == ("Mira Vale", MARKUP)
