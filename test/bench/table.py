"""The results, as Markdown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    what: str
    figure: str
    beside: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""


HEAD = Line("", "ndfc-host", "beside", "ratio", "target", "")


def show(number: float, unit: str = "") -> str:
    digits = f"{number:,.0f}" if number >= 100 else f"{number:#.3g}" if number else "0"
    return f"{digits} {unit}".strip()


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


@dataclass(frozen=True)
class Target:
    """A bound on our figure divided by the one beside it."""

    words: str
    least: float = 0
    most: float = float("inf")


def compare(
    what: str, unit: str, ours: float, others: dict[str, float], target: Target | None = None
) -> Line:
    """The ratio is to the first of `others`."""
    if not others:
        return Line(what, show(ours, unit))
    beside = "; ".join(f"{name}: {show(figure, unit)}" for name, figure in others.items())
    ratio = ours / next(iter(others.values()))
    words = f"1/{show(1 / ratio)}" if ratio < 2 / 3 else f"{show(ratio)} ×"
    judged = (target.words, verdict(target.least <= ratio <= target.most)) if target else ()
    return Line(what, show(ours, unit), beside, words, *judged)


def render(lines: list[Line]) -> str:
    rows = [f"| {' | '.join(vars(line).values())} |" for line in [HEAD, *lines]]
    return "\n".join([rows[0], "|---" * len(vars(HEAD)) + "|", *rows[1:]])
