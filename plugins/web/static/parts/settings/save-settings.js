// Saving settings. The host answers once the plugins concerned have taken them, or refused.
import { toast } from "../actions.js";
import { change, withRetries } from "../host.js";
import { pluginTitle } from "./labels.js";
import { said, t } from "../words.js";

/** @typedef {import("./field.js").Field} Field */

/** @param {Field[]} fields */
export const changesOf = (fields) =>
  fields.filter((each) => each.isChanged() && !each.switches).map((each) => each.change());

/** A plugin's refusal that names no key is about its switch, if that was moved.
 * @param {SettingProblem} problem @param {Field[]} fields */
export function fieldOf({ section, key, plugin }, fields) {
  const place = `${section}.${key}`.toLowerCase();
  return (
    fields.find((each) => each.control.name.toLowerCase() === place) ??
    fields.find((each) => !!plugin && each.switches === plugin && each.isChanged())
  );
}

/** The scheme, host and port. @param {unknown} address */
const serverOf = (address) => /^(\w+:\/\/)?[^/?#]*/.exec(String(address ?? "").toLowerCase())?.[0];

/** Whether it points a plugin at another server than before. @param {Field} field */
function movesPlugin(field) {
  const isAddress = field.section.startsWith("plugin.") && ["url", "base_url", "server"].includes(field.key);
  if (!isAddress || !field.isChanged()) return false;
  const { value, default: usual } = field.saved();
  return !!value && serverOf(value) !== serverOf(field.change().value ?? usual);
}

/** A mistyped address must not be handed the old one's token. @param {Field[]} fields @returns {SettingProblem[]} */
function secretsLeftBehind(fields) {
  const moved = fields.filter(movesPlugin).map(({ section }) => section);
  const text = t("This was saved for the earlier address. Paste the one that belongs to the new address, or remove it.");
  return fields
    .filter((each) => moved.includes(each.section) && each.saved().has_value && !each.isChanged())
    .map(({ section, key }) => ({ section, key, text, code: "", conflict: false }));
}

/**
 * The settings are saved and in effect if there are no problems. Each is shown at its field.
 * @param {{changes?: SettingChange[], plugins?: Record<string, boolean>}} wanted
 * @param {Field[]} fields
 */
export async function saveSettings(wanted, fields = []) {
  const params = { changes: [], ...wanted, explain: true };
  for (const each of fields) each.showError("");
  const leftBehind = secretsLeftBehind(fields);
  // A change to the bot or a persona restarts every plugin, the one that serves this page too.
  // The same request, made again, gets the result of the first.
  const { problems = [], warnings = [] } = leftBehind.length
    ? { problems: leftBehind }
    : await withRetries(() => change("set_settings", params));
  /** @param {SettingProblem} problem */
  function show(problem) {
    const faulty = fieldOf(problem, fields);
    if (problem.conflict) faulty?.showConflict(problem);
    else faulty?.showError(said(problem.text));
    return { ...problem, isShown: !!faulty };
  }
  return { problems: problems.map(show), warnings };
}

/** @param {string[]} warnings @param {string[]} off Plugins whose settings were saved, and are off. */
export function announceSaved(warnings, off = []) {
  const titles = off.map(pluginTitle).join(", ");
  if (titles) toast(t("Saved. It takes effect once this is switched on: {}", titles), "warning");
  else toast(t("Saved, and in effect."));
  for (const warning of warnings) toast(said(warning), "warning");
}

/** @param {string} name A bundled plugin. @param {boolean} on */
export async function switchPlugin(name, on) {
  const { problems, warnings } = await saveSettings({ plugins: { [name]: on } });
  for (const { text } of problems) toast(said(text), "bad");
  if (!problems.length) announceSaved(warnings);
}
