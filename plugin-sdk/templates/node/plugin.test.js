// Tests the plugin with no host. Run `npm test`.
import assert from "node:assert/strict";
import { test } from "node:test";

import { FakeHost } from "ndfc/testing";

import { plugin } from "./plugin.js";

test("it signs a reply", async () => {
  const host = await FakeHost.start(plugin, { config: { signature: "-- Ada" } });
  const { text } = await host.event("review_reply", { text: "Hello" });
  assert.equal(text, "Hello -- Ada");
});
