"""`search`, as a plugin and an operator use it."""

import json

from harness import Host

QUIET = "[plugin]\nenabled = false\n"


def tell(host: Host, stream: str, *texts: str, **fields: object) -> None:
    """They are written before the host first started, so they start no turn."""
    for text in texts:
        host.post(stream, text, "group", **{"time": 1_700_000_000} | fields)


def found(host: Host, query: str, **params: object) -> list[str]:
    results = host.ask("search", query=query, **params)
    return [(each.get("message") or each["document"])["text"] for each in results]


def test_the_subcommand_with_and_without_a_host(start_host):
    host = start_host(QUIET)
    tell(host, "test:a", "We adopted two kittens", "今晚吃火锅吗", "火车晚点了")
    tell(host, "test:b", "a kitten \x1b[2Jsleeps")
    for _ in ("running", "stopped"):
        table = host.cli("search", "adopting", "kitten").stdout.splitlines()
        assert table[0].split() == ["STREAM", "MESSAGE", "TIME", "TEXT"]
        assert [line.split()[0] for line in table[1:]] == ["test:a", "test:b"]
        assert "\x1b" not in table[2]
        (only,) = json.loads(host.cli("search", "火锅", "--stream", "test:a", "--json").stdout)
        assert (only["stream_id"], only["message"]["text"]) == ("test:a", "今晚吃火锅吗")
        assert host.cli("search", "火锅", "--stream", "test:b").stdout == "No message matches.\n"
        assert 'no conversation "test:c"' in host.cli("search", "x", "--stream", "test:c").stderr
        host.stop()
