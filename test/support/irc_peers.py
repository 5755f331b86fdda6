"""A real IRC server (ngIRCd) and a real client (ii), on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from harness import free_port, wait_until

NGIRCD = shutil.which("ngircd", path=os.environ["PATH"] + ":/usr/sbin")
II = shutil.which("ii")


def make_certificate(folder, name):
    """A self-signed certificate for `name`. Returns its file, which also holds the key."""
    file = folder / f"{name}.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}"]
    key = folder / f"{name}.key"
    subprocess.run(
        [*command.split(), *names, "-keyout", key, "-out", file], check=True, capture_output=True
    )
    file.write_text(file.read_text() + key.read_text())
    return file


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class IrcServer:
    """Serves `port`, and TLS for the name localhost on `tls_port`. `pem` holds a certificate and
    its key, to use in place of a self-signed one."""

    def __init__(self, password="", pem=None):
        # Started by root, ngIRCd becomes nobody, who cannot enter pytest's folders.
        self._folder = tempfile.TemporaryDirectory(prefix="ngircd-")
        folder = Path(self._folder.name)
        folder.chmod(0o755)
        self.password = password
        self.port = free_port()
        self.tls_port = free_port()
        self.certificate = make_certificate(folder, "localhost")
        if pem:
            self.certificate.write_text(pem)
        subprocess.run(
            "openssl genpkey -genparam -algorithm DH -pkeyopt group:ffdhe2048 -out dh.pem".split(),
            cwd=folder,
            check=True,
        )
        self._config = folder / "ngircd.conf"
        self._config.write_text(f"""
            [Global]
            Name = irc.test
            Info = test
            Listen = 127.0.0.1
            Ports = {self.port}
            MotdPhrase = hello
            Password = {password}
            [Limits]
            MaxConnectionsIP = 0
            MaxPenaltyTime = 0
            [Options]
            DNS = no
            Ident = no
            PAM = no
            [SSL]
            CertFile = {self.certificate}
            KeyFile = {self.certificate}
            DHFile = {folder}/dh.pem
            Ports = {self.tls_port}
        """)
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [NGIRCD, "--nodaemon", "--config", self._config], stdout=subprocess.DEVNULL
        )
        wait_until(lambda: accepts(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.stop()
        self._folder.cleanup()


class IrcUser:
    """ii keeps a folder for each chat, with a pipe `in` and a file `out`. "" is the server."""

    def __init__(self, server, folder, nick):
        self._root = folder / "127.0.0.1"
        self.process = subprocess.Popen(
            [II, "-s", "127.0.0.1", "-p", str(server.port), "-n", nick, "-i", folder, "-k", "KEY"],
            env={"KEY": server.password} if server.password else {},
            stdout=subprocess.DEVNULL,
        )
        self.wait("", "End of MOTD")

    def type(self, chat, line):
        pipe = self._root / chat / "in"
        wait_until(pipe.exists)
        pipe.write_text(line + "\n")

    def join(self, channel):
        self.type("", f"/j {channel}")
        self.wait(channel, "has joined")

    def screen(self, chat):
        file = self._root / chat / "out"
        lines = file.read_bytes().split(b"\n")[:-1] if file.exists() else []
        return [line.decode().split(" ", 1)[1] for line in lines]

    def heard(self, chat, nick):
        start = f"<{nick}> "
        return [line.removeprefix(start) for line in self.screen(chat) if line.startswith(start)]

    def wait(self, chat, text):
        wait_until(lambda: any(text in line for line in self.screen(chat)))

    def close(self):
        self.process.kill()
        self.process.wait()
