"""Pictures, sounds and files through the web plugin's API."""

import json
import socket
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from harness import wait_until
from mock_model import prompt_text
from sample_files import picture, sound
from web_stage import API_TOKEN, Web

BOTH_TOKENS = "token_env = WEB_TOKEN\napi_token_env = SITE_TOKEN"
PAGE = b"<html><script>document.title = 1</script>"


def encoded(data):
    return b64encode(data).decode()


def send(web, conversation, *attachments):
    """Has the bot send them, and gives them as the API lists them."""
    web.host.ask("send", stream_id=f"web:{conversation}", attachments=list(attachments))
    web.host.settle(f"web:{conversation}")
    replies = web.get(f"/api/replies?conversation={quote(conversation)}").json["replies"]
    return replies[-1]["attachments"]


def post(web, **message):
    body = {"conversation": "c", "chat_type": "group", "message": {"sender_id": "ada"} | message}
    return web.post("/api/messages", body, token=API_TOKEN)


def test_a_site_fetches_what_the_bot_sent_and_nothing_in_it_can_run(start_host):
    web = Web(start_host, own=BOTH_TOKENS)
    assert "attachments" not in web.say("words alone")["replies"][0]
    sent = [
        {"kind": "image", "name": "猫 1.png", "data": picture()},
        {"kind": "audio", "name": "hello.wav", "data": sound()},
        {"kind": "file", "name": "page.html", "data": PAGE},
        {"kind": "image", "name": "drawing.svg", "data": b'<svg onload="alert(1)"/>'},
    ]
    listed = send(web, "a & b/猫", *sent)
    assert [(each["kind"], each["name"]) for each in listed] == [
        (s["kind"], s["name"]) for s in sent
    ]
    fetched = [web.get(each["path"], token=API_TOKEN) for each in listed]
    assert [each.body for each in fetched] == [each["data"] for each in sent]
    assert [(f.headers["Content-Type"], f.headers["Content-Disposition"]) for f in fetched] == [
        ("image/png", "inline; filename*=UTF-8''%E7%8C%AB%201.png"),
        ("audio/wav", "inline; filename*=UTF-8''hello.wav"),
        ("application/octet-stream", "attachment; filename*=UTF-8''page.html"),
        ("application/octet-stream", "attachment; filename*=UTF-8''drawing.svg"),
    ]
    assert {each.headers["X-Content-Type-Options"] for each in fetched} == {"nosniff"}
    ref = listed[0]["path"].rpartition("=")[2]
    named = web.get(f"/console/file?ref={ref}&name=a%0D%0AX-Forged:%201")
    assert (named.status, named.headers["X-Forged"]) == (200, None)

    size = len(sound())
    for asked, status, first, end in [
        ("bytes=4-7", 206, 4, 8),
        ("bytes=10-", 206, 10, size),
        (f"bytes=1-{size * 2}", 206, 1, size),
        (f"bytes={size}-", 200, 0, size),
        ("bytes=1-2,5-6", 200, 0, size),
        ("bytes=1", 200, 0, size),
    ]:
        part = web.get(listed[1]["path"], Range=asked)
        assert (part.status, part.body) == (status, sound()[first:end]), asked


def test_the_api_token_reaches_no_file_of_another_platform(start_host):
    web = Web(start_host, own=BOTH_TOKENS)
    web.host.post("qq:1", "private", images=[{"data": picture()}], from_bot=True)
    [row] = web.host.ask("messages", stream_id="qq:1")
    ref = row["message"]["images"][0]["ref"]
    assert web.get(f"/console/file?ref={ref}").body == picture()
    assert web.get(f"/console/file?ref={ref}", token=API_TOKEN).status == 403
    assert web.get(f"/console/file?ref={ref + 1}").status == 404

    file = {"kind": "file", "ref": ref}
    for holder in ({"images": [file]}, {"attachments": [file]}):
        for fields in (holder, {"quoted": holder}):
            assert "ref cannot be posted" in post(web, **fields).json["error"]
    post(web, text="x", from_bot=True, extra={"reply_id": "r", "attachments": [file]})
    for conversation, seq in [("c", 1), ("c", 2), ("qq:1", row["seq"])]:
        path = f"/api/attachment?conversation={conversation}&seq={seq}&ref={ref}"
        assert web.get(path, token=API_TOKEN).status == 404


