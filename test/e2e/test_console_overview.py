"""The console in Chromium: the overview, costs and plugins."""

import re

from playwright.sync_api import expect
from web_stage import Web


def test_money_shows_only_once_a_task_has_a_price(start_host, visit, model):
    web = Web(start_host, f"[model.actor]\nbase_url = {model.url}\nmodel = mock\nprice_in = 0\n")
    web.say("hello")
    page = visit(web, "overview")
    expect(page.get_by_text("Tokens a turn")).to_be_visible()
    expect(page.get_by_text("Cost by")).to_have_count(0)

    priced = web.host.config_file.read_text().replace("price_in = 0", "price_in = 3")
    assert web.host.reconfigure(priced)
    web.say("hello again")
    for title, name in (("day", "-"), ("task", "actor"), ("conversation", "web:c")):
        card = page.locator("section", has_text=f"Cost by {title}")
        expect(card).to_contain_text(re.compile(rf"{name}.*0\.0003"))
    page.locator("a.brief").first.click()
    expect(page.locator(".fact", has_text="Cost")).to_contain_text("0.0003")
    expect(page.locator(".says", has_text="cost 0.0003")).to_be_visible()
