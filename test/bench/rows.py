"""The workloads. Each starts its systems afresh, and gives its lines of the table."""

import json
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

import machine
from rig import Failure, Rig, Round, read_line, rig_for
from systems import ASTRBOT, HERE, HOST, PEERS, PROGRAMS, System
from table import Line, Target, compare, show, verdict

WITHIN_HALF = Target("at most 1.5 ×", most=1.5)
FLAT = Target("at most 1.1 ×", most=1.1)


@dataclass(frozen=True)
class Plan:
    peers: list[System]
    scale: float  # of every count and pause
    verbose: bool

    def size(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def pause(self, seconds: float) -> None:
        time.sleep(seconds * self.scale)

    def note(self, what: str, figures: dict[str, float]) -> None:
        if self.verbose:
            parts = ", ".join(f"{name} {show(figure)}" for name, figure in figures.items())
            print(f"  {what}: {parts}", file=sys.stderr)


def against_peers(what: str, unit: str, figures: dict[str, float], target: Target | None) -> Line:
    others = dict(figures)
    return compare(what, unit, others.pop(HOST.name), others, target)


def medians(rounds: dict[str, list[Round]], figure: str) -> dict[str, float]:
    return {name: median(getattr(each, figure) for each in own) for name, own in rounds.items()}


def rounds_of_all(plan: Plan, conversations: int, turns: int) -> dict[str, list[Round]]:
    """The systems take turns, a round each, so that a change in the machine's speed meets all."""
    warm_up, counted = plan.size(2), plan.size(7)
    with ExitStack() as stack:
        rigs = {system: stack.enter_context(rig_for(system)) for system in [HOST, *plan.peers]}
        for system, rig in rigs.items():
            rig.talk(rig.new_users(plan.size(100)), 1 if system is ASTRBOT else plan.size(20))
        rounds: dict[str, list[Round]] = {}
        for number in range(warm_up + counted):
            for system, rig in rigs.items():
                if system is ASTRBOT and number not in (0, warm_up):
                    continue  # it has no JIT to warm up, and is slow
                each = rig.talk(rig.new_users(conversations), turns)
                totals = {"turns/s": each.rate, "p50 ms": each.p50_ms, "CPU ms": each.cpu}
                plan.note(system.name, totals | each.cpu_by_process)
                if number >= warm_up:
                    rounds.setdefault(system.name, []).append(each)
    return rounds


def throughput(plan: Plan) -> Iterator[Line]:
    """turns/s and CPU a turn: 100 conversations at once, 20 turns each"""
    rounds = rounds_of_all(plan, plan.size(100), 20)
    eightfold, eighth = Target("at least 8 ×", least=8), Target("at most 1/8", most=1 / 8)
    yield against_peers("turns/s at 100 conversations", "", medians(rounds, "rate"), eightfold)
    yield against_peers("CPU a turn", "ms", medians(rounds, "cpu"), eighth)
    yield against_peers("… the driver's, not counted", "ms", medians(rounds, "driver_cpu"), None)
    yield against_peers("… the mock's, not counted", "ms", medians(rounds, "mock_cpu"), None)


def latency(plan: Plan) -> Iterator[Line]:
    """from a message to its reply: one conversation, 100 turns"""
    figures = medians(rounds_of_all(plan, 1, plan.size(100)), "p50_ms")
    yield against_peers(
        "latency p50, one conversation", "ms", figures, Target("at most 1/2", 0, 0.5)
    )


def settled_pss(plan: Plan, rig: Rig) -> float:
    plan.pause(5)
    plan.note("PSS MiB", {f"{machine.name_of(p)}[{p}]": machine.pss_mib(p) for p in rig.pids})
    return rig.pss_mib()


def memory(plan: Plan) -> Iterator[Line]:
    """PSS when idle, and after 1,000 conversations of 2 turns"""
    idle, used = {}, {}
    for system in [HOST, *plan.peers]:
        with rig_for(system) as rig:
            idle[system.name] = settled_pss(plan, rig)
            rig.talk(rig.new_users(plan.size(1000)), 2)
            used[system.name] = settled_pss(plan, rig)
    quarter = Target("at most 1/4", most=1 / 4)
    yield against_peers("memory idle", "MiB", idle, quarter)
    yield against_peers(f"memory after {plan.size(1000):,} conversations", "MiB", used, quarter)


def timed(program: str, *arguments: object) -> dict[str, float]:
    command = [str(PROGRAMS / program), *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=600)
    if done.returncode:
        raise Failure(f"{shlex.join(command)} ended with status {done.returncode}")
    return dict(json.loads(done.stdout.splitlines()[-1]))


def seam(plan: Plan) -> Iterator[Line]:
    """one seam call from C, Python and Node, beside bare nng and a bare socket"""
    python = ["env", f"PYTHONPATH={HERE.parents[1] / 'plugin-sdk/python'}", sys.executable, "-B"]
    plugins = {"C": [str(PROGRAMS / "echo-plugin")], "Python": [*python, f"{HERE}/echo_plugin.py"]}
    if plan.peers:
        plugins["Node"] = ["node", str(PEERS / "echo_plugin.mjs")]

    alone: dict[str, list[float]] = {}
    loaded: dict[str, list[float]] = {}

    def rate(timing: dict[str, float]) -> float:
        return timing["count"] / timing["seconds"]

    for _ in range(plan.size(5)):
        for bare in ["nng", "socket"]:
            timing = timed("bare-trip", bare, plan.size(5000))
            alone.setdefault(bare, []).append(timing["p50_us"])
            loaded.setdefault(bare, []).append(rate(timing))
        for language, command in plugins.items():
            with tempfile.TemporaryDirectory() as folder:
                call = ("seam-call", folder, shlex.join(command))
                alone.setdefault(language, []).append(timed(*call, plan.size(5000), 1)["p50_us"])
                loaded.setdefault(language, []).append(rate(timed(*call, plan.size(20000), 100)))

    for what, unit, figures, target in [
        ("one {} seam call, p50", "µs", alone, Target("at most 1.25 ×", most=1.25)),
        ("{} seam calls/s, 100 at once", "", loaded, Target("at least 10 ×", least=10)),
    ]:
        bares = {f"bare {name}": median(figures[name]) for name in ["nng", "socket"]}
        for language in plugins:
            plan.note(
                what.format(language),
                {"min": min(figures[language]), "max": max(figures[language])},
            )
            ours = median(figures[language])
            yield compare(
                what.format(language), unit, ours, bares, target if language == "C" else None
            )


def conversations(plan: Plan) -> Iterator[Line]:
    """CPU a turn with 10,000 conversations, and with 1,000"""

    def cpu_with(count: int) -> float:
        with rig_for(HOST) as rig:
            users = rig.new_users(count)
            rig.talk(users, 3)
            return median(rig.talk(users, 1).cpu for _ in range(3))

    few, many = plan.size(1000), plan.size(10000)
    beside = {f"with {few:,}": cpu_with(few)}
    yield compare(
        f"CPU a turn with {many:,} conversations", "ms", cpu_with(many), beside, WITHIN_HALF
    )


def history(plan: Plan) -> Iterator[Line]:
    """CPU a turn with 100,000 stored messages in one conversation, and with 10,000"""
    few, many, sample = plan.size(5000), plan.size(50000), plan.size(2000)  # turns of 2 messages
    with rig_for(HOST) as rig:
        user = rig.new_users(1)
        rig.talk(user, few)
        beside = {f"with {2 * few:,}": rig.talk(user, sample).cpu}
        rig.talk(user, many - few - sample)
        what = f"CPU a turn with {2 * many:,} stored messages in one"
        yield compare(what, "ms", rig.talk(user, sample).cpu, beside, WITHIN_HALF)


def waiting(plan: Plan) -> Iterator[Line]:
    """10,000 conversations wait on a model that is silent for 30 s"""
    users = plan.size(10000)
    with rig_for(HOST) as rig:
        rig.mock.send_signal(signal.SIGSTOP)
        try:
            rig.begin(rig.new_users(users), 1, users)
            plan.pause(30)
            peak = rig.pss_mib()
        finally:
            rig.mock.send_signal(signal.SIGCONT)
        while rig.is_busy(0.1):
            peak = max(peak, rig.pss_mib())
        answered = read_line(rig.driver)["count"]
    yield Line(
        f"{users:,} conversations waiting on a slow model",
        f"{answered:,} answered, {show(peak, 'MiB')}",
        target="all, under 200 MiB",
        verdict=verdict(answered == users and peak < 200),
    )


def endurance(plan: Plan) -> Iterator[Line]:
    """200,000 turns of 100 conversations, then 30 s of quiet"""
    turns, fifths = plan.size(400), []
    with rig_for(HOST) as rig:
        users = rig.new_users(plan.size(100))
        for _ in range(5):
            each = rig.talk(users, turns)
            fifths.append((rig.pss_mib(), rig.descriptors()))
            plan.note("a fifth", {"MiB": fifths[-1][0], "fds": fifths[-1][1], "CPU ms": each.cpu})
        plan.pause(10)
        before = rig.cpu_ms()
        plan.pause(30)
        idle_ms = rig.cpu_ms() - before
    fifth = turns * len(users)
    for column, (what, unit) in enumerate([("memory", "MiB"), ("descriptors", "")]):
        beside = {f"after {fifth:,}": float(fifths[0][column])}
        yield compare(f"{what} after {5 * fifth:,} turns", unit, fifths[-1][column], beside, FLAT)
    what = f"CPU in {30 * plan.scale:g} idle seconds"
    yield Line(what, show(idle_ms, "ms"), target="under 1 ms", verdict=verdict(idle_ms < 1))


ROWS: dict[str, Callable[[Plan], Iterator[Line]]] = {
    row.__name__: row
    for row in [throughput, latency, memory, seam, conversations, history, waiting, endurance]
}
