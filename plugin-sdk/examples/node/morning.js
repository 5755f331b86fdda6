// Greets every group at nine, and only once, even if the host stops half-way.
import { Plugin } from "ndfc";

export const plugin = new Plugin("morning");

plugin.cron({ key: "greet", cron: "0 9 * * *" }, async (call) => {
  for await (const { stream_id } of plugin.eachConversation("group")) {
    const once = `morning:${call.due}:${stream_id}`;
    await plugin.host.send({ stream_id, text: "Good morning!", once, verbatim: true });
  }
});

await plugin.main(import.meta);
