"""What stands between a client and a platform: a CA, a proxy and an HTTP/2 relay, on loopback."""

import selectors
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import DataReceived, StreamEnded
from h2.exceptions import ProtocolError

# A label of over 63 bytes fits in no DNS query. So only the proxy knows this name, and looking it
# up sends nothing.
REMOTE = "x" * 64 + ".example"


class Authority:
    """A CA, `ca`, and the certificate that it issued for loopback and REMOTE, `certificate`."""

    def __init__(self, folder):
        self.ca = folder / "ca.pem"
        self.certificate = folder / "issued.pem"
        self.key = folder / "issued.key"
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        for command in (
            f"{make} -subj /CN=authority -keyout ca.key -out ca.pem",
            f"{make} -subj /CN=server -keyout issued.key -out issued.pem -CA ca.pem -CAkey ca.key"
            " -addext basicConstraints=CA:FALSE"
            f" -addext subjectAltName=IP:127.0.0.1,DNS:localhost,DNS:{REMOTE}",
        ):
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, self.key)
        return context


class Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class ProxyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = self.server.pages.get(self.path, (502, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def do_CONNECT(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.tunnels:
            self.send_error(502)
            return
        far = socket.create_connection(("127.0.0.1", self.server.tunnels[self.path]))
        self.send_response(200)
        self.end_headers()
        with far, selectors.DefaultSelector() as ends, suppress(OSError):
            ends.register(far, selectors.EVENT_READ, self.connection)
            ends.register(self.connection, selectors.EVENT_READ, far)
            while data := (end := ends.select()[0][0]).fileobj.recv(65536):
                end.data.sendall(data)

    def log_message(self, *_):
        pass


class MockProxy(Listener):
    """Answers a URL from `pages`, as (status, headers, body), and leads a CONNECT to the loopback
    port that `tunnels` gives. It forwards nothing else. `asked` lists every target."""

    def __init__(self):
        self.pages = {}
        self.tunnels = {}
        self.asked = []
        super().__init__(ProxyHandler)
        self.url = f"http://127.0.0.1:{self.port}"


class RelayConnection(socketserver.BaseRequestHandler):
    def handle(self):
        self.requests = 0
        self.is_silent = False
        self.is_closed = False
        self.lock = threading.Lock()
        self.h2 = H2Connection(H2Configuration(client_side=False))
        with suppress(OSError), self.server.tls.wrap_socket(self.request, True) as self.stream:
            self.server.connections.append(self)
            self.h2.initiate_connection()
            while data := self.stream.recv(65536):
                self._receive(data)
        self.is_closed = True

    def _receive(self, data):
        with self.lock:
            events = self.h2.receive_data(data)
            for event in events:
                if isinstance(event, DataReceived):
                    self.h2.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            self._flush()
        for event in events:
            if isinstance(event, StreamEnded):
                self.requests += 1
                if self.server.holding:
                    self.server.held.append((self, event.stream_id))
                else:
                    self.answer(event.stream_id)

    def answer(self, stream_id):
        with self.lock, suppress(ProtocolError):
            self.h2.send_headers(stream_id, [(":status", "200")])
            self.h2.send_data(stream_id, self.server.body, end_stream=True)
            self._flush()

    def _flush(self):
        data = self.h2.data_to_send()
        if data and not self.is_silent:
            self.stream.sendall(data)


class MockRelay(Listener):
    """Speaks only HTTP/2, and answers every request with `body`. A connection that `is_silent`
    stays open and sends nothing. While `holding`, requests wait in `held`."""

    def __init__(self, tls, body):
        tls.set_alpn_protocols(["h2"])
        self.tls = tls
        self.body = body
        self.connections = []
        self.holding = False
        self.held = []
        super().__init__(RelayConnection)
        self.url = f"https://127.0.0.1:{self.port}"
