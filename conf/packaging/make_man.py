"""make_man.py PROGRAM TEMPLATE: prints the man page, with commands and flags from --help."""

import re
import subprocess
import sys
from pathlib import Path

COMMON_FLAGS = ("--config", "--state-dir", "--help")


def ask(program: str, *words: str) -> str:
    return subprocess.run([program, *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-")
    return re.sub(r"^(?=[.'])", r"\\&", escaped, flags=re.MULTILINE)


def entries(page: str, heading: str) -> list[tuple[str, str]]:
    """The terms under a heading of --help, each with its meaning."""
    block = page.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  (\S.*?)\s{2,}(\S.*)$", block, re.MULTILINE)


def flag_list(flags: list[tuple[str, str]]) -> str:
    return "\n".join(f".TP\n.B {roff(term)}\n{roff(meaning)}." for term, meaning in flags)


def describe(page: str) -> str:
    usage, _, prose = re.split(r"\n(?:Commands|Flags):\n", page)[0].partition("\n\n")
    lines = [".SS " + roff(usage.removeprefix("Usage: ndfc-host ").replace(" [FLAG]...", ""))]
    lines.append(roff(prose.strip()).replace("\n\n", "\n.PP\n"))
    flags = [flag for flag in entries(page, "Flags") if not flag[0].startswith(COMMON_FLAGS)]
    return "\n".join([*lines, flag_list(flags)]).strip()


def main(program: str, template: str) -> None:
    top = ask(program, "--help")
    pages = [ask(program, *name.split(), "--help") for name, _ in entries(top, "Commands")]
    parts = {
        "version": roff(ask(program, "--version").splitlines()[0]),
        "flags": flag_list(entries(top, "Flags")),
        "commands": "\n".join(map(describe, pages)),
    }
    print(re.sub(r"@(\w+)@", lambda found: parts[found[1]], Path(template).read_text()), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
