"""The real satori-python-server, with platforms that exist only here. satori_stage.py runs it.

    satori_server.py PORT TOKEN PLATFORM/ACCOUNT...

It reads one order a line, and writes one line for each order that it has carried out and for each
call that it gets. All are JSON. It ends with its input.
"""

import asyncio
import base64
import itertools
import json
import os
import sys
from collections import defaultdict, deque

from satori import Api, Event, Login, LoginStatus, User
from satori.parser import parse
from satori.server import Response, Server

CDN = "https://cdn.invalid/"


def tell(**fields):
    print(json.dumps(fields), file=sys.__stdout__, flush=True)


def shape(element):
    """A text, or [type, attributes, *children]."""
    if element.type == "text":
        return element.attrs["text"]
    return [element.type, element.attrs, *map(shape, element.children)]


class Platforms:
    def __init__(self, server, accounts):
        self.server = server
        self.accounts = [account.split("/", 1) for account in accounts]
        self.files = {}
        self.faults = defaultdict(deque)
        self.released = asyncio.Event()
        self.numbers = itertools.count(1)

    # What the server asks of a provider

    async def get_logins(self):
        return [
            Login(sn=sn, status=LoginStatus.ONLINE, adapter="test", platform=name, user=User(id))
            for sn, (name, id) in enumerate(self.accounts)
        ]

    @staticmethod
    def proxy_urls():
        return [CDN]

    def ensure(self, platform, self_id):
        return [platform, self_id] in self.accounts

    async def handle_internal(self, request, path):
        tell(action="proxy", path=path, bearer=request.origin.headers.get("Authorization"))
        return await self.misbehave("proxy", "before") or Response(self.files[path])

    async def serve_like_koishi(self, request):
        path = request.path_params["path"]
        tell(action="proxy", path=path, bearer=request.headers.get("Authorization"))
        return Response(self.files[path])

    async def handle_proxied(self, prefix, url):
        return Response(self.files[url.removeprefix(prefix)])

    async def publisher(self):
        while line := await asyncio.to_thread(sys.stdin.readline):
            order = json.loads(line)
            if "event" in order:
                yield Event.parse(order["event"])
            else:
                await self.obey(order)
            tell(action="done")
        os._exit(0)

    # Orders and calls

    async def obey(self, order):
        if "file" in order:
            self.files[order["file"]] = base64.b64decode(order["data"])
        elif "fault" in order:
            self.faults[order["action"]].append(order["fault"])
        elif "release" in order:
            self.released.set()
            self.released = asyncio.Event()

    async def misbehave(self, action, moment):
        """Holds the call, or gives the refusal, that the next fault asks for at this moment."""
        faults = self.faults[action]
        if faults and faults[0] == moment:
            faults.popleft()
            released = self.released
            tell(action="held")
            await released.wait()
            return Response(status_code=504)
        if faults and moment == "before" and isinstance(faults[0], int):
            return Response("not now", status_code=faults.popleft())
        return None

    def bytes_at(self, address):
        if address.startswith("data:"):
            return address.partition(";base64,")[2]
        return base64.b64encode(self.server.get_local_file(address)).decode()

    def carry_out(self, request):
        call = {
            "action": request.action,
            "account": f"{request.platform}/{request.self_id}",
            "bearer": request.origin.headers.get("Authorization"),
        }
        if request.action == "message.create":
            elements = parse(request.params["content"])
            files = [self.bytes_at(each.attrs["src"]) for each in elements if "src" in each.attrs]
            id = f"sent-{os.getpid()}-{next(self.numbers)}"
            tell(**call, **request.params, id=id, elements=[*map(shape, elements)], files=files)
            return [{"id": id, "content": request.params["content"]}]
        tell(**call, params=request.params)
        if request.action == "user.channel.create":
            return {"id": f"opened-{request.params['user_id']}", "type": 1}
        return {"user": {"id": request.params["user_id"]}, "nick": "Ann"}

    async def serve(self, request):
        if refusal := await self.misbehave(request.action, "before"):
            return refusal
        result = self.carry_out(request)
        return await self.misbehave(request.action, "after") or result


def main(port, token, *accounts):
    sys.stdout = sys.stderr
    server = Server(port=int(port), path="/satori", token=token or None)
    platforms = Platforms(server, accounts)
    server.apply(platforms)
    for action in "message.create", "user.channel.create", "guild.member.get":
        server.route(Api(action))(platforms.serve)
    server.asgi_route("/satori/v1/internal/{platform}/{id}/{path}")(platforms.serve_like_koishi)
    server.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
