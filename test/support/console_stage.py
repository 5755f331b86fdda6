"""The console in headless Chromium. A browser is slow to start, so its tests are long."""

import shutil
from contextlib import contextmanager

import pytest
from harness import PATIENCE, wait_until
from playwright.sync_api import expect, sync_playwright
from web_stage import TOKEN

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'

# A toast is gone in seconds, which a busy machine can spend between two looks.
KEEP_TOASTS = """new MutationObserver(() => {
  for (const toast of document.querySelectorAll(".toasts p"))
    document.body.dataset.lastToast = toast.textContent;
}).observe(document, { childList: true, subtree: true });"""

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a page of the console, by way of the login. A script's error fails the test, as does
    anything that the Content-Security-Policy had to stop."""
    faults = []
    contexts = []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def open_page(web, name, **options):
        contexts.append(browser.new_context(**{"locale": "en-US"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(KEEP_TOASTS)
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("console", note)
        page.goto(f"{web.url}/#/{name}")
        page.locator("#token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_be_visible()
        page.locator("#token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#/{name}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def go(page, name):
    opener = page.locator(".opener")
    if opener.is_visible():
        opener.click()
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_toast(page, text):
    expect(page.locator("body")).to_have_attribute("data-last-toast", text)


@contextmanager
def late_answer(page, web, method):
    """The host answers `method` before the block, and the page gets that answer after it. The page
    then asks again, and hears nothing newer."""
    held = []

    def await_asks(count):
        web.refresh_pages()
        wait_until(lambda: page.title() and len(held) >= count)  # Routes run only inside a call.

    page.route(f"**/ask/{method}", lambda route: held.append(route))
    await_asks(1)
    answer = held[0].fetch()
    yield
    held[0].fulfill(response=answer)
    await_asks(2)


def write(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")
