// One call from the host. Its fields are properties, and what a handler changes is its reply.
import { isDeepStrictEqual } from "node:util";

import { COMMON, EVENTS } from "./schema.js";

/** @typedef {Record<string, unknown>} Values */
/** @typedef {{event: string, params: Values, subscription?: number, config?: Values}} Frame */

/**
 * Shares the bytes, which are too large to copy and are not changed in place.
 * @param {unknown} value
 * @returns {unknown}
 */
function snapshot(value) {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(snapshot);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshot(item)]));
}

/** A map that knows which keys were assigned, or changed in place. */
class Draft {
  #values;
  /** @type {Set<string>} */
  #assigned = new Set();
  /** @type {Map<string, unknown>} */
  #originals = new Map();

  /** @param {Values} values */
  constructor(values) {
    this.#values = values;
  }

  /** @param {string} key */
  get(key) {
    if (!this.#originals.has(key)) this.#originals.set(key, snapshot(this.#values[key]));
    return this.#values[key];
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    this.#values[key] = value ?? null;
    this.#assigned.add(key);
  }

  changes() {
    return Object.fromEntries(
      Object.entries(this.#values).filter(
        ([key, value]) =>
          this.#assigned.has(key) ||
          (this.#originals.has(key) && !isDeepStrictEqual(this.#originals.get(key), value)),
      ),
    );
  }
}

export class Call {
  /** @type {Values} In call_platform, the field of that name. */
  params;
  #all;
  #fields;
  #states;
  #stopped = false;
  /** @type {string | undefined} */
  #note;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#all = frame.params;
    const own = frame.event === "call_platform" ? frame.params.params : frame.params;
    this.params = /** @type {Values} */ (own);
    this.#fields = new Draft(frame.params);
    this.#states = new Draft(frame);
    Object.freeze(this); // a misspelt field throws
  }

  get state() {
    return this.#states.get("state");
  }

  set state(value) {
    this.#states.set("state", value);
  }

  get sender_state() {
    return this.#states.get("sender_state");
  }

  set sender_state(value) {
    this.#states.set("sender_state", value);
  }

  /**
   * @param {string} field
   * @param {unknown} value
   */
  change(field, value) {
    this.#fields.set(field, value);
  }

  stop() {
    this.#stopped = true;
  }

  /** @param {string} text */
  note(text) {
    this.#note = text;
  }

  /**
   * @param {Call} call
   * @param {"pass" | "success"} unchanged The decision where nothing was changed.
   */
  static reply(call, unchanged) {
    const changes = call.#fields.changes();
    const set = Object.keys(changes).length > 0 ? changes : undefined;
    const decision = call.#stopped ? "stop" : set ? "success" : unchanged;
    return { decision, set, note: call.#note, ...call.#states.changes() };
  }

  /**
   * A subclass with a property for each field.
   * @param {string} event
   * @param {Record<string, boolean>} fields Whether each may be set.
   */
  static withFields(event, fields) {
    const Kind = class extends Call {};
    for (const [field, writable] of Object.entries(fields)) {
      Object.defineProperty(Kind.prototype, field, {
        /** @this {Call} */
        get() {
          return writable ? this.#fields.get(field) : this.#all[field];
        },
        /** @this {Call} */
        set(value) {
          if (!writable) throw new TypeError(`${field} is read-only in ${event}`);
          this.change(field, value);
        },
      });
    }
    return Kind;
  }
}

const kinds = new Map(
  Object.entries(EVENTS).map(([event, fields]) => [
    event,
    Call.withFields(event, { ...COMMON, ...fields }),
  ]),
);

/** @param {Frame} frame */
export function makeCall(frame) {
  return new (kinds.get(frame.event.replace(/.*:/, "")) ?? Call)(frame);
}
