"""Adds a tool. Try: ndfc-host chat --plugin 'python3 dice.py'"""

from ndfc import Plugin, events

plugin = Plugin("dice")


@plugin.tool
def roll_die(call: events.CallTool, sides: int = 6) -> int:
    """Rolls a die and gives the number that came up."""
    return 1 + int(call.roll * sides)  # the host's die, so that the turn can be replayed


plugin.run()
