"""The web plugin over HTTP: who gets in, the API for messages, and the metrics."""

import json
import re
import shutil
import socket
import subprocess

import pytest
from harness import BUILD, PATIENCE, ROOT
from mock_model import Gate, call, error, say
from web_stage import API_TOKEN, TOKEN, Web

FILES = ROOT / "plugins/web/static"
PRIVATE_FILES = [
    f"/{path.relative_to(FILES)}"
    for path in FILES.rglob("*")
    if path.suffix in (".html", ".css", ".js") and path.parent.name != "public"
]
ROUTES = [
    ("POST", "/api/messages"),
    ("GET", "/api/replies?conversation=c"),
    ("GET", "/api/attachment?conversation=c&seq=1&ref=1"),
    ("GET", "/console/file?ref=1"),
    ("GET", "/metrics"),
    ("POST", "/console/ask/status"),
    ("POST", "/console/logout"),
    ("GET", "/console/changes"),
    ("GET", "/"),
    ("GET", "/nowhere"),
    *(("GET", path) for path in PRIVATE_FILES),
]


def texts(answer):
    return [reply["text"] for reply in answer["replies"]]


def sign_in(web, token=TOKEN):
    response = web.post("/console/login", {"token": token}, token=None, Origin=web.url)
    return response.headers["Set-Cookie"].split(";")[0]


def test_every_route_but_login_refuses_strangers_and_other_sites(start_host):
    web = Web(start_host)
    origins = ["http://evil.example", "null", "http://127.0.0.1:1", f"{web.url}.evil.example"]
    hosts = ["evil.example", f"evil.example:{web.port}", "127.0.0.1.evil.example", "192.0.2.1", ""]
    for method, path in ROUTES:
        for token in (None, "wrong", TOKEN[:-1], TOKEN + "x", API_TOKEN):
            assert web.request(method, path, token=token).status == 401, (path, token)
    for method, path in [*ROUTES[:8], ("GET", "/login"), ("POST", "/console/login")]:
        for origin in origins:
            assert web.request(method, path, Origin=origin).status == 403, (path, origin)
        for host in hosts:
            assert web.request(method, path, Host=host).status == 403, (path, host)

    for path in ("/", "/metrics", *PRIVATE_FILES):
        assert web.get(path, Origin=web.url).status == 200, path
    for host in ("localhost:9", "LOCALHOST", "[::1]:9"):
        assert web.get("/", Host=host).status == 200, host
    login = web.get("/login", token=None)
    assert "default-src 'none'; script-src 'self'" in login.headers["Content-Security-Policy"]
    assert web.get("/", token=None, Accept="text/html").headers["Location"] == "login"
    for path in ("/public/../main.js", "/public/%2e%2e/main.js", "/public/../../ndfc.ini"):
        assert web.get(path, token=None).status == 404, path
    assert web.get("/api/messages").headers["Allow"] == "POST"


def test_an_installed_host_serves_the_installed_pages(start_host, tmp_path, monkeypatch):
    install = ["meson", "install", "--quiet", "--no-rebuild", "-C", BUILD, "--destdir", tmp_path]
    subprocess.run(install, check=True, timeout=120)
    program = next(tmp_path.rglob("bin/ndfc-host"))
    monkeypatch.setattr("harness.HOST", program)
    web = Web(start_host)
    for path in PRIVATE_FILES:
        assert web.get(path).text == (FILES / path[1:]).read_text(), path
    (program.parents[1] / "share/ndfc-host/web/index.html").write_text("the installed copy")
    assert web.get("/").text == "the installed copy"


def test_a_token_is_made_once_kept_private_and_never_logged(start_host):
    web = Web(start_host, own="")
    file = web.host.state_dir / "web-token"
    token = file.read_text().strip()
    assert len(token) == 64
    assert file.stat().st_mode & 0o777 == 0o600
    assert web.get("/metrics", token=None, Authorization="Bearer ").status == 401

    cookie = sign_in(web, token)
    web.host.ask("reload", name="web")
    assert web.get("/metrics", token=token).status == 200
    assert web.get("/", token=None, Cookie=cookie).status == 200
    web.host.wait_log(f"the token is in {file}")
    assert token not in web.host.log

    file.write_bytes(b"\xef\xbb\xbfmy-own\r\n")
    web.host.ask("reload", name="web")
    assert web.get("/metrics", token="my-own").status == 200
    assert web.get("/", token=None, Cookie=cookie).status == 401


def test_it_says_why_it_cannot_start(start_host):
    web = Web(start_host, own="token_env = UNSET_VARIABLE", wait=False)
    web.host.wait_log("the variable that token_env names is empty or not set")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        listen = f"127.0.0.1:{taken.getsockname()[1]}"
        host = start_host(f"[plugin.web]\nlisten = {listen}", plugins=["web"], wait=False)
        host.wait_log(f"cannot listen on {listen}: Address already in use")


