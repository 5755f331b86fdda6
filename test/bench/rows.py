"""The workloads. Each starts its systems afresh, and gives its lines of the table."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median

import machine
from chatter import chatter, groups, unread
from plan import WITHIN_HALF, Plan, line_of, medians, taking_turns
from rig import Failure, Rig, Round, read_line, rig_for, rigs_for
from systems import ASTRBOT, BASELINE, BUILD, HERE, HOST, PEERS
from table import Line, Target, show, verdict, with_baseline

FLAT = Target("at most 1.1 ×", most=1.1)


def rounds_of_all(plan: Plan, conversations: int, turns: int) -> dict[str, list[Round]]:
    warm_up, counted = plan.size(2), plan.size(20)
    with rigs_for([*plan.hosts, *plan.peers]) as rigs:
        for name, rig in rigs.items():
            rig.talk(rig.new_users(plan.size(100)), 1 if name == ASTRBOT.name else plan.size(20))
        rounds: dict[str, list[Round]] = {}
        for number, name, rig in taking_turns(rigs, warm_up + counted):
            if name == ASTRBOT.name and number not in (0, warm_up):
                continue  # it has no JIT to warm up, and is slow
            each = rig.talk(rig.new_users(conversations), turns)
            totals = {"turns/s": each.rate, "p50 ms": each.p50_ms, "CPU ms": each.cpu}
            plan.note(name, totals | each.cpu_by_process)
            if number >= warm_up:
                rounds.setdefault(name, []).append(each)
    return rounds


def throughput(plan: Plan) -> Iterator[Line]:
    """turns/s and CPU a turn: 100 conversations at once, 20 turns each"""
    rounds = rounds_of_all(plan, plan.size(100), 20)
    eightfold, eighth = Target("at least 8 ×", least=8), Target("at most 1/8", most=1 / 8)
    yield line_of("turns/s at 100 conversations", "", medians(rounds, "rate"), eightfold)
    yield line_of("CPU a turn", "ms", medians(rounds, "cpu"), eighth)
    yield line_of("… the driver's, not counted", "ms", medians(rounds, "driver_cpu"), None)
    yield line_of("… the mock's, not counted", "ms", medians(rounds, "mock_cpu"), None)


def latency(plan: Plan) -> Iterator[Line]:
    """from a message to its reply: one conversation, 100 turns"""
    figures = medians(rounds_of_all(plan, 1, plan.size(100)), "p50_ms")
    yield line_of("latency p50, one conversation", "ms", figures, Target("at most 1/2", 0, 0.5))


def settled_pss(plan: Plan, rig: Rig) -> float:
    plan.pause(5)
    plan.note("PSS MiB", {f"{machine.name_of(p)}[{p}]": machine.pss_mib(p) for p in rig.pids})
    return rig.pss_mib()


def memory_beside(plan: Plan, prefix: str, target: Target) -> Iterator[Line]:
    idle, used = {}, {}
    for system in [*plan.hosts, *plan.peers]:
        with rig_for(system) as rig:
            idle[system.name] = settled_pss(plan, rig)
            rig.talk(rig.new_users(plan.size(1000)), 2)
            used[system.name] = settled_pss(plan, rig)
    yield line_of(f"{prefix}memory idle", "MiB", idle, target)
    yield line_of(f"{prefix}memory after {plan.size(1000):,} conversations", "MiB", used, target)


def memory(plan: Plan) -> Iterator[Line]:
    """PSS when idle, and after 1,000 conversations of 2 turns"""
    yield from memory_beside(plan, "", Target("at most 1/4", most=1 / 4))


def shipped(plan: Plan) -> Iterator[Line]:
    """throughput and memory again, with the shipped config and all its plugins"""
    plan, prefix = replace(plan, shipped=True), "shipped config: "
    rounds = rounds_of_all(plan, plan.size(100), 20)
    fivefold = Target("at least 5 ×", least=5)
    yield line_of(f"{prefix}turns/s at 100 conversations", "", medians(rounds, "rate"), fivefold)
    yield line_of(f"{prefix}CPU a turn", "ms", medians(rounds, "cpu"), None)
    yield from memory_beside(plan, prefix, Target("at most 1/3", most=1 / 3))


def timed(build: Path, program: str, *arguments: object) -> dict[str, float]:
    command = [str(build / "test/bench" / program), *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=600)
    if done.returncode:
        raise Failure(f"{shlex.join(command)} ended with status {done.returncode}")
    return dict(json.loads(done.stdout.splitlines()[-1]))


def seam(plan: Plan) -> Iterator[Line]:
    """one seam call from C, Python and Node, beside bare nng and a bare socket"""
    python = ["env", f"PYTHONPATH={HERE.parents[1] / 'plugin-sdk/python'}", sys.executable, "-B"]
    scripts = {"Python": [*python, f"{HERE}/echo_plugin.py"]}
    if plan.peers:
        scripts["Node"] = ["node", str(PEERS / "echo_plugin.mjs")]
    languages = ["C", *scripts]

    # By the plugin's language and the build's name, or by "bare" and the transport.
    alone: dict[tuple[str, str], list[float]] = defaultdict(list)
    loaded: dict[tuple[str, str], list[float]] = defaultdict(list)

    def rate(timing: dict[str, float]) -> float:
        return timing["count"] / timing["seconds"]

    for _ in range(plan.size(5)):
        for bare in ["nng", "socket"]:
            timing = timed(BUILD, "bare-trip", bare, plan.size(5000))
            alone["bare", bare].append(timing["p50_us"])
            loaded["bare", bare].append(rate(timing))
        for language, (name, build) in product(languages, plan.builds.items()):
            command = scripts.get(language, [str(build / "test/bench/echo-plugin")])
            with tempfile.TemporaryDirectory() as folder:
                call = (build, "seam-call", folder, shlex.join(command))
                alone[language, name].append(timed(*call, plan.size(5000), 1)["p50_us"])
                loaded[language, name].append(rate(timed(*call, plan.size(20000), 100)))

    for pattern, unit, figures, target in [
        ("one {} seam call, p50", "µs", alone, Target("at most 1.25 ×", most=1.25)),
        ("{} seam calls/s, 100 at once", "", loaded, Target("at least 10 ×", least=10)),
    ]:
        bares = {f"bare {name}": median(figures["bare", name]) for name in ["nng", "socket"]}
        for language in languages:
            what = pattern.format(language)
            rounds = {name: figures[language, name] for name in plan.builds}
            for name, own in rounds.items():
                plan.note(f"{what}, {name}", {"min": min(own), "max": max(own)})
            builds = {name: median(own) for name, own in rounds.items()}
            yield line_of(what, unit, builds | bares, target if language == "C" else None)


def conversations(plan: Plan) -> Iterator[Line]:
    """CPU a turn with 10,000 conversations, and with 1,000"""

    def cpu_with(count: int) -> dict[str, float]:
        users = range(1, count + 1)
        rounds: dict[str, list[Round]] = defaultdict(list)
        with rigs_for(plan.hosts) as rigs:
            for rig in rigs.values():
                rig.talk(users, 3)
            for _, name, rig in taking_turns(rigs, 6):
                rounds[name].append(rig.talk(users, 1))
        return medians(rounds, "cpu")

    few, many = plan.size(1000), plan.size(10000)
    beside = {f"with {few:,}": cpu_with(few)[HOST.name]}
    what = f"CPU a turn with {many:,} conversations"
    yield line_of(what, "ms", cpu_with(many) | beside, WITHIN_HALF)


def history(plan: Plan) -> Iterator[Line]:
    """CPU a turn with 100,000 stored messages in one conversation, and with 10,000"""
    few, many, sample = plan.size(5000), plan.size(50000), plan.size(2000)  # turns of 2 messages
    with rigs_for(plan.hosts) as rigs:

        def cpu_of(turns: int) -> dict[str, float]:
            return {name: rig.talk(range(1, 2), turns).cpu for name, rig in rigs.items()}

        cpu_of(few)
        beside = {f"with {2 * few:,}": cpu_of(sample)[HOST.name]}
        cpu_of(many - few - sample)
        what = f"CPU a turn with {2 * many:,} stored messages in one"
        yield line_of(what, "ms", cpu_of(sample) | beside, WITHIN_HALF)


def waiting(plan: Plan) -> Iterator[Line]:
    """10,000 conversations wait on a model that is silent for 30 s"""
    users = plan.size(10000)
    peaks, answered = {}, {}
    for system in plan.hosts:
        with rig_for(system) as rig:
            rig.mock.send_signal(signal.SIGSTOP)
            try:
                rig.begin(rig.new_users(users), 1, users)
                plan.pause(30)
                peak = rig.pss_mib()
            finally:
                rig.mock.send_signal(signal.SIGCONT)
            while rig.is_busy(0.1):
                peak = max(peak, rig.pss_mib())
            peaks[system.name], answered[system.name] = peak, read_line(rig.driver)["count"]
    ours = peaks[HOST.name]
    line = Line(
        f"{users:,} conversations waiting on a slow model",
        f"{answered[HOST.name]:,} answered, {show(ours, 'MiB')}",
        target="all, under 200 MiB",
        verdict=verdict(answered[HOST.name] == users and ours < 200),
    )
    yield with_baseline(line, "MiB", ours, peaks.get(BASELINE))


def endurance(plan: Plan) -> Iterator[Line]:
    """200,000 turns of 100 conversations, then 30 s of quiet"""
    turns, users = plan.size(400), range(1, plan.size(100) + 1)
    fifths: dict[str, list[tuple[float, int]]] = defaultdict(list)
    with rigs_for(plan.hosts) as rigs:
        for _, (name, rig) in product(range(5), rigs.items()):
            each = rig.talk(users, turns)
            mib, descriptors = rig.pss_mib(), rig.descriptors()
            fifths[name].append((mib, descriptors))
            plan.note(f"a fifth, {name}", {"MiB": mib, "fds": descriptors, "CPU ms": each.cpu})
        plan.pause(10)
        before = {name: rig.cpu_ms() for name, rig in rigs.items()}
        plan.pause(30)
        idle_ms = {name: rig.cpu_ms() - before[name] for name, rig in rigs.items()}
    fifth = turns * len(users)
    for column, (what, unit) in enumerate([("memory", "MiB"), ("descriptors", "")]):
        last = {name: own[-1][column] for name, own in fifths.items()}
        beside = {f"after {fifth:,}": fifths[HOST.name][0][column]}
        yield line_of(f"{what} after {5 * fifth:,} turns", unit, last | beside, FLAT)
    what, ours = f"CPU in {30 * plan.scale:g} idle seconds", idle_ms[HOST.name]
    line = Line(what, show(ours, "ms"), target="under 1 ms", verdict=verdict(ours < 1))
    yield with_baseline(line, "ms", ours, idle_ms.get(BASELINE))


def media(plan: Plan) -> Iterator[Line]:
    """the peaks of all processes together, for 20 messages of four 5 MiB pictures"""
    flood = [sys.executable, "-B", str(HERE.parent / "support/flood.py")]
    size, seconds = max(100, plan.size(5 * 2**20)), plan.scale

    def peak_mib(build: Path, *case: object) -> float:
        command = [*flood, *map(str, [*case, size, seconds])]
        environment = os.environ | {"NDFC_BUILD": str(build)}
        done = subprocess.run(command, stdout=subprocess.PIPE, env=environment)
        if done.returncode:
            raise Failure(f"{shlex.join(command)} ended with status {done.returncode}")
        peaks: dict[str, float] = json.loads(done.stdout)
        plan.note("peak MiB", peaks)
        return sum(peaks.values())

    for api, mode, count, way in [
        ("chat", "native", 20, "through_onebot"),
        ("responses", "native", 1, "through_onebot"),
        ("chat", "vision", 1, "through_onebot"),
        ("responses", "vision", 20, "through_onebot"),
        ("anthropic", "native", 20, "over_one_connection"),
        ("chat", "native", 20, "over_twenty_connections"),
    ]:
        peaks = {
            name: peak_mib(build, api, mode, count, way) for name, build in plan.builds.items()
        }
        what = f"80 pictures {way.replace('_', ' ')}: {api}, {mode}, conversations: {count}"
        ours = peaks[HOST.name]
        line = Line(what, show(ours, "MiB"), target="under 300 MiB", verdict=verdict(ours < 300))
        yield with_baseline(line, "MiB", ours, peaks.get(BASELINE))


ROWS: dict[str, Callable[[Plan], Iterator[Line]]] = {
    row.__name__: row
    for row in [
        throughput,
        latency,
        memory,
        shipped,
        chatter,
        groups,
        unread,
        seam,
        conversations,
        history,
        waiting,
        endurance,
        media,
    ]
}
