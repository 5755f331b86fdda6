// Sends attachments and takes them, for test/e2e/test_sdk_attachments.py. painter.c and painter.py
// do the same.
import { Buffer } from "node:buffer";

import { file, image, Plugin } from "ndfc";

const png = Buffer.from("89504e470d0a1a0a00ff", "hex");

const plugin = new Plugin("painter", {
  version: "1.2",
  description: "Paints.",
  accepts: ["image", "file"],
});

plugin.tool({ name: "paint", description: "Paints a cat." }, () => [
  "Painted.",
  image(png, "cat.png"),
  file(Uint8Array.from(Buffer.from("a cat")).buffer, "cat.txt"),
]);
plugin.tool({ name: "fetch", description: "Gives a file." }, ({ path }) => file(path));

plugin.on("on_notice", (call) => {
  plugin.host.send({ stream_id: call.stream_id, attachments: [image(png)] }).catch(console.error);
  call.reply = "Welcome.";
});

plugin.adapter("easel", (call) => {
  for (const { name, data } of call.attachments ?? []) {
    console.log(`got ${name} of ${data.length} bytes`);
  }
});

plugin.on("call_platform", (call) => {
  call.result = [call.action, call.params];
});

plugin.on("review_reply", { timeout_ms: 20000 }, (call) => {
  if (call.text === "large") call.attachments = [file(new Uint8Array(11 << 20))];
});

await plugin.run();
