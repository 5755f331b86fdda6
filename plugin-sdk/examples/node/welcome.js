// Welcomes each new member of a group, and pokes back on QQ.
import { Plugin } from "ndfc";

const plugin = new Plugin("welcome");

plugin.on("on_notice", { when: { kind: "joined" } }, (call) => {
  call.reply = `Welcome, ${call.sender_name}!`;
});

const pokes = { when: { kind: "poke", chat_type: "group" }, timeout_ms: 10_000 };
plugin.on("on_notice", pokes, async ({ stream_id, sender_id, data }) => {
  const params = { user_id: sender_id };
  if (data.to_bot) await plugin.host.platform_call({ stream_id, action: "group_poke", params });
});

await plugin.run();
