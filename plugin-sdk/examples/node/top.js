import { Plugin } from "ndfc";

/** @type {Plugin<number, never>} */
export const plugin = new Plugin("top", { state_version: 1, lasting_state: true });

plugin.on("on_message_received", { when: { chat_type: "group" } }, (call) => {
  call.state = (call.state ?? 0) + 1;
});

const help = "Shows the ten groups that have written the most.";
plugin.command({ name: "top", help, role: "owner" }, async () => {
  const rows = [];
  for await (const row of plugin.eachState()) rows.push(row);
  rows.sort((left, right) => right.state - left.state);
  const lines = rows.slice(0, 10).map((row) => `${row.stream_id}: ${row.state}`);
  return lines.join("\n") || "No group has written yet.";
});

await plugin.main(import.meta);
