"""Sends attachments and takes them, for test/e2e/test_sdk_attachments.py. painter.c and painter.js
do the same."""

from ndfc import Plugin, events, file, image

PNG = b"\x89PNG\r\n\x1a\n\x00\xff"

plugin = Plugin("painter", version="1.2", description="Paints.", accepts=["image", "file"])


@plugin.tool
def paint():
    """Paints a cat."""
    return "Painted.", image(PNG, "cat.png"), file(bytearray(b"a cat"), "cat.txt")


@plugin.tool
def fetch(path: str):
    """Gives a file."""
    return file(path)


@plugin.on(events.OnNotice)
def welcome(call):
    plugin.host.send(stream_id=call.stream_id, attachments=[image(PNG)])
    call.reply = "Welcome."


@plugin.adapter("easel")
def deliver(call):
    for each in call.attachments or ():
        print(f"got {each['name']} of {len(each['data'])} bytes")


@plugin.on(events.CallPlatform)
def call_platform(call):
    call.result = [call.action, call.params]


@plugin.on(events.ReviewReply, timeout_ms=20000)
def enlarge(call):
    if call.text == "large":
        call.attachments = [file(bytes(11 << 20))]


plugin.run()
