// A plugin's process: find the host, answer its frames, and end when it lets go.
import { fstatSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";

import * as wire from "./wire.js";

/** @typedef {import("./call.js").Frame} Frame */
/** @typedef {(frame: Frame) => Promise<object>} Answer */

/**
 * Whether Node was started with this module: by any link to it, and with or without its extension.
 * @param {string} url
 */
export function isProgram(url) {
  const own = realpathSync(fileURLToPath(url));
  try {
    return realpathSync(createRequire(url).resolve(process.argv[1])) === own;
  } catch {
    return false; // Node was started with no file.
  }
}

/** @param {import("../types/index.js").Host} host */
export async function findHost(host) {
  const { NDFC_SOCKET: socket, NDFC_EVENTS: events = "" } = process.env;
  if (socket) return { socket, events };
  try {
    return /** @type {{socket: string, events: string}} */ (await host.attach());
  } catch (error) {
    throw new Error(
      `cannot attach to a host: ${wire.messageOf(error)}\n` +
        "Start ndfc-host, or set NDFC_STATE_DIR to the state folder of one that runs.",
      { cause: error },
    );
  }
}

/** @param {object} reply */
function sendable(reply) {
  try {
    wire.encode([reply]);
    return reply;
  } catch (error) {
    return { error: `the reply cannot be sent: ${wire.messageOf(error)}` };
  }
}

/**
 * One reply that cannot be sent does not fail the others of its frame.
 * @param {object | object[]} replies
 */
function encodeReplies(replies) {
  try {
    return wire.encode(replies);
  } catch {
    if (!Array.isArray(replies)) return wire.encode(sendable(replies));
  }
  try {
    return wire.encode(replies.map(sendable));
  } catch {
    const error = { error: "the replies of this frame are over 32 MiB", code: "alone" };
    return wire.encode(replies.map(() => error));
  }
}

/**
 * @param {Uint8Array} data
 * @param {Answer} answer
 */
async function answerFrame(data, answer) {
  let frame;
  try {
    frame = /** @type {Frame | Frame[]} */ (wire.decode(data));
  } catch (error) {
    return { error: `unreadable call: ${wire.messageOf(error)}` };
  }
  return Array.isArray(frame) ? Promise.all(frame.map(answer)) : answer(frame);
}

/** @param {() => void} end */
function holdLifeline(end) {
  const stdin = fstatSync(0);
  if (stdin.isFIFO() || stdin.isSocket()) process.stdin.on("end", end).on("error", end).resume();
}

/**
 * Resolves when the host has let go, or a signal has come.
 * @param {string} path
 * @param {Answer} answer
 */
export async function serve(path, answer) {
  const link = await wire.dial(path, wire.Role.REP, (message, socket) => {
    void answerFrame(message.subarray(wire.ID_SIZE), answer).then((replies) => {
      socket.write(wire.frame(message.subarray(0, wire.ID_SIZE), encodeReplies(replies)));
    });
  });
  // The link closes first, so that the host gives open calls to the next process.
  const end = () => void link.destroy();
  /** @param {"SIGINT" | "SIGTERM"} name */
  const onSignal = (name) => {
    // The exit status lets a host that started the plugin tell a kill from a crash.
    if (process.env.NDFC_SOCKET) process.exitCode = 128 + constants.signals[name];
    end();
  };
  process.once("SIGINT", onSignal).once("SIGTERM", onSignal);
  if (process.env.NDFC_SOCKET) holdLifeline(end);
  if (!link.closed) await new Promise((resolve) => link.once("close", resolve));
}

/**
 * @param {string} path
 * @param {(event: string, params: Record<string, unknown>) => void} published
 */
export async function follow(path, published) {
  await wire.dial(path, wire.Role.SUB, (message) => {
    const zero = message.indexOf(0);
    const params = wire.decode(message.subarray(zero + 1));
    published(message.toString("utf8", 0, zero), /** @type {Record<string, unknown>} */ (params));
  });
}
