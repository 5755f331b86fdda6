"""Lets the model send a picture: the `file` in [plugin.picture]."""

from ndfc import Plugin, image

plugin = Plugin("picture")
file = plugin.option("file", "map.png", "The picture to send.")


@plugin.tool
def show_map() -> object:
    """Gives a map of the way to the meeting."""
    return image(file.value)  # It goes out with the model's next words.


plugin.run()
