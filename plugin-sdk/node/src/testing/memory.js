// What a fake host remembers, and the methods that it answers from that.
import { createHash } from "node:crypto";

import { encode } from "../wire.js";

/** @typedef {import("./shapes.js").Values} Values */

export const NOW = 1_700_000_000;

/** @param {unknown} value */
function stampOf(value) {
  return value == null ? "" : createHash("sha256").update(encode(value)).digest("hex");
}

/**
 * @param {Values[]} rows
 * @param {Values} params
 * @param {string[]} filters
 */
function page(rows, params, ...filters) {
  const { offset = 0, limit = 50, after } = params;
  const chosen = rows
    .filter((row) => filters.every((key) => params[key] == null || row[key] === params[key]))
    .filter((row) => after == null || row.cursor > after);
  if (after != null) chosen.sort((left, right) => (left.cursor < right.cursor ? -1 : 1));
  return chosen.slice(offset, offset + limit);
}

export class Memory {
  /** @type {Record<string, string>} */
  chats = {};
  /** @type {Record<string, Values>} */
  states = {};
  /** @type {Values} */
  saved = {};
  /** @type {Record<string, Values>} */
  jobs = {};
  /** @type {Values[]} */
  sent = [];
}

/**
 * @param {Memory} memory
 * @param {() => Values} manifest
 * @returns {Record<string, (params: Values) => unknown>}
 */
export function methodsOf(memory, manifest) {
  const tokens = new Set();
  /** @param {string} key */
  const stamped = (key) => {
    const value = Object.hasOwn(memory.saved, key) ? memory.saved[key] : null;
    return { value, stamp: stampOf(value) };
  };
  return {
    send(params) {
      if (tokens.has(params.once)) return { duplicate: true };
      if (params.once) tokens.add(params.once);
      memory.sent.push(params);
      return {};
    },

    schedule(params) {
      delete memory.jobs[params.key];
      if (params.at == null && params.cron == null) return { due: null };
      memory.jobs[params.key] = params;
      return { due: params.at ?? NOW };
    },

    jobs(params) {
      const blank = { stream_id: null, sender_id: null, cron: null, data: null, tries: 0 };
      const rows = Object.values(memory.jobs)
        .map((job) => ({ ...blank, ...job, due: job.at ?? NOW, cursor: job.key }))
        .sort((left, right) => left.due - right.due);
      return page(rows, params, "name", "key", "stream_id", "sender_id");
    },

    load: (params) => (params.stamped ? stamped(params.key) : stamped(params.key).value),

    save({ key, value, if_stamp }) {
      const stored = if_stamp == null || if_stamp === stamped(key).stamp;
      if (stored && value != null) memory.saved[key] = value;
      else if (stored) delete memory.saved[key];
      return if_stamp == null ? {} : { stored, ...stamped(key) };
    },

    state(params) {
      const own = { plugin: manifest().name, version: manifest().state_version, time: NOW };
      const rows = Object.entries(memory.states)
        .flatMap(([stream_id, bySender]) =>
          Object.entries(bySender).map(([sender_id, state]) => {
            return { ...own, stream_id, sender_id, state, cursor: `${stream_id} ${sender_id}` };
          }),
        )
        .filter((row) => row.state != null);
      return page(rows, params, "plugin", "stream_id", "sender_id");
    },

    conversations(params) {
      const rows = Object.entries(memory.chats)
        .map(([stream_id, chat_type]) => ({ stream_id, chat_type, enabled: true, time: NOW }))
        .filter((row) => row.stream_id.includes(params.search ?? ""));
      return { total: rows.length, items: page(rows, params) };
    },
  };
}
