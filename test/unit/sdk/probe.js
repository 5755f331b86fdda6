// Uses all of the SDK, for test/e2e/test_sdk.py. probe.c and probe.py do the same.
import { Plugin, Refusal } from "ndfc";

const plugin = new Plugin("probe", { state_version: 3, batch: true, max_in_flight: 8 });
const suffix = plugin.option("suffix", "!", "What is added.");
plugin.option("chance", 0.5, "A chance.", { min: 0, max: 1 });

plugin.on("review_reply", { weight: 100, fields: ["text", "roll"] }, (call) => {
  call.text += suffix.value;
});

plugin.on("review_reply", { weight: -5, when: { chat_type: "group" }, timeout_ms: 5000 }, (call) => {
  call.verdict = "drop";
  call.note("dropped");
  call.stop();
});

plugin.on("on_chatter_step", { weight: 0 }, (call) => {
  const { state } = call;
  call.state = state;
});

plugin.on("after_chatter_step", { weight: 0 }, (call) => {
  call.sender_state = (call.sender_state ?? 0) + 1;
});

plugin.on("preprocess", { weight: 0 }, async (call) => {
  const answer = await plugin.host.complete({ prompt: call.history_text }).catch((error) => {
    throw new Refusal(error.code ? `${error.message} #${error.code}` : error.message);
  });
  call.reason = answer.text;
});

plugin.on("build_negative_extra", { weight: 0 }, (call) => {
  call.fragments.push(plugin.phrase("hint"), plugin.secret("token"));
});

const properties = { a: { type: "integer" }, b: { type: "integer" } };
const parameters = { type: "object", required: ["a", "b"], properties };
plugin.tool({ name: "add", description: "Adds.", parameters }, ({ a, b }) => a + b);

plugin.adapter("probe", (call) => console.log(`delivered ${call.text}`));
plugin.watch((event, { seq }) => console.log(`saw ${event} ${seq}`));

plugin.onStart(() => {
  if (suffix.value === "bad") throw new Refusal("the suffix is bad");
  plugin.on("on_message_sent", { weight: 0 }, (call) => {
    for (const { method, params } of call.state ?? []) {
      plugin.host.ask(method, params).catch(console.error);
    }
  });
  plugin.tool({ name: "retire", description: "Takes all tools away." }, () => {
    plugin.clearTools();
    plugin.announceTools().catch(console.error);
  });
});

plugin.onStop(() => console.log("stopped"));
await plugin.run();
