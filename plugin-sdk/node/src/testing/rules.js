// What the host refuses although its type is right.
import { PluginError } from "./shapes.js";

/** @typedef {import("./shapes.js").Values} Values */

const YEAR_10000 = 253_402_300_800;
const CRON_ITEM = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/;
const CRON_FIELDS = [
  { title: "minute", least: 0, most: 59, names: "" },
  { title: "hour", least: 0, most: 23, names: "" },
  { title: "day of the month", least: 1, most: 31, names: "" },
  { title: "month", least: 1, most: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec" },
  { title: "day of the week", least: 0, most: 7, names: "sun mon tue wed thu fri sat" },
];

/**
 * @param {string} item
 * @param {(typeof CRON_FIELDS)[number]} field
 */
function isCronItem(item, { least, most, names }) {
  /** @param {string} word A name that is not there gives one below the least. */
  const value = (word) => (/^\d+$/.test(word) ? +word : least + names.split(" ").indexOf(word));
  const match = CRON_ITEM.exec(item.toLowerCase());
  if (!match) return false;
  const first = match[1] ? value(match[1]) : least;
  let last = match[2] ? value(match[2]) : most;
  if (most === 7 && last === 0) last = 7; // as in fri-sun
  const step = Number(match[3] ?? 1);
  return least <= first && first <= last && last <= most && step >= 1 && step <= most + 1;
}

/** @param {string} cron */
function checkCron(cron) {
  const words = cron.trim().split(/\s+/);
  if (words.length !== CRON_FIELDS.length) {
    throw new PluginError(`cron "${cron}": it needs five fields`);
  }
  for (const [index, field] of CRON_FIELDS.entries()) {
    if (words[index].split(",").every((item) => isCronItem(item, field))) continue;
    throw new PluginError(`cron "${cron}": the ${field.title} "${words[index]}" is not valid`);
  }
}

/** @param {Values} job */
function checkJob({ key, at, cron }) {
  if (!key) throw new PluginError("a job's key must not be empty");
  if (at != null && cron != null) throw new PluginError("a job has either at or cron, not both");
  if (at < 0 || at >= YEAR_10000) {
    const hint = at > 0 ? "; is it in milliseconds?" : "";
    throw new PluginError(`at is ${at}, which is not a time in Unix seconds${hint}`);
  }
  if (cron != null) checkCron(cron);
}

/** @param {Values} document */
function checkDocument({ stream_id, shelf, sender_id, parts, name }) {
  if (!stream_id === !shelf) {
    throw new PluginError("save_document needs either a stream_id or a shelf");
  }
  if (shelf && sender_id) {
    throw new PluginError("a sender_id needs a stream_id, since erasure reaches no shelf");
  }
  if (!parts?.length && !name) {
    throw new PluginError("save_document needs parts to store, or a name to delete");
  }
}

/**
 * @param {string} method
 * @param {Values} params
 */
export function checkRequest(method, params) {
  const { stream_id } = params;
  const needsStream = method === "send" || (method === "schedule" && stream_id);
  if (needsStream && stream_id.indexOf(":") < 1) {
    throw new PluginError(`stream_id "${stream_id}" must start with a platform and a colon`);
  }
  if (method === "schedule") checkJob(params);
  if (method === "save_document") checkDocument(params);
}

/** @param {Values} manifest */
export function checkManifest(manifest) {
  const owners = new Map();
  for (const command of manifest.commands) {
    for (const name of [command.name, ...(command.aliases ?? [])]) {
      if (!/^[^\s/@]+$/.test(name)) {
        throw new PluginError(`the command name "${name}" must be one word, with no / or @`);
      }
      if ((owners.get(name.toLowerCase()) ?? command) !== command) {
        throw new PluginError(`two commands are named ${name}`);
      }
      owners.set(name.toLowerCase(), command);
    }
  }
  const timers = /** @type {Values[]} */ (manifest.subscribe).filter(
    (wishes) => wishes.event === "on_timer",
  );
  if (timers.slice(0, -1).some((wishes) => Object.keys(wishes.when ?? {}).length === 0)) {
    throw new PluginError("a handler of on_timer would never run: an earlier one gets every job");
  }
}
