// Checks values against the protocol's schema, and fills in those that a test leaves out.
import { readFileSync } from "node:fs";
import { URL } from "node:url";
import { inspect } from "node:util";

/** @typedef {Record<string, string>} Fields Each field's type and marks, spelt as in the schema. */
/** @typedef {Record<string, any>} Values */

/**
 * @type {Record<"records" | "events" | "methods", Record<string, Fields>> &
 *   Record<"enums" | "lists", Record<string, string[]>>}
 */
export const SHAPES = JSON.parse(readFileSync(new URL("shapes.json", import.meta.url), "utf8"));

/** @param {unknown} value */
const isMap = (value) => Object.prototype.toString.call(value) === "[object Object]";

/** @type {Record<string, {blank: unknown, fits(value: unknown): boolean}>} */
const TYPES = {
  bool: { blank: false, fits: (value) => typeof value === "boolean" },
  int: { blank: 0, fits: Number.isInteger },
  float: { blank: 0, fits: Number.isFinite },
  text: { blank: "", fits: (value) => typeof value === "string" },
  bytes: { blank: new Uint8Array(), fits: (value) => value instanceof Uint8Array },
  map: { blank: {}, fits: isMap },
  list: { blank: [], fits: Array.isArray },
};

export class PluginError extends Error {
  name = "PluginError";
}

/**
 * @param {string} name
 * @param {object} known Its keys are the names.
 * @param {string} problem
 */
export function checkName(name, known, problem) {
  if (!Object.hasOwn(known, name)) throw new PluginError(`${problem} ${name}`);
}

/**
 * @param {any} value
 * @param {string} spelling
 * @param {string} where
 */
export function checkValue(value, spelling, where) {
  const kind = spelling.replace(/[!?]/g, "");
  if (kind === "any" || (value == null && spelling.includes("?"))) return;
  if (kind.startsWith("[")) {
    checkValue(value, "list", where);
    for (const [index, item] of value.entries()) {
      checkValue(item, kind.slice(1, -1), `${where}[${index}]`);
    }
  } else if (kind in SHAPES.enums) {
    checkChoice(value, SHAPES.enums[kind], where);
  } else if (kind in SHAPES.records) {
    checkValue(value, "map", where);
    checkFields(value, SHAPES.records[kind], where);
  } else if (!TYPES[kind].fits(value)) {
    throw new PluginError(`${where} must be ${kind}, not ${inspect(value)}`);
  }
}

/**
 * @param {string} value
 * @param {string[]} choices
 * @param {string} where
 */
function checkChoice(value, choices, where) {
  if (choices.includes(value)) return;
  throw new PluginError(`${where} must be one of ${choices.join(", ")}`);
}

/**
 * @param {Values} values
 * @param {Fields} fields
 * @param {string} where
 */
export function checkFields(values, fields, where) {
  for (const [name, value] of Object.entries(values)) {
    checkName(name, fields, `${where} has no field`);
    checkValue(value, fields[name], `${where}.${name}`);
  }
  for (const [name, spelling] of Object.entries(fields)) {
    if (spelling.includes("?") || name in values) continue;
    throw new PluginError(`${where}.${name} is missing`);
  }
}

/**
 * @param {Values} changes
 * @param {string} event
 */
export function checkChanges(changes, event) {
  const fields = eventFields(event);
  for (const [name, value] of Object.entries(changes)) {
    checkName(name, fields, `${event} has no field`);
    if (!fields[name].includes("!")) throw new PluginError(`${name} is read-only in ${event}`);
    checkValue(value, fields[name], `${event}.${name}`);
  }
}

/**
 * @param {Values} settings
 * @param {Values[]} options
 * @param {string} problem
 */
export function checkSettings(settings, options, problem) {
  const byName = Object.fromEntries(options.map((option) => [option.name, option]));
  for (const [name, value] of Object.entries(settings)) {
    checkName(name, byName, problem);
    const { type, choices, min, max } = byName[name];
    const where = `the setting ${name}`;
    checkValue(value, type, where);
    if (choices) checkChoice(value, choices, where);
    if (value < min) throw new PluginError(`${where} must be at least ${min}`);
    if (value > max) throw new PluginError(`${where} must be at most ${max}`);
  }
}

/** @param {string} event */
export function shortName(event) {
  const name = SHAPES.lists.prefixed.includes(event) ? event.replace(/.*:/, "") : event;
  checkName(name, SHAPES.events, "there is no event");
  return name;
}

/** @param {string} event */
export function eventFields(event) {
  return { ...SHAPES.records.common, ...SHAPES.events[event] };
}

/**
 * Adds each field that is needed, and each that `usual` has a value for.
 * @param {Values} given
 * @param {Fields} fields
 * @param {Values} usual
 */
export function filled(given, fields, usual) {
  const values = { ...given };
  for (const [name, spelling] of Object.entries(fields)) {
    if (values[name] === undefined && name in usual) values[name] = usual[name];
    if (values[name] === undefined && !spelling.includes("?")) values[name] = blank(spelling);
    if (values[name]) values[name] = completed(values[name], spelling.replace(/\W/g, ""), usual);
  }
  return values;
}

/**
 * @param {any} value
 * @param {string} kind
 * @param {Values} usual
 * @returns {unknown}
 */
function completed(value, kind, usual) {
  if (!(kind in SHAPES.records)) return value;
  if (Array.isArray(value)) return value.map((item) => completed(item, kind, usual));
  const own = kind === "message" ? { ...usual, id: "m1", text: "", time: usual.now } : {};
  return isMap(value) ? filled(value, SHAPES.records[kind], own) : value;
}

/** @param {string} spelling */
function blank(spelling) {
  const kind = spelling.startsWith("[") ? "list" : spelling.replace("!", "");
  return SHAPES.enums[kind]?.[0] ?? (TYPES[kind] ?? TYPES.map).blank;
}
