// Lets the model send a picture: the `file` in [plugin.picture].
import { image, Plugin } from "ndfc";

const plugin = new Plugin("picture");
const file = plugin.option("file", "map.png", "The picture to send.");

// What the tool returns goes out with the model's next words.
plugin.tool({ name: "show_map", description: "Gives a map of the way to the meeting." }, () =>
  image(file.value),
);

await plugin.run();
