"""Adds a command: /roll, or /roll 20."""

from ndfc import Plugin, events

plugin = Plugin("roll")


@plugin.command
def roll(call: events.CallCommand) -> str:
    """Rolls a die of 6 sides, or of as many as you say."""
    sides = call.args or "6"
    if not sides.isdecimal() or len(sides) > 6 or int(sides) < 2:
        return "Give 2 to 999999 sides, as in /roll 20."
    return f"{call.sender_name} rolls {1 + int(call.roll * int(sides))}."


if __name__ == "__main__":
    plugin.run()