def test_sessions_proxies_and_the_api_token(start_host):
    web = Web(
        start_host, own="token_env = WEB_TOKEN\napi_token_env = SITE_TOKEN\nhosts = bot.example"
    )
    for token in ("wrong", "", API_TOKEN):
        assert web.post("/console/login", {"token": token}, token=None).status == 401
    proxied = web.post("/console/login", {"token": TOKEN}, token=None, Origin="https://bot.example")
    assert proxied.headers["Set-Cookie"].endswith("; HttpOnly; SameSite=Strict; Secure")
    assert web.get("/", Host="bot.example:8443").status == 200

    browser = {"token": None, "Cookie": sign_in(web)}
    assert web.post("/console/ask/status", **browser).status == 401
    assert web.post("/console/ask/status", **browser, Origin=web.url).status == 200
    assert web.post("/console/logout", **browser, Origin=web.url).status == 200
    assert web.get("/", **browser).status == 401

    assert web.get("/metrics", token=API_TOKEN).status == 200
    assert web.get("/api/replies?conversation=c", token=API_TOKEN).status == 200
    assert web.post("/console/ask/status", token=API_TOKEN).status == 403


def test_the_console_can_start_no_program_and_shows_no_secret(start_host):
    web = Web(start_host)
    before = web.host.config_file.read_text()
    for method in ("add_plugin", "remove_plugin", "attach", "post", "load", "complete", ""):
        assert web.post(f"/console/ask/{method}", {"spec": "true"}).status == 404, method
    for section, key in [
        ("process.x", "command"),
        ("PROCESS.x", "Com_mand"),
        ("process.x", "ｃommand"),
        ("process.x", "_\u2028command"),
        ("persona.default", "prompt_file\u1680-"),
        ("plugin.memory", "knowledge"),
        ("chat.群*", "Memory.Knowledge"),
        ("plugin.stickers", "folder"),
        ("persona.default", "prompt_file"),
        ("Persona.new", "Prompt-File"),
        ("host", "plugins"),
        ("plugin.mcp.x", "command"),
        ("plugin.web", "token_env"),
        ("plugin.web", None),
    ]:
        changes = [{"section": section, "key": key, "value": key and "true"}]
        for method in "set_settings", "check_model":
            assert web.post(f"/console/ask/{method}", {"changes": changes}).status == 403, key
    assert web.host.config_file.read_text() == before
    assert TOKEN not in web.post("/console/ask/settings").text


def test_a_post_gets_its_replies_or_the_reason_for_none(start_host, model):
    web = Web(start_host)
    model.script(say("one") + say("two"))
    page = {"title": "Bees", "text": "They dance."}
    first = web.say("hello", id="m1", chat_type="comment", page=page)
    assert (first["outcome"], first["duplicate"]) == ("replied", False)
    assert [(each["text"], each["reply_to"]) for each in first["replies"]] == [
        ("one", "m1"),
        ("two", "m1"),
    ]
    assert "They dance." in json.dumps(model.requests[0])
    assert texts(web.say('<b>"你好"</b>', chat_type="comment")) == ['echo: <b>"你好"</b>']
    assert web.say("hello", id="m1", chat_type="comment") == first | {"duplicate": True}

    model.script(call("pass_and_wait"))
    silence = web.say("hm", conversation="other")
    assert (silence["outcome"], silence["replies"]) == ("passed", [])
    assert silence["reason"]


def test_a_post_waits_out_the_debounce_and_a_retry(start_host, model):
    web = Web(start_host, "[reply]\ndebounce_ms = 50\nretry_delays = 0.05")
    model.script(error(500, "down"))
    assert texts(web.say("hi")) == ["echo: hi"]
    assert web.say("I said so", from_bot=True)["outcome"] == "history"
    assert texts(web.get("/api/replies?conversation=c").json) == ["echo: hi"]


def test_a_late_reply_is_fetched_once_even_after_a_crash(start_host, model):
    web = Web(start_host, "[reply]\nauto_publish = false")
    assert web.get("/api/replies?conversation=c").json == {
        "replies": [],
        "cursor": 0,
        "more": False,
    }
    gate = Gate()
    model.script(gate.hold(say("late")))
    assert web.say("hello", id="m1", wait=0.01)["outcome"] == "pending"
    gate.open()
    assert web.say("hello", id="m1")["outcome"] == "drafted"

    waiting = web.send("GET", f"/api/replies?conversation=c&wait={PATIENCE:.0f}")
    web.host.ask("approve", ids=[web.host.ask("replies")[0]["id"]])
    fetched = web.receive(waiting).json
    assert texts(fetched) == ["late"]

    web.host.kill()
    web.host.restart()
    assert web.get("/api/replies?conversation=c").json == fetched
    assert texts(web.get(f"/api/replies?conversation=c&after={fetched['cursor']}").json) == []


def test_the_cursor_walks_a_long_conversation(start_host):
    web = Web(start_host)
    for number in range(230):
        web.host.ask("send", stream_id="web:a b/文", text=str(number))
    web.host.settle("web:a b/文")
    path = "/api/replies?conversation=a%20b/%E6%96%87"
    first = web.get(path).json
    rest = web.get(f"{path}&after={first['cursor']}").json
    assert (first["more"], rest["more"]) == (True, False)
    assert texts(first) + texts(rest) == [str(number) for number in range(230)]


