// Has commands and jobs, for test/e2e/test_sdk_commands.py. bell.c and bell.py do the same.
import { file, Plugin } from "ndfc";

const plugin = new Plugin("bell");
plugin.option("loud", false, "Rings louder.", { by_chat: true });

const ring = { name: "ring", help: "Rings the bell.", role: "admin", aliases: ["r"] };
plugin.command(ring, (call) => `Ding ${call.args}`);
plugin.onTimer((call) => `It is ${call.key}.`);
plugin.on("on_erase", (call) => console.log(`forgot ${call.sender_id}`));

plugin.onStart(() => {
  plugin.command({ name: "announce", help: plugin.phrase("announce") }, ({ stream_id }) => {
    void plugin.host.send({ stream_id, text: "Hear ye.", once: "bell:news", verbatim: true });
  });
  void plugin.schedule({ key: "noon", cron: "0 12 * * *" });
  if (!plugin.config.dawn) return;
  plugin.cron({ key: "dawn", cron: plugin.config.dawn, stream_id: "test:1" }, async () => [
    "Wake up.",
    file(Buffer.from("la"), "tune.txt"),
  ]);
});

await plugin.run();
