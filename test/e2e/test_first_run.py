"""`ndfc-host console`: from an empty home folder to a browser that is signed in."""

import contextlib
import fcntl
import http.client
import json
import os
import re
import socket
import subprocess

import pytest
from framing import REQ
from harness import HOST, PATIENCE, SANITIZER_REPORT, environment, free_port, wait_until
from peer import Peer
from playwright.sync_api import expect

LINK = re.compile(r"http://\S+/login#link=\w+")


class Home:
    """A user who has never run the host."""

    def __init__(self, folder):
        self.folder = folder
        self.config_file = folder / "config/ndfc-host/ndfc.ini"
        self.state_dir = folder / "state/ndfc-host"
        self.port = free_port()
        self.listen = ["--listen", f"127.0.0.1:{self.port}"]
        self.env = environment(folder, {})

    def run(self, *args):
        done = subprocess.run(
            [HOST, *args], env=self.env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert not SANITIZER_REPORT.search(done.stderr), done.stderr
        return done

    def new_link(self):
        return LINK.search(self.run("console").stdout)[0]

    @contextlib.contextmanager
    def running(self, *args):
        """Gives the link that it printed, if it is `console`."""
        output, log = self.folder / "output", self.folder / "log"
        with output.open("w") as stdout, log.open("w") as stderr:
            process = subprocess.Popen([HOST, *args], env=self.env, stdout=stdout, stderr=stderr)
        try:
            place, last = (output, "Ctrl-C") if args else (log, "ndfc-host ready")
            wait_until(lambda: last in place.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield LINK.search(output.read_text())[0] if args else None
        finally:
            process.terminate()
            process.wait(PATIENCE)
        assert process.returncode == 0, log.read_text()

    def sign_in(self, link):
        """Gives the HTTP status."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST", "/console/login", json.dumps({"link": secret_of(link)}))
            return connection.getresponse().status


def secret_of(link):
    return link.partition("#link=")[2]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_a_link_signs_in_once_and_a_plain_host_serves_the_console_afterwards(home):
    with home.running("console", *home.listen) as first:
        written = home.config_file.read_text()
        assert re.search(r"^plugins = .*memory.*web", written, re.MULTILINE)
        second = home.new_link()
        assert [home.sign_in(first), home.sign_in(first)] == [200, 401]
        assert home.sign_in("#link=") == 401
        kept = (home.folder / "log").read_text() + " ".join(os.listdir(home.state_dir))
        assert secret_of(first) not in kept
        assert secret_of(second) not in kept

    with home.running():
        assert home.sign_in(second) == 200
        late = home.new_link()
        home.new_link()
        for file in home.state_dir.glob("web-link-*"):
            assert file.stat().st_mtime - file.stat().st_ctime == pytest.approx(900, abs=5)
            os.utime(file)
        assert home.sign_in(late) == 401

    with home.running("console") as again:
        assert home.sign_in(again) == 200
    assert home.config_file.read_text() == written


def test_a_busy_or_wrong_address_is_explained_and_not_kept(home):
    home.config_file.parent.mkdir(parents=True)
    mine = "# mine\n[host]\nplugins = guard\n"
    home.config_file.write_text(mine)
    with socket.create_server(("127.0.0.1", home.port)):
        busy = home.run("console", *home.listen)
    wrong = home.run("console", "--listen", "banana")
    for done, cause in (busy, "already in use"), (wrong, "is not an address and a port"):
        assert done.returncode == 1
        assert re.search(f"the console did not start: .*{cause}.*\n.*--listen", done.stderr)
        assert done.stdout == ""
    assert home.config_file.read_text() == mine

    with home.running("console", "--listen", str(home.port)) as link:
        assert link.startswith(f"http://127.0.0.1:{home.port}/")
    assert home.config_file.read_text().startswith('# mine\n[host]\nplugins = "guard, web"\n')


def test_a_host_that_runs_without_the_console_is_given_one(home):
    home.config_file.parent.mkdir(parents=True)
    mine = f"[host]\nplugins = guard\n[plugin.web]\nlisten = 127.0.0.1:{home.port}\n"
    home.config_file.write_text(mine)
    with home.running():
        assert home.sign_in(home.new_link()) == 200
    assert home.config_file.read_text() == mine


def test_a_link_is_printed_while_a_required_plugin_is_down(home):
    home.config_file.parent.mkdir(parents=True)
    home.config_file.write_text(
        "[host]\nplugins = guard\n[process.guard]\nrequired = true\n"
        "[plugin.guard]\nblacklist = regex:*\n"
    )
    with home.running("console", *home.listen) as link:
        assert home.sign_in(link) == 200
        with contextlib.closing(Peer(home.state_dir / "control.sock", REQ)) as control:
            mend = {"changes": [{"section": "plugin.guard", "key": "blacklist"}]}
            assert "ok" in control.exchange({"method": "set_settings", "params": mend})
        wait_until(lambda: "ndfc-host ready" in (home.folder / "log").read_text())
    assert LINK.findall((home.folder / "output").read_text()) == [link]


def test_init_writes_no_key_that_was_pasted_for_a_name(home):
    done = home.run("init", "--api-key-env", "gsk_pasted0123")
    assert done.returncode == 2
    assert "not the key itself" in done.stderr
    assert "pasted0123" not in done.stderr
    assert not home.config_file.exists()


def test_a_link_leads_to_the_set_up_until_there_is_a_model(home, browser, model):
    with home.running("console", *home.listen) as link:
        with browser.new_context(locale="en-US") as context:
            page = context.new_page()
            for _ in range(2):  # The browser that used a link may open it again.
                page.goto(link)
                expect(page).to_have_url(f"http://127.0.0.1:{home.port}/#/setup")

        with browser.new_context(locale="en-US") as context:
            page = context.new_page()
            page.goto(link)
            expect(page.get_by_role("alert")).to_contain_text("already used, or has expired")
            expect(page.get_by_text("ndfc-host console")).to_be_visible()
            page.get_by_role("button", name="中文").click()
            expect(page.get_by_role("alert")).to_contain_text("已经用过或已过期")

            with contextlib.closing(Peer(home.state_dir / "control.sock", REQ)) as control:
                change = {"section": "model.actor", "key": "base_url", "value": model.url}
                assert "ok" in control.exchange(
                    {"method": "set_settings", "params": {"changes": [change]}}
                )
            page.goto(home.new_link())
            expect(page).to_have_url(f"http://127.0.0.1:{home.port}/#/overview")


def test_beside_a_host_that_is_just_starting_it_writes_no_config(tmp_path):
    home = Home(tmp_path)
    home.state_dir.mkdir(parents=True)
    with (home.state_dir / "lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        done = home.run("console", *home.listen)
    assert done.returncode == 1
    assert "another ndfc-host" in done.stderr
    assert not home.config_file.exists()
