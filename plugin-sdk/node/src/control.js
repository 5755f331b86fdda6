// Asking the host. Requests go out in the order made, on a socket dialled for the first of them.
import { Buffer } from "node:buffer";
import { homedir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";

import { METHODS } from "./schema.js";
import * as wire from "./wire.js";

export class HostError extends Error {
  name = "HostError";
  /** @type {string | undefined} */
  code;
}

/**
 * @param {string | undefined} text
 * @param {string | undefined} code
 */
function hostError(text, code) {
  return Object.assign(new HostError(text), { code });
}

function controlPath() {
  const states = env.XDG_STATE_HOME || join(homedir(), ".local/state");
  return env.NDFC_CONTROL || join(env.NDFC_STATE_DIR || join(states, "ndfc-host"), "control.sock");
}

class Control {
  #number = 0;
  /** @type {Map<number, {resolve(answer: unknown): void, reject(error: Error): void}>} */
  #waiting = new Map();
  /** @type {Promise<import("node:net").Socket | void> | undefined} */
  #link;

  /**
   * @param {string} method
   * @param {object} params
   */
  ask(method, params = {}) {
    return new Promise((resolve, reject) => {
      const body = wire.encode({ method, params });
      const id = Buffer.alloc(wire.ID_SIZE);
      id.writeUInt32BE((++this.#number | 0x80000000) >>> 0);
      this.#waiting.set(id.readUInt32BE(), { resolve, reject });
      this.#link ??= this.#dial();
      void this.#link.then((socket) => socket?.write(wire.frame(id, body)));
    });
  }

  #dial() {
    return wire
      .dial(controlPath(), wire.Role.REQ, (message) => this.#settle(message))
      .then((socket) => socket.on("close", () => this.#fail("the connection to the host closed")))
      .catch((error) => this.#fail(wire.messageOf(error)));
  }

  /** @param {Buffer} message */
  #settle(message) {
    const answer = /** @type {{ok?: unknown, error?: string, code?: string}} */ (
      wire.decode(message.subarray(wire.ID_SIZE))
    );
    const request = this.#waiting.get(message.readUInt32BE());
    this.#waiting.delete(message.readUInt32BE());
    if ("ok" in answer) request?.resolve(answer.ok);
    else request?.reject(hostError(answer.error, answer.code));
  }

  /** @param {string} reason */
  #fail(reason) {
    this.#link = undefined;
    for (const request of this.#waiting.values()) request.reject(hostError(reason, "again"));
    this.#waiting.clear();
  }
}

/** An object with `ask`, and a function for each method of the schema. */
export function makeHost() {
  const control = new Control();
  /** @type {Record<string, Function>} The fake host replaces `ask`. */
  const host = { ask: control.ask.bind(control) };
  for (const name of METHODS) host[name] = (/** @type {object} */ params) => host.ask(name, params);
  return /** @type {import("../types/index.js").Host} */ (/** @type {unknown} */ (host));
}
