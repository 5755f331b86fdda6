"""The workloads of group talk that the bot does not answer, all with the shipped config."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from plan import WITHIN_HALF, Plan, line_of, medians, taking_turns
from rig import Rig, Round, rigs_for
from systems import BASELINE, BUILD, HOST, host_from
from table import Line, Target, compare

BURST = 100
A_SECOND = 500  # slow enough for the first release to deal with each message before the next
FILLING_A_SECOND = 2000


def cpu_of(
    plan: Plan, rigs: dict[str, Rig], groups: dict[str, int], burst: int
) -> dict[str, float]:
    rounds: dict[str, list[Round]] = defaultdict(list)
    for _, name, rig in taking_turns(rigs, plan.size(5)):
        each = rig.chatter(groups[name], plan.size(1000), burst, A_SECOND)
        plan.note(f"{name}, {burst} at once", {"CPU ms": each.cpu} | each.cpu_by_process)
        rounds[name].append(each)
    return medians(rounds, "cpu")


def beside_baseline(what: str, unit: str, figures: dict[str, float], part: int) -> Line:
    """The targets are set beside the first release, which is the baseline to give."""
    others = {BASELINE: figures[BASELINE]} if BASELINE in figures else {}
    return compare(what, unit, figures[HOST.name], others, Target(f"at most 1/{part}", 0, 1 / part))


def chatter(plan: Plan) -> Iterator[Line]:
    """CPU and disk for a message in 500 groups, none of which is answered"""
    count = plan.size(500)
    with rigs_for(replace(plan, shipped=True).hosts) as rigs:
        for rig in rigs.values():
            rig.chatter(count, 20 * count, BURST, FILLING_A_SECOND)
        before = {name: rig.stored_bytes() for name, rig in rigs.items()}
        in_bursts = cpu_of(plan, rigs, dict.fromkeys(rigs, count), BURST)
        singly = cpu_of(plan, rigs, dict.fromkeys(rigs, count), 1)
        messages = 2 * plan.size(5) * plan.size(1000)
        disk = {name: (rig.stored_bytes() - before[name]) / messages for name, rig in rigs.items()}
    what = "an unanswered group message"
    yield beside_baseline(f"CPU for {what}, {BURST} at once", "ms", in_bursts, 3)
    yield beside_baseline(f"CPU for {what}, one at a time", "ms", singly, 3)
    yield beside_baseline(f"disk for {what}", "bytes", disk, 4)


def tenfold(plan: Plan, what: str, rooms: dict[str, tuple[int, int]]) -> Line:
    """Two hosts take turns. `rooms` gives each its groups, and the messages that each group has."""
    with rigs_for([host_from(name, BUILD, shipped=True) for name in rooms]) as rigs:
        for name, (count, messages) in rooms.items():
            rigs[name].chatter(count, count * messages, BURST, FILLING_A_SECOND)
        counts = {name: count for name, (count, _) in rooms.items()}
        return line_of(what, "ms", cpu_of(plan, rigs, counts, BURST), WITHIN_HALF)


def groups(plan: Plan) -> Iterator[Line]:
    """CPU a group message with 5,000 groups, and with 500"""
    few = plan.size(500)
    rooms = {HOST.name: (10 * few, 10), f"with {few:,}": (few, 10)}
    yield tenfold(plan, f"CPU a group message with {10 * few:,} groups", rooms)


def unread(plan: Plan) -> Iterator[Line]:
    """CPU a group message with 200 unread messages in each of 500 groups, and with 20"""
    count, few = plan.size(500), plan.size(20)
    rooms = {HOST.name: (count, 10 * few), f"with {few:,}": (count, few)}
    yield tenfold(plan, f"CPU a group message with {10 * few:,} unread in each group", rooms)
