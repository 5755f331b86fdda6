"""A disk or a database that fails, backups, and who may read the state."""

import contextlib
import os
import resource
import shutil
import sqlite3
import stat
from pathlib import Path

import pytest
from harness import PATIENCE, Refused, require, wait_until
from traffic import CONFIG, Traffic, check_integrity

# Root may write to anything, unless it gives that up.
AS_ANY_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def change(database, sql):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(sql)


def overwrite_root_page(database, table):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table])
        [(size,)] = connection.execute("PRAGMA page_size")
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


@pytest.fixture
def traffic(model, tmp_path):
    return Traffic(model, tmp_path)


@pytest.fixture
def used_host(start_host):
    """A host that has held a conversation, and is stopped."""
    host = start_host()
    adapter = host.adapter()
    host.post("test:1", "remember me")
    adapter.next()
    host.settle("test:1")
    host.stop()
    return host


def expect_refusal_to_start(host, cause, wrapper=()):
    database = host.state_dir / "ndfc.db"
    before = database.read_bytes()
    assert host.start(wait=False, wrapper=wrapper).process.wait(PATIENCE) == 1
    last_line = host.log.splitlines()[-1]
    assert cause in last_line
    assert str(host.state_dir) in last_line
    assert database.read_bytes() == before


def expect_outage_and_recovery(host, traffic, outage, cause):
    with traffic.flowing(host):
        traffic.wait_requests(10)
        with outage():
            refusal = traffic.wait_refusal()
            assert refusal.startswith("try again: cannot use the database")
            assert cause in refusal
            assert host.log.count("New messages are refused") >= 1
    wait_until(lambda: not host.status()["chat"]["store_error"])
    with traffic.flowing(host):
        traffic.wait_requests(5)
    traffic.audit(host)


