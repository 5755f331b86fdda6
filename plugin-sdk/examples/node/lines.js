// An adapter: each connection to a Unix socket is a private chat, with one message a line.
//
//     ndfc-host --plugin 'node lines.js'
//     nc -U ~/.local/state/ndfc-host/lines.sock
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Plugin } from "ndfc";

// Two processes cannot listen on one path, so a reload stops the old one first.
const plugin = new Plugin("lines", { reload: "stop-first" });

/** @type {Map<string, import("node:net").Socket>} */
const visitors = new Map();

const server = createServer((socket) => {
  const sender_id = randomUUID();
  const stream_id = `lines:${sender_id}`;
  visitors.set(stream_id, socket);
  socket.on("close", () => visitors.delete(stream_id));
  createInterface(socket)
    .on("error", () => socket.destroy())
    .on("line", (text) => {
      const message = { id: randomUUID(), sender_id, sender_name: "visitor", text };
      plugin.host
        .post({ stream_id, chat_type: "private", message })
        .catch((error) => socket.write(`Not taken: ${error.message}\n`));
    });
});

plugin.onStart(async () => {
  const path = join(plugin.setup.state_dir, "lines.sock");
  rmSync(path, { force: true });
  await once(server.listen(path), "listening");
});

plugin.onStop(() => server.close());

plugin.adapter("lines", (call) => {
  const socket = visitors.get(call.stream_id);
  if (socket) socket.write(`${call.text}\n`);
  else Object.assign(call, { status: "failed", permanent: true, reason: "the visitor has left" });
});

await plugin.run();
