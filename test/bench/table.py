"""The results, as Markdown."""

from dataclasses import astuple, dataclass, replace


@dataclass(frozen=True)
class Line:
    what: str
    figure: str
    beside: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""
    baseline: str = ""
    ratio_to_baseline: str = ""


HEAD = Line("", "ndfc-host", "beside", "ratio", "target", "", "baseline", "ratio to it")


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


def with_baseline(line: Line, unit: str, ours: float, baseline: float | None) -> Line:
    if baseline is None:
        return line
    ratio = f"{show(ours / baseline)} ×" if baseline else ""
    return replace(line, baseline=show(baseline, unit), ratio_to_baseline=ratio)


def render(lines: list[Line]) -> str:
    has_baseline = any(line.baseline for line in lines)
    cells = [astuple(line)[: None if has_baseline else -2] for line in [HEAD, *lines]]
    rows = [f"| {' | '.join(each)} |" for each in cells]
    return "\n".join([rows[0], "|---" * len(cells[0]) + "|", *rows[1:]])
