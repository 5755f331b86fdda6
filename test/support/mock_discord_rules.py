"""What Discord requires of a request's body, and whom a message pings."""

import json
import re
from dataclasses import dataclass
from email.parser import BytesParser
from email.policy import HTTP

from mock_site import Response, require

COMMON_FIELDS = set("content embeds allowed_mentions components attachments poll flags".split())
MESSAGE_FIELDS = COMMON_FIELDS | set(
    "tts sticker_ids message_reference nonce enforce_nonce".split()
)
REFERENCE_FIELDS = {"type", "message_id", "channel_id", "guild_id", "fail_if_not_exists"}
ATTACHMENT_FIELDS = set("id filename description duration_secs waveform title is_spoiler".split())
DESCRIBED = {"type", "name", "name_localizations", "description", "description_localizations"}
COMMAND_FIELDS = DESCRIBED | set(
    "id options default_member_permissions dm_permission contexts integration_types nsfw".split()
)
OPTION_FIELDS = DESCRIBED | set(
    "required choices options channel_types min_value max_value min_length max_length"
    " autocomplete".split()
)


@dataclass
class Upload:
    name: str
    data: bytes
    content_type: str


class Refused(Exception):
    """What Discord refuses through no fault of the client's."""

    def __init__(self, status, code, message):
        self.response = refusal(status, code, message)


def answer(body, status=200):
    return Response(status, body, {"Content-Type": "application/json"})


def refusal(status, code, message):
    return answer({"message": message, "code": code}, status)


def no_content():
    return Response(204, b"")


def is_id(value):
    return isinstance(value, str) and re.fullmatch(r"0|[1-9][0-9]*", value) and int(value) < 2**64


def only(fields, known, what):
    require(fields.keys() <= known, f"{what} has no {sorted(fields.keys() - known)}")


def read_body(request):
    """Gives the JSON, and the files by the number in their field's name."""
    kind = request.headers.get_content_type()
    if kind == "application/json":
        return json.loads(request.data.decode()), {}
    require(kind == "multipart/form-data", f"JSON or a form, not {kind}")
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    body, files = {}, {}
    for part in BytesParser(policy=HTTP).parsebytes(head + request.data).iter_parts():
        name = part.get_param("name", header="Content-Disposition")
        data = part.get_payload(decode=True)
        if name == "payload_json":
            body = json.loads(data.decode())
            continue
        field = re.fullmatch(r"files\[(\d+)\]", name)
        require(field and field[1] not in files, f"payload_json or a new files[n], not {name}")
        require(part.get_filename(), "a file has a name")
        files[field[1]] = Upload(part.get_filename(), data, part.get_content_type())
    return body, files


def check_message(body, files, known):
    only(body, known, "a message")
    content = body.get("content") or ""
    require(len(content) <= 2000, f"at most 2000 characters, not {len(content)}")
    others = any(body.get(key) for key in ("embeds", "sticker_ids", "components", "poll"))
    require(content.strip() or files or others, "a message is not empty")
    require(len(files) <= 10, "at most 10 files")
    for each in body.get("attachments") or []:
        only(each, ATTACHMENT_FIELDS, "an attachment")
        require(str(each["id"]) in files, "an attachment's id is the number of a file")
        require(1 <= len(each.get("filename", "x")) <= 1024, "a name of 1 to 1024 characters")
    nonce = body.get("nonce") or ""
    require(type(nonce) is int or len(nonce) <= 25, "a nonce of at most 25 characters")
    if reference := body.get("message_reference"):
        only(reference, REFERENCE_FIELDS, "a reference")
        require(is_id(str(reference["message_id"])), "a reference holds a message's id")
    allowed = body.get("allowed_mentions") or {}
    only(allowed, {"parse", "users", "roles", "replied_user"}, "allowed_mentions")
    parse = allowed.get("parse") or []
    require(set(parse) <= {"users", "roles", "everyone"}, f"the kinds of mention {parse}")
    for kind in ("users", "roles"):
        ids = [str(id) for id in allowed.get(kind) or []]
        require(all(map(is_id, ids)) and len(set(ids)) == len(ids) <= 100, "100 different ids")
        require(not (ids and kind in parse), f"{kind} are either parsed or listed")


def mentioned(content, allowed):
    """The ids of the users and of the roles that a text pings, and whether it pings everyone.
    Markup in a code span counts too, since the reference does not exempt it."""
    parse = allowed.get("parse") or []

    def find(kind, pattern):
        listed = [str(id) for id in allowed.get(kind) or []]
        ids = dict.fromkeys(re.findall(pattern, content))
        return [id for id in ids if kind in parse or id in listed]

    everyone = "everyone" in parse and re.search("@everyone|@here", content) is not None
    return find("users", r"<@!?(\d+)>"), find("roles", r"<@&(\d+)>"), everyone


def check_described(items, known, most):
    names = [item["name"] for item in items]
    require(len(set(names)) == len(names) <= most, f"at most {most} different names: {names}")
    for item in items:
        name = item["name"]
        only(item, known, name)
        require(re.fullmatch(r"[-'\w]{1,32}", name) and name == name.lower(), f"the name {name!r}")
        require(1 <= len(item["description"]) <= 100, f"{name}: 1 to 100 characters describe it")
        options = item.get("options") or []
        require(all(1 <= option["type"] <= 11 for option in options), f"{name}: types of options")
        optional = [not option.get("required") for option in options]
        require(optional == sorted(optional), f"{name}: required options come first")
        check_described(options, OPTION_FIELDS, 25)


def check_commands(commands):
    require(all(each.get("type", 1) == 1 for each in commands), "only slash commands are mocked")
    check_described(commands, COMMAND_FIELDS, 100)
