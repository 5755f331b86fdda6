// The bytes on a socket: nng's framing around one msgpack value.
import { Buffer } from "node:buffer";
import { closeSync, openSync } from "node:fs";
import { once } from "node:events";
import { createConnection } from "node:net";
import { basename, dirname } from "node:path";

import { Decoder, Encoder } from "@msgpack/msgpack";

export const Role = { REQ: 0x30, REP: 0x31, SUB: 0x21 };
export const ID_SIZE = 4;

const MAX_FRAME = 32 * 1024 * 1024;
const MAX_DEPTH = 32;
const GREETING_SIZE = 8;
const HEADER_SIZE = 9;
const LONGEST_PATH = 107;

const encoder = new Encoder({ ignoreUndefined: true });
const decoder = new Decoder({
  mapKeyConverter(key) {
    if (typeof key !== "string") throw new TypeError(`the map key ${String(key)} is not text`);
    return key;
  },
  // The decoder throws on the key __proto__, and one such key from a model would fail a batch.
  keyDecoder: {
    canBeCached: (size) => size === "__proto__".length,
    decode(bytes, start, size) {
      const key = Buffer.from(bytes.subarray(start, start + size)).toString();
      return key === "__proto__" ? "$__proto__" : key;
    },
  },
});

/**
 * Half of a surrogate pair, as slice() leaves it, is not UTF-8.
 * @param {string} text
 */
function wellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

/**
 * A copy that holds only what the protocol can say.
 * @param {unknown} value
 * @returns {unknown}
 */
function checked(value, depth = 0) {
  if (typeof value === "string") return wellFormed(value);
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (depth >= MAX_DEPTH) throw new RangeError(`the value is nested over ${MAX_DEPTH} deep`);
  if (Array.isArray(value)) return value.map((item) => checked(item, depth + 1));
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    throw new TypeError(`a ${value.constructor.name} is not a value of the protocol`);
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [wellFormed(key), checked(item, depth + 1)]),
  );
}

/**
 * Throws for what the host would refuse.
 * @param {unknown} value
 */
export function encode(value) {
  const data = encoder.encode(checked(value));
  if (data.length > MAX_FRAME) {
    throw new RangeError(`a frame of ${data.length} bytes is over the limit of 32 MiB`);
  }
  return data;
}

/**
 * Throws for anything but exactly one value of the protocol.
 * @param {Uint8Array} data
 */
export function decode(data) {
  return checked(decoder.decode(data));
}

/** @param {number} role */
export function greeting(role) {
  return Buffer.from([0, 0x53, 0x50, 0, 0, role, 0, 0]);
}

/** @param {Uint8Array[]} parts */
export function frame(...parts) {
  const whole = Buffer.concat([Buffer.alloc(HEADER_SIZE, 1), ...parts]);
  whole.writeBigUInt64BE(BigInt(whole.length - HEADER_SIZE), 1);
  return whole;
}

/**
 * Makes a function that takes a stream's chunks and calls `received` for each message in them.
 * @param {number} role
 * @param {(message: Buffer) => void} received
 */
export function splitter(role, received) {
  /** @type {Buffer[]} */
  let chunks = [];
  let held = 0;
  let awaited = GREETING_SIZE;

  /** @param {Buffer} bytes */
  const readHeader = (bytes) => {
    awaited = Number(bytes.readBigUInt64BE(1));
    if (bytes[0] !== 1 || awaited > MAX_FRAME + ID_SIZE) throw new Error("a broken frame");
    read = readBody;
  };
  /** @param {Buffer} bytes */
  const readBody = (bytes) => {
    [read, awaited] = [readHeader, HEADER_SIZE];
    received(bytes);
  };
  /** @param {Buffer} bytes */
  let read = (bytes) => {
    if (!bytes.equals(greeting(role ^ 1))) throw new Error("it is not the socket expected");
    [read, awaited] = [readHeader, HEADER_SIZE];
  };

  return (/** @type {Buffer} */ chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    if (held < awaited) return;
    let rest = Buffer.concat(chunks);
    while (rest.length >= awaited) {
      const bytes = rest.subarray(0, awaited);
      rest = rest.subarray(awaited);
      read(bytes);
    }
    [chunks, held] = [[rest], rest.length];
  };
}

/**
 * Resolves once the peer has greeted. The socket's "close" event is the only sign of its end.
 * @param {string} path
 * @param {number} role
 * @param {(message: Buffer, socket: import("node:net").Socket) => void} received
 */
export async function dial(path, role, received) {
  let folder;
  try {
    if (Buffer.byteLength(path) > LONGEST_PATH) folder = openSync(dirname(path), "r");
    const socket = createConnection(folder ? `/proc/self/fd/${folder}/${basename(path)}` : path);
    const split = splitter(role, (message) => received(message, socket));
    socket.on("error", () => socket.destroy());
    socket.on("end", () => socket.destroy(new Error("it closed")));
    socket.on("data", (/** @type {Buffer} */ chunk) => {
      try {
        split(chunk);
      } catch (error) {
        console.error(`${path}: ${messageOf(error)}`);
        socket.destroy();
      }
    });
    socket.write(greeting(role));
    await once(socket, "data");
    return socket;
  } catch (error) {
    throw new Error(`cannot connect to ${path}: ${messageOf(error)}`, { cause: error });
  } finally {
    if (folder) closeSync(folder);
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
