"""Measures the shipped config on public data, with a scripted model. docs/evaluation.md has the
method, and says where the data comes from."""

import argparse
import json
from pathlib import Path

import bot
import gate
import recall


def positive(word: str) -> int:
    if int(word) < 1:
        raise ValueError(word)
    return int(word)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev eval", description=__doc__)
    add = parser.add_argument
    add(
        "data",
        type=Path,
        help="a folder of IRC logs, for the gate; a LoCoMo file, for the memory; "
        "or a folder that holds both",
    )
    add("--config", type=Path, help="settings to add to the shipped ones")
    add("--first", type=positive, metavar="N", help="only the first N logs or chats")
    add(
        "--judge",
        choices=["oracle", "no"],
        default="oracle",
        help="a judge that is always right (the default), or one that always says no",
    )
    add("--lulls", action="store_true", help="let a lull pass at each long gap in a log")
    add("--roles", type=positive, default=3, metavar="N", help="people to play in each log (3)")
    add("--every", type=positive, default=1, metavar="N", help="ask only every Nth question")
    add("--embedding", metavar="URL", help="the base_url of a running [model.embedding]")
    return parser.parse_args()


def settings_of(options: argparse.Namespace) -> str:
    settings = options.config.read_text(encoding="utf-8-sig") if options.config else ""
    if options.embedding:
        settings += f"\n[model.embedding]\nbase_url = {options.embedding}\nmodel = embedding\n"
    return settings


def show(figures: bot.Figures) -> None:
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}), flush=True)


def main() -> None:
    options = read_options()
    data = options.data
    logs = sorted(data.rglob("*.ascii.txt"))
    files = [data] if data.is_file() else sorted(data.glob("locomo*.json"))
    if not logs and not files:
        raise SystemExit(f"eval: there is no *.ascii.txt or locomo*.json at {data}")
    try:
        settings = settings_of(options)
        chats = [chat for file in files for chat in json.loads(file.read_bytes())]
        if logs:
            trial = gate.Trial(options.judge == "oracle", options.lulls, settings)
            show(gate.measure(logs[: options.first], options.roles, trial))
        if chats:
            show(recall.measure(chats[: options.first], options.every, settings))
    except (OSError, json.JSONDecodeError) as error:
        raise SystemExit(f"eval: {error}") from None


if __name__ == "__main__":
    main()
