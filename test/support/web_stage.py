"""A host with the web plugin, and an HTTP client for it."""

import http.client
import json
import select
from dataclasses import dataclass
from email.message import Message

from harness import PATIENCE, free_port

TOKEN = "the-operators-token"
API_TOKEN = "the-sites-token"


@dataclass
class Response:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.text)


class Web:
    def __init__(self, start_host, config="", own="token_env = WEB_TOKEN", **options):
        """`own` holds further lines of [plugin.web]."""
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.host = start_host(
            f"{config}\n[plugin.web]\nlisten = 127.0.0.1:{self.port}\n{own}\n",
            plugins=["web", *options.pop("plugins", [])],
            env={"WEB_TOKEN": TOKEN, "SITE_TOKEN": API_TOKEN} | options.pop("env", {}),
            **options,
        )

    def send(self, method, path, body=None, token=TOKEN, **headers):
        """Gives the connection, for `receive`. A dict is sent as JSON."""
        if token:
            headers["Authorization"] = f"Bearer {token}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, json.dumps(body) if type(body) is dict else body, headers)
        return connection

    @staticmethod
    def receive(connection):
        with connection.getresponse() as response:
            body = response.read()
        connection.close()
        return Response(response.status, response.headers, body)

    @staticmethod
    def wait_until_full(connections):
        """Until one of these, which would all wait, has been turned away."""
        assert select.select([each.sock for each in connections], [], [], PATIENCE)[0]

    def request(self, method, path, body=None, **options):
        return self.receive(self.send(method, path, body, **options))

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def refresh_pages(self):
        """Any change makes the console's open pages ask again, even one that does nothing."""
        self.post("/console/ask/reject", {"ids": []})

    def say(self, text, id=None, conversation="c", from_bot=False, **fields):
        message = {"id": id, "sender_id": "ada", "text": text, "from_bot": from_bot}
        body = {"conversation": conversation, "message": message, "wait": PATIENCE} | fields
        response = self.post("/api/messages", body)
        assert response.status == 200, response.text
        return response.json