def test_bad_requests_are_told_the_cause(start_host):
    web = Web(start_host)
    good = {"conversation": "c", "message": {"sender_id": "ada", "text": "hi"}}
    for body, cause in [
        ("{", "JSON object"),
        ("[]", "JSON object"),
        ("[" * 5000, "JSON object"),
        ({}, "conversation"),
        ({"conversation": "c"}, "message"),
        (good | {"message": "hi"}, "message"),
        (good | {"message": {"text": "hi"}}, "sender_id"),
        (good | {"chat_type": "party"}, "chat_type"),
        (good | {"chattype": "group"}, "no field chattype"),
        (good | {"message": {"sender_id": "ada", "images": [{"ref": 1}]}}, "images"),
        (good | {"wait": "long"}, "wait"),
        (good | {"wait": 121}, "wait"),
    ]:
        response = web.post("/api/messages", body)
        assert (response.status, cause in response.json["error"]) == (400, True), response.text
    assert "after" in web.get("/api/replies?conversation=c&after=x").json["error"]
    assert web.post("/api/messages", **{"Content-Length": str(2**20 + 1)}).status == 413
    assert web.post("/api/messages", iter([b" " * 2**16] * 17)).status == 413
    assert web.host.ask("conversations")["total"] == 0


def test_crowds_are_bounded_and_a_reload_answers_those_who_wait(start_host):
    web = Web(start_host)
    idle = [socket.create_connection(("127.0.0.1", web.port)) for _ in range(300)]
    behind = web.send("GET", "/metrics")
    for connection in idle:
        connection.close()
    assert web.receive(behind).status == 200

    waiting = [web.send("GET", "/api/replies?conversation=c&wait=120") for _ in range(140)]
    version = web.get("/console/changes").json["version"]
    watcher = web.send("GET", f"/console/changes?seen={version}")
    web.wait_until_full(waiting)
    assert web.post("/api/messages", {"conversation": "d", "wait": 1}).status == 503
    assert web.get("/metrics").status == 200
    web.host.ask("reload", name="web")
    assert {web.receive(each).status for each in waiting} == {503}
    assert web.receive(watcher).status == 200


def test_promtool_accepts_the_metrics(start_host, model):
    web = Web(start_host, "[model.odd\\name]\nmodel = m\nbase_url = " + model.url)
    model.script(say("hi").using(70, 7))
    web.say("hello")
    page = web.get("/metrics").text
    for line in (
        'ndfc_turns_total{outcome="replied"} 1',
        'ndfc_turns_total{outcome="failed"} 0',
        "ndfc_tokens_total 77",
        'ndfc_plugin_up{plugin="web"} 1',
        'ndfc_model_prompt_tokens_total{task="actor"} 70',
    ):
        assert line in page.splitlines()
    if not shutil.which("promtool"):
        pytest.skip("promtool is not installed")
    done = subprocess.run(
        ["promtool", "check", "metrics"], input=page, text=True, capture_output=True, timeout=60
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_every_text_has_its_chinese_and_no_more():
    scripts = "".join(path.read_text() for path in FILES.rglob("*.js"))
    chinese = "".join(path.read_text() for path in FILES.glob("chinese/texts/*.js"))
    pairs = re.findall(r'(?m)^  "?([^"\n]*)"?:\s+"(.*)",$', chinese)
    assert {english for english, _ in pairs} == set(re.findall(r'\bt\(\s*"([^"]*)"', scripts))
    assert [pair for pair in pairs if pair[0].count("{}") != pair[1].count("{}")] == []


def entries(file, table):
    """The keys of one of the console's tables, each with the source of its value."""
    body = (FILES / file).read_text().partition(f"export const {table} = {{")[2].partition("};")[0]
    _, *pieces = re.split(r'(?m)^  "?([\w.*]+)"?:', body)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def test_every_shipped_setting_has_chinese_help_and_a_label_in_both_languages():
    shipped = (ROOT / "conf/ndfc.ini").read_text()
    names = {
        re.sub(r"^(chat|model|persona|process)\.[^.]+", r"\1.*", f"{section}.{key}")
        for section, lines in re.findall(r"(?ms)^#?\[(\S+)\]$(.*?)(?=^#?\[|\Z)", shipped)
        for key in re.findall(r"(?m)^#?(\w+) =", lines)
        if not section.startswith("plugin.mcp.")  # a server's keys are its own
    }
    labels = entries("parts/settings/names.js", "settingLabels")
    assert set(entries("chinese/help.js", "help")) == names
    assert set(labels) == names
    both = r'\s*\[\s*"[A-Z][ -~]*",\s+".*[一-鿿].*",?\s*\],\s*'
    assert [name for name in names if not re.fullmatch(both, labels[name])] == []


def test_every_bundled_plugin_has_a_title_and_a_summary():
    bundled = {path.parent.name for path in ROOT.glob("plugins/*/main.c")}
    assert set(entries("parts/settings/names.js", "pluginTitles")) == bundled
    assert set(entries("parts/settings/names.js", "pluginSummaries")) == bundled