def test_a_full_disk_refuses_posts_and_work_resumes_with_room(start_host, traffic, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"'
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    require(on_small_disk)
    host = start_host(CONFIG, defaults=True, env=traffic.env, state_dir=disk)
    host.stop()
    host.start(wrapper=on_small_disk)
    host.state_dir = Path(f"/proc/{host.pid}/root{disk}")
    ballast = host.state_dir / "ballast"

    def fill():
        with ballast.open("ab", buffering=0) as file, contextlib.suppress(OSError):
            while True:
                file.write(bytes(1 << 16))

    @contextlib.contextmanager
    def full():
        # The host gives room back after each failed write.
        traffic.wait_refusal(meanwhile=fill)
        yield
        ballast.unlink()

    expect_outage_and_recovery(host, traffic, full, "full")


def test_a_limit_on_file_size_is_an_outage_like_any_other(start_host, traffic):
    host = start_host(CONFIG, defaults=True, env=traffic.env)

    @contextlib.contextmanager
    def limited():
        usual = resource.prlimit(host.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(host.pid, resource.RLIMIT_FSIZE, (1 << 15, usual[1]))
        yield
        resource.prlimit(host.pid, resource.RLIMIT_FSIZE, usual)

    expect_outage_and_recovery(host, traffic, limited, "full")


def test_a_database_that_another_program_locks_is_waited_for(start_host, traffic):
    host = start_host(CONFIG, defaults=True, env=traffic.env)

    @contextlib.contextmanager
    def locked():
        with contextlib.closing(sqlite3.connect(host.state_dir / "ndfc.db", PATIENCE)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    expect_outage_and_recovery(host, traffic, locked, "another program holds it locked")


@pytest.mark.parametrize("name", ["ndfc.db", "lock"])
def test_a_read_only_file_stops_the_start_and_is_named(used_host, name):
    require(AS_ANY_USER)
    (used_host.state_dir / name).chmod(0o400)
    cause = "read-only" if name == "ndfc.db" else "Permission denied"
    expect_refusal_to_start(used_host, cause, AS_ANY_USER)
    (used_host.state_dir / name).chmod(0o600)
    used_host.start(wrapper=AS_ANY_USER).post("test:1", "it works again")


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("PRAGMA user_version = 999", "version 999, from a newer ndfc-host"),
        ("PRAGMA application_id = 7", "belongs to another program"),
    ],
)
def test_a_database_that_is_not_for_this_host_is_left_alone(used_host, sql, cause):
    change(used_host.state_dir / "ndfc.db", sql)
    expect_refusal_to_start(used_host, cause)
    assert cause in used_host.cli("why").stderr


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"text" * 100 + data[400:], lambda data: data[: len(data) // 2]],
    ids=["overwritten", "cut short"],
)
def test_a_damaged_file_is_left_alone(used_host, damage):
    database = used_host.state_dir / "ndfc.db"
    database.write_bytes(damage(database.read_bytes()))
    expect_refusal_to_start(used_host, "it is damaged")


def test_damage_that_is_found_later_refuses_posts_and_backups(used_host):
    database = used_host.state_dir / "ndfc.db"
    overwrite_root_page(database, "messages")
    used_host.start()
    with pytest.raises(Refused, match=r"try again: .* it is damaged"):
        used_host.post("test:1", "hello")
    assert "it is damaged" in used_host.log
    assert "it is damaged" in used_host.cli("backup", "copy.db").stderr
    assert not (used_host.folder / "copy.db").exists()


def test_no_post_is_accepted_once_a_damaged_value_has_stopped_the_work(used_host):
    change(used_host.state_dir / "ndfc.db", "UPDATE conversations SET memory = x'c1', busy = 1")
    used_host.start().wait_log("it is damaged")
    with pytest.raises(Refused, match=r"try again: .* it is damaged"):
        used_host.post("test:2", "hello")
    assert "it is damaged" in used_host.cli("status").stdout


def expect_work_to_go_on(host):
    adapter = host.adapter()
    host.post("test:1", "still there?")
    assert adapter.next()["text"] == "echo: still there?"
    host.settle("test:1")
    assert not host.status()["chat"]["store_error"]


@pytest.mark.parametrize("body", ["x'c1'", "x'01'", "x''"], ids=["no msgpack", "no map", "empty"])
def test_a_damaged_trace_is_reported_as_such_and_the_bot_goes_on(used_host, body):
    host = used_host
    change(host.state_dir / "ndfc.db", f"UPDATE traces SET body = {body}")
    assert "the trace is damaged" in host.cli("why").stdout
    [damaged] = host.start().ask("traces")
    assert (damaged["outcome"], damaged["damaged"]) == ("damaged", True)
    assert host.ask("trace", id=damaged["id"]) == damaged
    assert "the trace is damaged" in host.cli("why", "--prompt").stdout

    expect_work_to_go_on(host)
    sound, _ = host.ask("traces", stream_id="test:1")
    assert (sound["outcome"], sound.get("damaged")) == ("replied", None)
    assert damaged["time"] <= sound["time"] < damaged["time"] + 2 * PATIENCE
    replayed = host.replay("test:1", "--no-default-plugins")
    assert replayed["turns"] == 1
    assert "Damaged traces, whose turns were left out: 1." in replayed["notes"]


def test_damaged_history_is_marked_in_listings_and_the_bot_goes_on(used_host):
    host = used_host
    for table in ("messages", "replies", "blobs"):
        change(host.state_dir / "ndfc.db", f"UPDATE {table} SET body = x'c1'")
    host.start()
    for method in ("messages", "records", "replies"):
        rows = host.ask(method, stream_id="test:1")
        shown = {(row["damaged"], row.get("message", row)["text"]) for row in rows}
        assert shown == {(True, "[damaged]")}
    assert host.ask("conversations")["items"][0]["damaged"]
    with pytest.raises(Refused, match="there is no image 1"):
        host.ask("image", ref=1)
    with pytest.raises(Refused, match="has no message m1"):
        host.ask("trigger", stream_id="test:1", message_id="m1")
    expect_work_to_go_on(host)
    assert host.log.count("holds a damaged record") == 1


def test_damage_to_the_file_that_a_listing_finds_stops_the_work(used_host):
    database = used_host.state_dir / "ndfc.db"
    overwrite_root_page(database, "states")
    with pytest.raises(Refused, match=r"try again: .* it is damaged"):
        used_host.start().ask("state")
    with pytest.raises(Refused, match=r"To restore a backup, .* together with its -wal"):
        used_host.post("test:2", "hello")


def test_a_backup_is_never_mixed_with_the_log_of_the_file_that_it_replaced(used_host):
    host, database = used_host, used_host.state_dir / "ndfc.db"
    assert host.cli("backup", "copy.db").returncode == 0
    host.start().post("test:1", "after the backup")
    host.kill()
    shutil.copy(host.folder / "copy.db", database)
    log = host.state_dir / "ndfc.db-wal"
    left = log.read_bytes()

    advice = "To restore the backup, move the -wal and -shm files away"
    expect_refusal_to_start(host, advice)
    assert advice in host.cli("why").stderr
    assert advice in host.cli("backup", "mixed.db").stderr
    assert log.read_bytes() == left

    log.unlink()
    (host.state_dir / "ndfc.db-shm").unlink()
    rows = host.start().ask("messages", stream_id="test:1")
    assert [row["message"]["text"] for row in rows] == ["remember me", "echo: remember me"]
    expect_work_to_go_on(host)
    host.kill()
    assert len(host.start().ask("messages", stream_id="test:1")) == 4, "its own log is applied"


def test_a_backup_under_traffic_is_whole_and_a_host_goes_on_from_it(start_host, traffic, tmp_path):
    restored = tmp_path / "restored"
    restored.mkdir()
    host = start_host(CONFIG, defaults=True, env=traffic.env)
    with traffic.flowing(host):
        traffic.wait_requests(20)
        before = {stream: list(numbers) for stream, numbers in traffic.accepted.items()}
        done = host.cli("backup", restored / "ndfc.db")
        traffic.wait_requests(5)
    assert (done.returncode, traffic.refusal) == (0, None), done.stderr
    traffic.audit(host)
    host.stop()

    check_integrity(restored / "ndfc.db")
    copy = start_host(CONFIG, defaults=True, env=traffic.env, state_dir=restored)
    for stream, numbers in before.items():
        copy.settle(stream)
        answered = traffic.answered(copy, stream)
        assert answered == traffic.accepted[stream][: len(answered)]
        assert len(answered) >= len(numbers)
        states = copy.ask("state", plugin="witness", stream_id=stream)
        assert sum(entry["state"][0] for entry in states) == len(answered)


def test_a_restored_copy_uses_no_reply_id_of_the_original(start_host, used_host, tmp_path):
    assert used_host.cli("backup", tmp_path / "ndfc.db").returncode == 0
    reply_ids = set()
    for host in (used_host.start(), start_host(state_dir=tmp_path)):
        adapter = host.adapter()
        host.post("test:1", "hello", id="after")
        reply_ids.add(adapter.next()["reply_id"])
    assert len(reply_ids) == 2


@pytest.mark.parametrize("restored", [False, True], ids=["new", "copied in"])
def test_the_state_is_private_whatever_the_umask(used_host, tmp_path, restored):
    host, folder = used_host, tmp_path / "above/state"
    assert host.cli("backup", "copy.db", umask=0).returncode == 0
    assert stat.S_IMODE((host.folder / "copy.db").stat().st_mode) == 0o600
    if restored:
        folder.mkdir(parents=True)
        (host.folder / "copy.db").rename(folder / "ndfc.db").chmod(0o666)
    host.state_dir = folder
    host.args.remove("--no-default-plugins")
    host.start(wrapper=["sh", "-c", 'umask 0 && exec "$@"', "sh"]).post("test:1", "hello")
    host.ask("attach")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.rglob("*")]}
    assert {"control.sock", "events.sock", "ndfc.db", "ndfc.db-wal", "ndfc.db-shm"} < modes.keys()
    assert not {name: oct(mode) for name, mode in modes.items() if mode & 0o077}
