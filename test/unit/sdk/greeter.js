// The same as greeter.c.
import { Plugin } from "ndfc";

const plugin = new Plugin("greeter");
const word = plugin.option("word", "Hello", "What it says.", { by_chat: true });
plugin.option("end", ".", "What follows that.");

plugin.on("on_notice", { weight: 1 }, (call) => {
  call.reply = word.value + plugin.config.end;
});

plugin.on("on_notice", async (call) => {
  await plugin.host.complete({ prompt: "wait" });
  call.reply = plugin.config.word + plugin.config.end;
});

await plugin.run();
