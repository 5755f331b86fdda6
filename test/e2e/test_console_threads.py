"""The console in Chromium: a conversation, a turn and the playground."""

import re

from console_stage import MARKUP, go, press, write
from playwright.sync_api import expect
from sample_files import picture, sound
from web_stage import Web


def test_a_command_in_the_playground_needs_its_role(start_host, visit):
    page = visit(Web(start_host, plugins=["commands"]), "playground")
    page.get_by_role("link", name="Group", exact=True).click()
    expect(page.get_by_label("As an admin")).to_be_visible()
    write(page, "/mute")
    expect(page.locator(".bubble").last).to_have_text("Only an admin can use /mute here.")
    page.get_by_label("As an admin").check()
    write(page, "/mute")
    expect(page.locator(".bubble").last).to_contain_text("I will stay quiet here")
    expect(page.locator(".composer .badge")).to_have_text("Muted")
    page.get_by_role("link", name=re.compile("Command.*commands ran")).click()
    expect(page.get_by_role("heading", name="A command")).to_be_visible()


def test_pictures_sounds_files_and_quotes(start_host, visit):
    web = Web(start_host, "[reply]\nauto_publish = false")
    web.host.adapter(version="1.2", description=MARKUP)
    script = b"<html><script>document.title = 'ran'</script>"
    web.host.post(
        "test:g",
        "look",
        "group",
        sender_role="admin",
        mentions=[{"id": "u2", "name": "Bob"}],
        quoted={"sender_name": "Bob", "text": MARKUP},
        images=[{"data": picture(30, 20)}],
        attachments=[
            {"kind": "audio", "data": sound(), "text": "a spoken word"},
            {"kind": "forward", "name": MARKUP, "text": "Bob: hi"},
            {"kind": "sticker", "name": "page.html", "data": script},
        ],
    )
    web.host.settle("test:g")
    web.host.ask("notify", stream_id="test:g", kind="muted")
    page = visit(web, "conversations")
    expect(page.locator(".listed")).to_contain_text(re.compile(r"\[Picture\] \[Audio\].*Muted"))
    page.locator(".listed").click()
    message = page.locator(".message")
    expect(message.locator(".byline")).to_contain_text("Admin")
    expect(message.locator("blockquote")).to_have_text(f"Bob: {MARKUP}")
    for words in ("@Bob", "a spoken word", f"Forward{MARKUP}Bob: hi"):
        expect(message).to_contain_text(words)
    expect(message.locator("img")).to_have_count(1)
    expect(message.locator("img")).to_have_js_property("naturalWidth", 30)
    assert message.locator("audio").evaluate("a => a.play().then(() => a.duration)") == 1

    # What is no picture is a download, also when its address is opened.
    address = message.get_by_role("link", name="page.html").get_attribute("href")
    with page.expect_download() as download:
        page.evaluate("address => { location.href = address }", address)
    assert download.value.suggested_filename == "page.html"
    assert download.value.path().read_bytes() == script

    web.host.ask("send", stream_id="web:c", attachments=[{"kind": "image", "data": picture(40)}])
    go(page, "Outbox")
    expect(page.locator("article img").first).to_have_js_property("naturalWidth", 40)
    go(page, "Plugins")
    expect(page.locator(".service", has_text="test-adapter")).to_contain_text(
        f"1.2ReadyStarted by hand{MARKUP}"
    )

    go(page, "Playground")
    files = [("cat.png", "image/png", picture(50)), ("a.txt", "text/plain", b"bees")]
    chosen = [dict(zip(("name", "mimeType", "buffer"), each, strict=True)) for each in files]
    page.locator("[type=file]").set_input_files([*chosen, chosen[1] | {"name": "b.txt"}])
    press(page, "Remove b.txt")
    press(page, "Send")
    expect(page.locator(".bubble img")).to_have_js_property("naturalWidth", 50)
    expect(page.locator(".bubble .file-name")).to_have_text(["Filea.txt"])
    photo = picture(60) + bytes(3 * 2**20)
    page.locator("[type=file]").set_input_files(chosen[0] | {"buffer": photo})
    press(page, "Send")
    expect(page.locator(".bubble img").nth(1)).to_have_js_property("naturalWidth", 60)
    page.locator("[type=file]").set_input_files(chosen[0] | {"buffer": bytes(25 * 2**20)})
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("a body may have at most")
    expect(page.get_by_role("button", name="Remove cat.png")).to_be_visible()
