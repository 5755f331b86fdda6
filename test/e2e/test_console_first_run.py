"""From an empty home folder to a reply on QQ, with one command and a browser."""

import re
import stat
from contextlib import closing
from urllib.parse import urlsplit

from console_stage import press
from harness import PATIENCE, free_port
from mock_model import MockModel, prompt_text
from mock_onebot import MockOneBot, text_of
from playwright.sync_api import expect
from test_check_model import Able
from test_first_run import Home

KEY = "sk-the-right-key-5f3a9c71"
WRONG_KEY = "sk-a-wrong-key-0b1d2e44"


def new_page(browser, faults):
    page = browser.new_page(locale="en-US")
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda fault: faults.append(fault))
    return page


def expect_step(page, name):
    expect(page.locator('[aria-current="step"]')).to_contain_text(name)


def connect_the_model(page, model):
    page.get_by_role("radio", name="Another address").check()
    page.get_by_role("textbox", name="Address").fill(model.url)
    page.get_by_label("Model name").fill("mock")
    page.get_by_label("API key").fill(WRONG_KEY)
    press(page, "Test")
    expect(page.get_by_text("The model does not work")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="Failed")).to_contain_text("401")
    assert WRONG_KEY not in page.content()
    press(page, "Continue")
    press(page, "Cancel")
    page.get_by_label("API key").fill(KEY)
    model.respond = Able()
    press(page, "Test")
    expect(page.get_by_text("The model works.")).to_be_visible()
    model.respond = None
    press(page, "Continue")


def turn_on_qq(page):
    """Gives the port and the token that the page says to give the client."""
    press(page, "QQ (OneBot)")
    page.get_by_label("Listening address").fill("0.0.0.0:8080")  # As in the image. It is not saved.
    shown = page.get_by_role("textbox", name="Address for the client")
    expect(shown).to_have_value("ws://bot:8080/ws")
    expect(page.get_by_text("replace bot with the name or address")).to_be_visible()
    page.get_by_label("Listening address").fill(f"127.0.0.1:{free_port()}")
    press(page, "Turn it on")
    expect(page.get_by_text("waiting for a OneBot client")).to_be_visible()
    address, token = (
        page.get_by_role("textbox", name=f"{what} for the client").input_value()
        for what in ("Address", "Token")
    )
    assert re.fullmatch(r"ws://127\.0\.0\.1:\d+/ws", address)
    return urlsplit(address).port, token


def test_one_command_and_a_browser_lead_to_a_reply_that_outlasts_a_restart(tmp_path, browser):
    home = Home(tmp_path)
    home.env = {name: value for name, value in home.env.items() if not name.startswith("XDG_")}
    home.env["HOME"] = str(tmp_path)
    faults, responses = [], []
    with MockModel(key=KEY) as model, closing(new_page(browser, faults)) as page:
        page.on("response", lambda response: responses.append(response))
        with home.running("console", *home.listen) as link:
            page.goto(link)
            expect_step(page, "Model")
            connect_the_model(page, model)

            expect_step(page, "Character")
            page.get_by_label("Bot's name").fill("Mo")
            page.get_by_role("textbox", name="Character").fill("You mend clocks.")
            press(page, "Continue")

            expect_step(page, "Platform")
            port, token = turn_on_qq(page)
            with closing(MockOneBot(port, 10001, token)) as client:
                expect(page.get_by_text("Connected", exact=True)).to_be_visible()
                press(page, "Continue")
                expect(page.get_by_text("Waiting for a message")).to_be_visible()
                client.say("good morning")
                assert text_of(client.next()) == "echo: good morning"
                assert "Mo. You mend clocks." in prompt_text(model.requests[-1])
                expect(page.get_by_role("log")).to_contain_text("echo: good morning")
                press(page, "Make an owner")
                page.get_by_role("dialog").get_by_role("button", name="Make an owner").click()
                expect(page.get_by_text("user 7 is an owner.")).to_be_visible()

            with closing(new_page(browser, faults)) as stranger:
                stranger.goto(link)
                expect(stranger.get_by_role("alert")).to_contain_text("already used")
        first_log = (tmp_path / "log").read_text() + (tmp_path / "output").read_text()

        with home.running("console"), closing(MockOneBot(port, 10001, token)) as client:
            client.say("still there?")
            assert text_of(client.next()) == "echo: still there?"
            responses.clear()
            page.reload()
            expect_step(page, "First message")
            expect(page.get_by_role("log")).to_contain_text("echo: still there?")
            expect(page.get_by_text("user 7 is an owner.")).to_be_visible()
            shown = [page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")]
            for step in "Platform", "Character", "Model":
                press(page, "Back")
                expect_step(page, step)
                values = page.locator("input").evaluate_all("all => all.map((one) => one.value)")
                shown += [page.content(), *values]
            shown += [each.text() for each in responses if each.url.endswith("/ask/settings")]

    env = tmp_path / ".config/ndfc-host/env"
    assert stat.S_IMODE(env.stat().st_mode) == 0o600
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    for secret, places in (KEY, [env]), (token, [env]), (WRONG_KEY, []):
        assert [file for file in files if secret.encode() in file.read_bytes()] == places
        assert secret not in "".join([first_log, *shown])
    assert faults == []
