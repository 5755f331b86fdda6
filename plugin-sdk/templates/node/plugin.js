#!/usr/bin/env node
// A plugin for ndfc-host. It signs every reply; ndfc/types/ tells what else it could do.
import { Plugin } from "ndfc";

export const plugin = new Plugin("{plugin_name}");
const signature = plugin.option("signature", "-- {plugin_name}", "Ends every reply.");

plugin.on("review_reply", { weight: 100 }, (call) => {
  call.text += ` ${signature.value}`;
});

await plugin.main(import.meta);
