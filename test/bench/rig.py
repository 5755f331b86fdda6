"""One freshly started system, with the driver in front of it and the mock model behind."""

import json
import os
import select
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import machine
from systems import BUILD, PROGRAMS, System

PATIENCE_SECONDS = 120
QUIET_SECONDS, QUIET_CPU_MS = 0.5, 1  # longer than the word index waits before it does its work
PIPES: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Round:
    """One batch of the driver. CPU is in milliseconds a message."""

    rate: float
    p50_ms: float
    cpu_by_process: dict[str, float]
    driver_cpu: float
    mock_cpu: float

    @property
    def cpu(self) -> float:
        return sum(self.cpu_by_process.values())


def read_line(process: subprocess.Popen[str]) -> dict[str, float]:
    assert process.stdout
    line = process.stdout.readline()
    if not line:
        raise Failure(f"{process.args!r} ended with status {process.wait()}")
    return dict(json.loads(line))


@dataclass
class Rig:
    system: subprocess.Popen[str]
    driver: subprocess.Popen[str]
    mock: subprocess.Popen[str]
    folder: Path
    next_user: int = 1

    def new_users(self, count: int) -> range:
        self.next_user += count
        return range(self.next_user - count, self.next_user)

    def begin(self, users: range, turns: int, at_once: int) -> None:
        print("talk", users.start, len(users), turns, at_once, file=self.driver.stdin, flush=True)

    def is_busy(self, after_seconds: float) -> bool:
        assert self.driver.stdout
        return not select.select([self.driver.stdout], [], [], after_seconds)[0]

    def talk(self, users: range, turns: int, at_once: int = 100) -> Round:
        before = self.clocks()
        self.begin(users, turns, at_once)
        return self.round_since(before, read_line(self.driver))

    def chatter(self, groups: int, messages: int, at_once: int, a_second: int) -> Round:
        """No reply marks the end, so it lasts until all are stored and the system is quiet."""
        count = "SELECT count(*) FROM messages"
        before, wanted = self.clocks(), self.ask_store(count) + messages
        print("chatter", groups, messages, at_once, a_second, file=self.driver.stdin, flush=True)
        timing = read_line(self.driver)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (stored := self.ask_store(count)) != wanted:
            if time.monotonic() > deadline:
                raise Failure(f"{stored} messages are stored, and {wanted} were written")
            time.sleep(0.05)
        self.wait_for_quiet()
        return self.round_since(before, timing)

    def wait_for_quiet(self) -> None:
        earlier = float("-inf")
        while (now := self.cpu_ms()) - earlier > QUIET_CPU_MS:
            earlier = now
            time.sleep(QUIET_SECONDS)

    def ask_store(self, query: str) -> int:
        path = self.folder / "state/ndfc.db"
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as store:
            return int(store.execute(query).fetchone()[0])

    def stored_bytes(self) -> int:
        return self.ask_store("PRAGMA page_count") * self.ask_store("PRAGMA page_size")

    def clocks(self) -> dict[int, float]:
        return {pid: machine.cpu_ms(pid) for pid in [*self.pids, self.driver.pid, self.mock.pid]}

    def round_since(self, before: dict[int, float], timing: dict[str, float]) -> Round:
        def spent(pid: int) -> float:
            return (machine.cpu_ms(pid) - before[pid]) / timing["count"]

        if not set(self.pids) <= set(before):
            raise Failure("a process was started during a round, so its CPU cannot be counted")
        return Round(
            timing["count"] / timing["seconds"],
            timing["p50_us"] / 1000,
            {f"{machine.name_of(pid)}[{pid}]": spent(pid) for pid in self.pids},
            spent(self.driver.pid),
            spent(self.mock.pid),
        )

    @property
    def pids(self) -> list[int]:
        return machine.family(self.system.pid)

    def cpu_ms(self) -> float:
        return sum(map(machine.cpu_ms, self.pids))

    def pss_mib(self) -> float:
        return sum(map(machine.pss_mib, self.pids))

    def descriptors(self) -> int:
        return sum(map(machine.descriptors, self.pids))


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def rig_for(system: System) -> Iterator[Rig]:
    with ExitStack() as stack:
        # Not in /tmp, which may be memory and so flatter the store.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bench-", dir=BUILD)))
        mock = stack.enter_context(running([str(PROGRAMS / "mock-model")], **PIPES))
        port = machine.free_port()
        command = system.prepare(folder, port, f"http://127.0.0.1:{read_line(mock)['port']}/v1")
        log = folder / "log"
        output = stack.enter_context(log.open("w"))
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "DO_NOT_TRACK": "1"}
        process = stack.enter_context(
            running(command, cwd=folder, env=environment, stdout=output, stderr=output)
        )
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not (machine.is_listening(port) and system.ready_text in log.read_text()):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise Failure("it did not start")
                time.sleep(0.05)
            driver = stack.enter_context(running([str(PROGRAMS / "driver"), str(port)], **PIPES))
            read_line(driver)
            yield Rig(process, driver, mock, folder)
        except Failure as failure:
            raise Failure(f"{system.name}: {failure}\n{log.read_text()[-3000:]}") from None


@contextmanager
def rigs_for(systems: list[System]) -> Iterator[dict[str, Rig]]:
    """Runs them all at once, so that they can take turns. The keys are their names."""
    with ExitStack() as stack:
        yield {system.name: stack.enter_context(rig_for(system)) for system in systems}
