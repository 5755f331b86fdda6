// The far end of a timed seam call, in JavaScript.
import { Plugin } from "ndfc";

const plugin = new Plugin("echo");

plugin.on("review_reply", { weight: 100, fields: ["text"] }, (call) => {
  const { text } = call;
  call.text = text;
});

await plugin.run();
