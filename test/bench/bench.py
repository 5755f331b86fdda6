"""Measures ndfc-host beside its peers, and prints a table. docs/performance.md has the method."""

import argparse
import sys
from pathlib import Path

import machine
from plan import Plan
from rig import Failure
from rows import ROWS
from systems import ASTRBOT, KOISHI
from table import Line, render


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:15}{row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="default: all")
    peers = parser.add_mutually_exclusive_group()
    peers.add_argument("--astrbot", action="store_true", help="run AstrBot as well as Koishi")
    peers.add_argument("--alone", action="store_true", help="run no peer, and nothing on Node")
    parser.add_argument(
        "--baseline", type=Path, metavar="BUILD", help="measure the ndfc-host in this folder too"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiply the counts and pauses")
    parser.add_argument("--verbose", action="store_true", help="show each round and process")
    arguments = parser.parse_args()
    for name in arguments.rows:
        if name not in ROWS:
            parser.error(f"there is no row {name!r}: choose from {', '.join(ROWS)}")
    if not 0.001 <= arguments.scale <= 10:
        parser.error("--scale must be from 0.001 to 10")
    if arguments.baseline:
        build = arguments.baseline = arguments.baseline.resolve()
        if not (build / "host/ndfc-host").exists():
            parser.error(f"there is no host/ndfc-host in {build}: run ./dev build in its checkout")
        if "seam" in (arguments.rows or ROWS) and not (build / "test/bench/seam-call").exists():
            parser.error(f"the row seam needs this first: ninja -C {build} bench-programs")
    return arguments


def main() -> int:
    arguments = read_arguments()
    peers = [] if arguments.alone else [KOISHI, ASTRBOT] if arguments.astrbot else [KOISHI]
    if peers and not machine.is_cut_off():
        sys.exit("bench: peers run only where there is no network but loopback: use ./dev bench")

    print(machine.describe(), end="\n\n", flush=True)
    plan = Plan(peers, arguments.baseline, arguments.scale, arguments.verbose)
    lines: list[Line] = []
    status = 0
    for name in arguments.rows or ROWS:
        print(f"== {name}", file=sys.stderr)
        try:
            lines += ROWS[name](plan)
        except Failure as failure:
            print(f"bench: {failure}", file=sys.stderr)
            lines.append(Line(name, "", verdict="**failed**"))
            status = 1
    print(render(lines))
    return status


if __name__ == "__main__":
    sys.exit(main())
