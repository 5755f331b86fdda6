"""Proxies, certificates and silent connections, which the host and the plugins treat alike."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from harness import Refused, free_port, require, wait_until
from irc_peers import NGIRCD, IrcServer
from mock_network import REMOTE, Authority, MockProxy, MockRelay
from mock_onebot import MockOneBot, segment
from mock_telegram import TOKEN, MockTelegram
from poller import stored, wait_health

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(64)
COMPLETION = json.dumps({"choices": [{"message": {"role": "assistant", "content": "ok"}}]}).encode()
NO_EXCEPTIONS = {"no_proxy": "", "NO_PROXY": ""}


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def proxy():
    with MockProxy() as proxy:
        yield proxy


@pytest.fixture
def start_relay(stack, authority):
    return lambda body: stack.enter_context(MockRelay(authority.server_context(), body))


@pytest.fixture
def start_telegram(stack, start_host):
    def start(env, tls=None):
        telegram = stack.enter_context(closing(MockTelegram()))
        telegram.open(tls)
        config = f"[plugin.telegram]\nbase_url = {telegram.url}\n"
        return telegram, start_host(config, ["telegram"], env={"TELEGRAM_BOT_TOKEN": TOKEN} | env)

    return start


@pytest.fixture
def start_fetcher(stack, start_host):
    """Gives a function that shows the OneBot adapter a URL, and returns the picture or None."""

    def start(env, settings=""):
        port = free_port()
        config = f"[plugin.onebot]\nlisten = 127.0.0.1:{port}\n{settings}"
        host = start_host(config, ["onebot"], env=env)
        client = stack.enter_context(closing(MockOneBot(port, 10)))

        def fetch(url):
            client.say("look", segment("image", url=url))
            client.next()
            message = [m for m in stored(host, "onebot:10:private:7") if not m["from_bot"]][-1]
            images = message.get("images")
            return host.ask("image", ref=images[0]["ref"])["data"] if images else None

        return fetch

    return start


def model_at(url, settings=""):
    return f"[model.actor]\nbase_url = {url}/v1\nmodel = relay\n{settings}"


def test_a_host_that_cannot_load_libcurl_says_so(start_host, tmp_path):
    (tmp_path / "libcurl.so.4").write_text("not a library")
    host = start_host(env={"LD_LIBRARY_PATH": str(tmp_path)})
    for _ in range(2):
        with pytest.raises(Refused, match="libcurl.so.4 cannot be loaded"):
            host.ask("complete", prompt="hi")


# Proxies


@pytest.mark.parametrize("no_proxy", ["", "elsewhere.example"])
def test_loopback_never_goes_through_the_proxy(start_telegram, proxy, no_proxy):
    telegram, _ = start_telegram(NO_EXCEPTIONS | {"http_proxy": proxy.url, "no_proxy": no_proxy})
    telegram.write("hello")
    wait_until(lambda: telegram.sent or proxy.asked)
    assert proxy.asked == []
    assert telegram.texts == ["echo: hello"]


def test_a_model_is_reached_through_the_proxy(start_host, start_relay, proxy, authority):
    proxy.tunnels[f"{REMOTE}:443"] = start_relay(COMPLETION).port
    env = NO_EXCEPTIONS | {"https_proxy": proxy.url, "SSL_CERT_FILE": str(authority.ca)}
    host = start_host(model_at(f"https://{REMOTE}"), env=env)
    assert [host.ask("complete", prompt="hi")["text"] for _ in range(2)] == ["ok", "ok"]
    assert proxy.asked == [f"{REMOTE}:443"]


def test_pictures_come_through_the_proxy(start_fetcher, start_relay, proxy, authority):
    proxy.pages[f"http://{REMOTE}/plain"] = (200, {}, PICTURE)
    proxy.pages[f"http://{REMOTE}/moved"] = (302, {"Location": f"https://{REMOTE}/a"}, b"")
    proxy.tunnels[f"{REMOTE}:443"] = start_relay(PICTURE + b"!").port
    fetch = start_fetcher(
        {"all_proxy": proxy.url, "no_proxy": "127.0.0.1", "SSL_CERT_FILE": str(authority.ca)}
    )
    assert fetch(f"http://{REMOTE}/plain") == PICTURE
    assert fetch(f"http://{REMOTE}/moved") == PICTURE + b"!"


def test_a_proxy_opens_no_way_to_a_private_picture(start_fetcher, start_relay, proxy, authority):
    private = start_relay(PICTURE)
    proxy.tunnels[f"127.0.0.1:{private.port}"] = private.port
    proxy.pages[f"http://{REMOTE}/moved"] = (302, {"Location": private.url}, b"")
    fetch = start_fetcher(
        NO_EXCEPTIONS | {"all_proxy": proxy.url, "SSL_CERT_FILE": str(authority.ca)}
    )
    assert fetch(private.url) is None
    assert fetch(f"http://{REMOTE}/moved") is None
    assert proxy.asked == [f"http://{REMOTE}/moved"]
    assert private.connections == []


# Certificates


@pytest.mark.parametrize("trusted", ["ca", "certificate"])
def test_ssl_cert_file_serves_a_plugin(start_telegram, authority, trusted):
    env = {"SSL_CERT_FILE": str(getattr(authority, trusted))}
    _, host = start_telegram(env, authority.server_context())
    wait_until(lambda: host.plugin("telegram")["health"] in ("ok", "down"))
    assert host.plugin("telegram")["detail"] == "polling as @fox_bot"


def test_a_plugin_refuses_a_certificate_that_is_not_trusted(start_telegram, authority):
    telegram, host = start_telegram({"SSL_CERT_FILE": ""}, authority.server_context())
    assert "certificate" in wait_health(host, "telegram", "down")
    assert not telegram.requests


@pytest.mark.skipif(not NGIRCD, reason="needs Debian's ngircd")
@pytest.mark.parametrize("trusted", ["ca", "certificate"])
@pytest.mark.parametrize("named_in", ["ca_file", "SSL_CERT_FILE"])
def test_irc_trusts_a_ca_or_the_certificate_that_it_issued(
    stack, start_host, authority, trusted, named_in
):
    pem = authority.certificate.read_text() + authority.key.read_text()
    server = stack.enter_context(closing(IrcServer(pem=pem)))
    file = getattr(authority, trusted)
    config = f"[bot]\nname = Mo\n[plugin.irc]\nserver = localhost\nport = {server.tls_port}\n"
    if named_in == "ca_file":
        host = start_host(f"{config}ca_file = {file}\n", ["irc"])
    else:
        host = start_host(config, ["irc"], env={"SSL_CERT_FILE": str(file)})
    wait_until(lambda: host.plugin("irc")["health"] in ("ok", "down"))
    assert host.plugin("irc")["health"] == "ok", host.plugin("irc")["detail"]


@pytest.mark.skipif(not NGIRCD, reason="needs Debian's ngircd")
def test_ssl_cert_file_takes_the_place_of_the_systems_certificates(
    stack, start_host, authority, tmp_path
):
    """The test's authority stands in for the system's folder, in a mount namespace."""
    (tmp_path / "other").mkdir()
    (system := tmp_path / "system").mkdir()
    (system / "ca-certificates.crt").write_text(authority.ca.read_text())
    subprocess.run(["openssl", "rehash", system], check=True)
    mount = 'mount --bind "$0" /etc/ssl/certs && exec "$@"'
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, system]
    require(wrapper)
    telegram = stack.enter_context(closing(MockTelegram()))
    telegram.open(authority.server_context())
    pem = authority.certificate.read_text() + authority.key.read_text()
    irc = stack.enter_context(closing(IrcServer(pem=pem)))
    config = f"[bot]\nname = Mo\n[plugin.irc]\nserver = localhost\nport = {irc.tls_port}\n"
    config += f"[plugin.telegram]\nbase_url = {telegram.url}\n"
    env = {"SSL_CERT_FILE": "", "SSL_CERT_DIR": "/etc/ssl/certs", "TELEGRAM_BOT_TOKEN": TOKEN}
    host = start_host(config, ["irc", "telegram"], env=env)

    for file, health in (("", "ok"), (Authority(tmp_path / "other").certificate, "down")):
        host.stop()
        host.env["SSL_CERT_FILE"] = str(file)
        host.start(wrapper=wrapper)
        for name in ("telegram", "irc"):
            assert ("certificate" in wait_health(host, name, health)) == (health == "down")


# Silent connections


def test_the_retry_leaves_a_silent_http2_connection(start_host, start_relay, authority):
    relay = start_relay(COMPLETION)
    settings = "timeout_seconds = 3\ntools = false\n[reply]\nretry_delays = 0.01, 0.01, 0.01\n"
    host = start_host(model_at(relay.url, settings), env={"SSL_CERT_FILE": str(authority.ca)})
    adapter = host.adapter()
    host.ask("complete", prompt="hi")
    [dead] = relay.connections
    dead.is_silent = True

    host.post("test:1", "hello")
    wait_until(lambda: len(relay.connections) > 1 or dead.requests > 2)
    assert dead.requests == 2
    assert adapter.next()["text"] == "ok"
    wait_until(lambda: dead.is_closed)


def test_a_timeout_spares_the_other_requests_on_its_connection(start_host, start_relay, authority):
    relay = start_relay(COMPLETION)
    host = start_host(model_at(relay.url), env={"SSL_CERT_FILE": str(authority.ca)})
    relay.holding = True
    with ThreadPoolExecutor() as pool:
        patient = pool.submit(host.ask, "complete", prompt="slow")
        [(old, stream_id)] = wait_until(lambda: list(relay.held))
        with pytest.raises(Refused, match="deadline"):
            host.ask("complete", prompt="hasty", timeout_ms=1000)
        relay.holding = False
        assert host.ask("complete", prompt="later")["text"] == "ok"
        old.answer(stream_id)
        assert patient.result()["text"] == "ok"
    assert [connection.requests for connection in relay.connections] == [2, 1]
    wait_until(lambda: old.is_closed)


def test_a_plugin_leaves_a_silent_http2_connection(start_fetcher, start_relay, authority):
    relay = start_relay(PICTURE)
    settings = "media_allow_private = true\nmedia_timeout_ms = 3000\n"
    fetch = start_fetcher({"SSL_CERT_FILE": str(authority.ca)}, settings)
    assert fetch(relay.url) == PICTURE
    relay.connections[0].is_silent = True
    assert fetch(relay.url) is None
    assert fetch(relay.url) == PICTURE
    assert [connection.requests for connection in relay.connections] == [2, 1]
