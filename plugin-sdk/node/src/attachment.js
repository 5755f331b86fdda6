// Pictures, sounds and files for the bot to send, from bytes or from a file's path.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath, URL } from "node:url";

/** @typedef {import("../types/index.js").OutgoingAttachment} Attachment */

/** @type {WeakSet<object>} Tells attachments from the other things that a tool returns. */
const made = new WeakSet();

/**
 * @param {Attachment["kind"]} kind
 * @param {import("../types/index.js").Source} source
 * @param {string} [name]
 * @returns {Attachment}
 */
function make(kind, source, name) {
  if (source instanceof URL) return make(kind, fileURLToPath(source), name);
  if (typeof source === "string") return make(kind, readFileSync(source), name ?? basename(source));
  const data = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  const attachment = { kind, name, data };
  made.add(attachment);
  return attachment;
}

export const image = make.bind(null, "image");
export const audio = make.bind(null, "audio");
export const file = make.bind(null, "file");

/**
 * What a tool returned, as its result and its attachments.
 * @param {unknown} returned
 */
export function separate(returned) {
  const items = Array.isArray(returned) ? returned : [returned];
  const attachments = items.filter((item) => made.has(item));
  if (attachments.length === 0) return { result: returned, attachments };
  const rest = items.filter((item) => !made.has(item));
  return { result: rest.length > 1 ? rest : rest[0], attachments };
}