def test_a_post_carries_quotes_people_and_files_to_the_model(start_host, model):
    web = Web(start_host, own=f"{BOTH_TOKENS}\nmax_post_kb = 4096")
    large = picture() + bytes(2 * 2**20)
    answer = post(
        web,
        text="what is this?",
        sender_role="admin",
        mentions=[{"id": "u2", "name": "Bob"}],
        quoted={
            "sender_name": "Bob",
            "text": "the bees left",
            "images": [{"data": encoded(picture())}],
        },
        images=[{"data": encoded(large)}],
        attachments=[{"kind": "card", "name": "Hive news", "text": "a swarm in May"}],
    )
    assert answer.json["outcome"] == "replied"
    for words in ("the bees left", "Bob", "a swarm in May"):
        assert words in prompt_text(model.requests[0])
    message = web.host.ask("messages", stream_id="web:c")[0]["message"]
    assert message["sender_role"] == "admin"
    refs = [holder["images"][0]["ref"] for holder in (message, message["quoted"])]
    assert [web.host.ask("image", ref=ref)["data"] for ref in refs] == [large, picture()]

    for data in ("not base64!", "", 7):
        refused = post(web, images=[{"data": encoded(picture())}, {"data": data}])
        assert refused.json["error"] == "message.images[1].data must be the file in base64"
    assert post(web, images=[7], attachments="x", quoted=[]).status == 400
    refused = web.post("/api/messages", **{"Content-Length": str(4 * 2**20 + 1)})
    assert (refused.status, "max_post_kb" in refused.text) == (413, True)
    assert web.post("/console/login", **{"Content-Length": str(2**20 + 1)}).status == 413


def test_large_posts_that_arrive_together_are_bounded(start_host):
    web = Web(start_host, own="token_env = WEB_TOKEN\nmax_post_kb = 32768")
    body = json.dumps({"conversation": ""}).encode().ljust(2**25)
    stalled = [web.send("POST", "/api/messages", **{"Content-Length": "33554432"}) for _ in "abc"]
    for connection in stalled:
        connection.send(body[:-1])
    assert web.say("a small one")["outcome"] == "replied"
    for connection in stalled:
        connection.send(body[-1:])
    assert {web.receive(connection).status for connection in stalled} == {400, 503}
    assert web.post("/api/messages", body).status == 400


def test_downloads_take_turns_and_a_reload_ends_those_that_wait(start_host):
    web = Web(start_host)
    data = bytes(9 * 2**20)
    [listed] = send(web, "c", {"kind": "file", "name": "big", "data": data})
    connections = [web.send("GET", listed["path"]) for _ in range(8)]
    for connection in connections:
        connection.sock.shutdown(socket.SHUT_WR)
    assert web.say("meanwhile", conversation="other")["outcome"] == "replied"
    with ThreadPoolExecutor(len(connections)) as readers:
        assert all(each.body == data for each in readers.map(web.receive, connections))

    connections = [web.send("GET", listed["path"]) for _ in range(8)]
    web.say("meanwhile", conversation="other")
    web.host.ask("reload", name="web")
    for connection in connections:
        connection.close()
    assert web.get(listed["path"]).body == data


def test_downloads_that_are_hung_up_leave_their_places(start_host):
    web = Web(start_host)
    [listed] = send(web, "c", {"kind": "file", "name": "big", "data": bytes(9 * 2**20)})
    missing = "/api/attachment?conversation=c&seq=1&ref=999"
    unread = [web.send("GET", listed["path"]) for _ in range(4)]  # These hold up the rest.
    for connection in unread:
        assert connection.sock.recv(1)
    waiting = [web.send("GET", listed["path"]) for _ in range(70)]
    web.wait_until_full(waiting)
    assert web.get(missing).status == 503
    for connection in waiting:
        connection.close()
    wait_until(lambda: web.get(missing).status == 404)
    for connection in unread:
        connection.close()
