"""A strict Halo 2, after its OpenAPI files and the source of its extension store."""

import re
import time
import uuid
from datetime import UTC, datetime

from mock_site import MockSite, Response, require

TOKEN = "pat_eyJtb2Nr.c2VjcmV0.MDEyMzQ1Njc4OQ"
ADA = {"kind": "Email", "name": "ada@example.org", "displayName": "Ada"}
CONTENT = re.compile(r"/apis/content\.halo\.run/v1alpha1/(comments|replies)(?:/([^/]+))?")
ARTICLE = re.compile(r"/apis/api\.content\.halo\.run/v1alpha1/(posts|singlepages)/([^/]+)")
REQUIRED = set(
    "allowNotification approved commentName content hidden owner priority raw top".split()
)
OPTIONAL = {"approvedTime", "creationTime", "ipAddress", "quoteReply", "userAgent"}
# A part of what Halo allows in a visitor's comment. Pictures are left out, since they would load.
SAFE_TAG = re.compile(
    r"</?(blockquote|br|code|em|h[1-6]|li|ol|p|pre|s|strong|table|td|th|tr|ul)>|</a>"
    r'|<(a href="(https?://|mailto:)|code class="|ol start=")[^"]*">'
)


def instant(age=0):
    return datetime.fromtimestamp(time.time() - age, UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")


def problem(status, title):
    return Response(status, {"type": "about:blank", "title": title, "status": status})


class MockHalo(MockSite):
    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.items = {"comments": {}, "replies": {}}
        self.version = "2.26.0"  # None if the blog does not tell it
        self.mailed = []  # the addresses that were told of an answer
        self.articles = {}
        self.created = []  # the replies that the client made
        self.publish("Post", "foxes", "<h1>Foxes</h1><p>They &amp; their dens.</p>")

    def publish(self, kind, name, html, annotations=None):
        self.articles[kind.lower() + "s", name] = {
            "metadata": {"name": name, "annotations": annotations or {}},
            "spec": {"title": f"On {name}", "slug": f"{name}-slug", "owner": "admin"},
            "content": {"raw": "not for readers", "content": html},
        }

    def comment(self, html, on=("Post", "foxes"), **more):
        """Ada writes a comment. Gives its name."""
        subject = {"group": "content.halo.run", "kind": on[0], "name": on[1]}
        return self._add("comments", html, subjectRef=subject, **more)

    def reply(self, comment, html, **more):
        """Halo mails whoever is answered, and never reads their allowNotification."""
        quoted = self.items["replies"].get(more.get("quoteReply"))
        answered = (quoted or self.items["comments"][comment])["spec"]["owner"]
        if answered["name"] and answered != more.get("owner", ADA):
            self.mailed.append(answered["name"])
        return self._add("replies", html, commentName=comment, **more)

    def _add(self, plural, html, age=0, **more):
        name = str(uuid.uuid4())
        spec = {"raw": html, "content": html, "owner": ADA, "approved": True, "hidden": False}
        metadata = {"name": name, "creationTimestamp": instant(age)}
        with self.changed:
            self.items[plural][name] = {"metadata": metadata, "spec": spec | more}
        return name

    def approve(self, name):
        with self.changed:
            self.items["comments"][name]["spec"] |= {"approved": True, "approvedTime": instant()}

    def wait_created(self, count):
        self.wait(lambda: len(self.created) >= count)
        return self.created

    def wait_round(self):
        """Until a round that began after this call has ended."""
        pages = self.requests["list replies"]
        begun = len(pages)
        self.wait(lambda: sum(page.query["page"] == ["1"] for page in pages[begun:]) >= 2)

    def route(self, request):
        if ARTICLE.fullmatch(request.path):
            return "article"
        if match := CONTENT.fullmatch(request.path):
            verb = "create" if request.method == "POST" else "get" if match[2] else "list"
            return f"{verb} {match[1]}"
        return request.path

    def serve(self, route, request):
        if route == "/":
            require("Authorization" not in request.headers, "a public page needs no token")
            meta = f'<meta name="generator" content="Halo {self.version}"/>' if self.version else ""
            page = f"<!DOCTYPE html><html><head><title>Blog</title>{meta}</head><body>Hi"
            return Response(200, page.encode())
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return problem(401, "Unauthorized")
        if route == "create replies":
            return self._create(request.body)
        if route == "article":
            found = self.articles.get(ARTICLE.fullmatch(request.path).groups())
        else:
            require(route.startswith(("get ", "list ")), "no other route is safe to use")
            plural, name = CONTENT.fullmatch(request.path).groups()
            items = self.items[plural]
            found = items.get(name) if name else self._list(items.values(), **request.query)
        return Response(200, found) if found else problem(404, "Not Found")

    def _list(self, items, page, size, sort, fieldSelector=()):
        page, size = int(page[0]), int(size[0])
        require(page >= 1 and 1 <= size <= 1000, "pages count from 1 and hold up to 1000")
        require(sort == ["metadata.creationTimestamp,desc"], "sort by an indexed field")
        for selector in fieldSelector:
            require(selector == "spec.approved=true", "select by an indexed field")
            items = [item for item in items if item["spec"]["approved"]]
        items = sorted(items, key=lambda item: item["metadata"]["creationTimestamp"], reverse=True)
        shown = items[(page - 1) * size : page * size]
        return {"page": page, "size": size, "hasNext": page * size < len(items), "items": shown}

    def _create(self, reply):
        spec, name = reply["spec"], reply["metadata"]["name"]
        require(reply.keys() == {"apiVersion", "kind", "metadata", "spec", "status"}, "a Reply")
        require((reply["apiVersion"], reply["kind"]) == ("content.halo.run/v1alpha1", "Reply"), "")
        require(REQUIRED <= spec.keys() <= REQUIRED | OPTIONAL, "the fields of a ReplySpec")
        require(spec["owner"]["kind"] == "Email" and len(spec["owner"]["name"]) <= 64, "a guest")
        # Halo would store these as they are, and show them to every visitor.
        for html in spec["content"], spec["raw"]:
            require(all(map(SAFE_TAG.fullmatch, re.findall("<[^>]*>?", html))), "safe markup")
        require(self.items["comments"][spec["commentName"]]["spec"]["approved"], "no spam")
        require(spec.get("quoteReply") in {None, *self.items["replies"]}, "quote a Reply")

        if name in self.items["replies"]:
            return problem(400, "Duplicate Name")
        reply["metadata"]["creationTimestamp"] = instant()
        self.items["replies"][name] = reply
        self.created.append(spec | {"name": name})
        return Response(201, reply)
