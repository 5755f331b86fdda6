// Counts notices in a shared value, for test/e2e/test_saved.py. tally.c and tally.py do the same.
import { Plugin } from "ndfc";

const plugin = new Plugin("tally-node", { max_in_flight: 4 });

plugin.on("on_notice", { timeout_ms: 30000 }, async () => {
  let held = await plugin.host.load({ key: "tally", stamped: true });
  while (!held.stored) {
    const value = { ...held.value, count: (held.value?.count ?? 0) + 1 };
    held = await plugin.host.save({ key: "tally", value, if_stamp: held.stamp });
  }
});

await plugin.run();
