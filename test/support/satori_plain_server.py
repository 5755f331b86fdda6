"""satori-python-server with the least that its README asks for: one login, and message.create.

Its message ids, both ways, count from 1 at each start. It talks as satori_server.py does.
"""

import asyncio
import itertools
import json
import os
import sys

from sample_files import picture
from satori import Api, Event, Login, LoginStatus, User
from satori.server import Adapter, Response, Server
from satori_server import tell


class Plain(Adapter):
    required = set()  # noqa: RUF012
    stages = {"blocking"}  # noqa: RUF012

    def __init__(self):
        super().__init__()
        self.ids = itertools.count(1)

        @self.route(Api.MESSAGE_CREATE)
        async def create(request):
            tell(action=request.action, **request.params)
            return [{"id": str(next(self.ids)), "content": ""}]

    def get_platform(self):
        return "slack"

    def ensure(self, platform, self_id):
        return True

    async def get_logins(self):
        return [
            Login(sn=0, status=LoginStatus.ONLINE, adapter="", platform="slack", user=User("B1"))
        ]

    async def handle_internal(self, request, path):
        tell(action="proxy", path=path)
        return Response(picture(colour=(0, 0, 255)))

    async def launch(self, manager):
        async with self.stage("blocking"):
            await manager.status.wait_for_sigexit()

    async def publisher(self):
        while line := await asyncio.to_thread(sys.stdin.readline):
            if event := json.loads(line).get("event"):
                if "message" in event:
                    event["message"]["id"] = str(next(self.ids))
                yield Event.parse(event)
            tell(action="done")
        os._exit(0)


if __name__ == "__main__":
    sys.stdout = sys.stderr
    server = Server(port=int(sys.argv[1]), path="/satori", token=sys.argv[2])
    server.apply(Plain())
    server.asgi_route("/red.png")(lambda request: Response(picture()))
    server.run()
