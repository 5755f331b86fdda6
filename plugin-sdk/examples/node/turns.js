// Only watches: prints what came of every turn. Run it by hand beside a host: node turns.js
import { Plugin } from "ndfc";

const plugin = new Plugin("turns");

plugin.watch((event, { stream_id, outcome, reason }) => {
  if (event === "on_turn_end") console.log(`${stream_id}: ${outcome} (${reason})`);
});

await plugin.run();
