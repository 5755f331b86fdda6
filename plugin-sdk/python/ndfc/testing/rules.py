"""What the host refuses although its type is right."""

from __future__ import annotations

import re

from .shapes import PluginError, Values

YEAR_10000 = 253_402_300_800
CRON_ITEM = re.compile(r"(?:\*|(\w+)(?:-(\w+))?)(?:/(\d+))?", re.ASCII)
CRON_FIELDS = [
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 7, "sun mon tue wed thu fri sat"),
]


def _is_cron_item(item: str, least: int, most: int, names: list[str]) -> bool:
    def value(word: str) -> int:
        return int(word) if word.isdigit() else least + names.index(word) if word in names else -1

    match = CRON_ITEM.fullmatch(item.lower())
    if not match:
        return False
    first = value(match[1]) if match[1] else least
    last = value(match[2]) if match[2] else most
    if most == 7 and last == 0:  # as in fri-sun
        last = 7
    return least <= first <= last <= most and 1 <= int(match[3] or 1) <= most + 1


def _check_cron(cron: str) -> None:
    if len(cron.split()) != len(CRON_FIELDS):
        raise PluginError(f'cron "{cron}": it needs five fields')
    for word, (title, least, most, names) in zip(cron.split(), CRON_FIELDS, strict=True):
        if not all(_is_cron_item(item, least, most, names.split()) for item in word.split(",")):
            raise PluginError(f'cron "{cron}": the {title} "{word}" is not valid')


def _check_job(job: Values) -> None:
    if not job["key"]:
        raise PluginError("a job's key must not be empty")
    if "at" in job and "cron" in job:
        raise PluginError("a job has either at or cron, not both")
    if not 0 <= job.get("at", 0) < YEAR_10000:
        hint = "; is it in milliseconds?" if job["at"] > 0 else ""
        raise PluginError(f"at is {job['at']}, which is not a time in Unix seconds{hint}")
    if "cron" in job:
        _check_cron(job["cron"])


def _check_document(document: Values) -> None:
    if bool(document.get("stream_id")) == bool(document.get("shelf")):
        raise PluginError("save_document needs either a stream_id or a shelf")
    if document.get("shelf") and document.get("sender_id"):
        raise PluginError("a sender_id needs a stream_id, since erasure reaches no shelf")
    if not document.get("parts") and not document.get("name"):
        raise PluginError("save_document needs parts to store, or a name to delete")


def check_request(method: str, params: Values) -> None:
    stream_id = params.get("stream_id", "")
    needs_stream = method == "send" or (method == "schedule" and stream_id)
    if needs_stream and stream_id.find(":") < 1:
        raise PluginError(f'stream_id "{stream_id}" must start with a platform and a colon')
    if method == "schedule":
        _check_job(params)
    if method == "save_document":
        _check_document(params)


def check_manifest(manifest: Values) -> None:
    owners: dict[str, Values] = {}
    for command in manifest["commands"]:
        for name in [command["name"], *command.get("aliases", ())]:
            if not re.fullmatch(r"[^\s/@]+", name):
                raise PluginError(f'the command name "{name}" must be one word, with no / or @')
            if owners.setdefault(name.lower(), command) is not command:
                raise PluginError(f"two commands are named {name}")
    timers = [wishes for wishes in manifest["subscribe"] if wishes["event"] == "on_timer"]
    if not all(wishes.get("when") for wishes in timers[:-1]):
        raise PluginError("a handler of on_timer would never run: an earlier one gets every job")
