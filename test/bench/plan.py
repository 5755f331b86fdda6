"""What every row shares: the systems to measure, how they take turns, and a line's figures."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from rig import Rig, Round
from systems import BASELINE, BUILD, HOST, System, host_from
from table import Line, Target, compare, show, with_baseline

WITHIN_HALF = Target("at most 1.5 ×", most=1.5)


@dataclass(frozen=True)
class Plan:
    peers: list[System]
    baseline: Path | None  # the folder of another build of ndfc-host
    scale: float  # of every count and pause
    verbose: bool
    shipped: bool = False  # whether the hosts have the shipped config

    @property
    def builds(self) -> dict[str, Path]:
        return {HOST.name: BUILD} | ({BASELINE: self.baseline} if self.baseline else {})

    @property
    def hosts(self) -> list[System]:
        return [host_from(name, build, self.shipped) for name, build in self.builds.items()]

    def size(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def pause(self, seconds: float) -> None:
        time.sleep(seconds * self.scale)

    def note(self, what: str, figures: dict[str, float]) -> None:
        if self.verbose:
            parts = ", ".join(f"{name} {show(figure)}" for name, figure in figures.items())
            print(f"  {what}: {parts}", file=sys.stderr)


def line_of(what: str, unit: str, figures: dict[str, float], target: Target | None) -> Line:
    """`figures` holds ours, the baseline's if there is one, and those that the target is about."""
    others = dict(figures)
    ours, baseline = others.pop(HOST.name), others.pop(BASELINE, None)
    return with_baseline(compare(what, unit, ours, others, target), unit, ours, baseline)


def medians(rounds: dict[str, list[Round]], figure: str) -> dict[str, float]:
    return {name: median(getattr(each, figure) for each in own) for name, own in rounds.items()}


def taking_turns(rigs: dict[str, Rig], rounds: int) -> Iterator[tuple[int, str, Rig]]:
    """Each has a round in turn, so that a change in the machine's speed meets all. The order is
    reversed every round, so that none always comes after the same one."""
    for number in range(rounds):
        for name in reversed(rigs) if number % 2 else rigs:
            yield number, name, rigs[name]
