// The control in which a setting is edited. Its value is always read and written as text.
import { fill, h } from "../../public/dom.js";
import { namesVariable } from "./labels.js";
import { isNumber, toText } from "./setting-values.js";
import { t } from "../words.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** Keys that are likely to hold several lines. */
const PROSE = /prompt$|^extra_body$|^(private|group|comment)$/;

const LANGUAGES = Object.entries({ en: "English", zh: "中文" });

/**
 * @param {Setting} option
 * @param {boolean} inherits Where it is not set, another section's value holds.
 * @returns {Control}
 */
export function controlFor(option, inherits) {
  const { name, type, choices, value } = option;
  if (option.secret || namesVariable(option)) return h("input", { spellcheck: "false" });
  if (type === "bool" && !inherits) return h("input", { type: "checkbox", role: "switch" });
  if (type === "bool" || (choices?.length && type === "text")) return h("select");
  if (PROSE.test(name) || /[\r\n]/.test(toText(value))) return h("textarea", { rows: 3 });
  const inputmode = isNumber(option) ? "decimal" : null;
  const typing = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const placeholder = type === "list" ? t("With commas between") : null;
  return h("input", { inputmode, placeholder, ...typing });
}

/** @param {Control} control @returns {control is HTMLInputElement & {type: "checkbox"}} */
const isSwitch = (control) => control.type === "checkbox";

/** @param {Control} control */
export const readControl = (control) => (isSwitch(control) ? `${control.checked}` : control.value);

/** @param {Setting} option @param {boolean} inherits @param {string} text @returns {string[][]} */
function choicesOf({ name, type, choices = [] }, inherits, text) {
  const blank = ["", inherits ? t("Inherited") : t("Not set")];
  if (type === "bool") return [blank, ["true", t("On")], ["false", t("Off")]];
  const values = new Set([...(inherits ? [""] : []), ...choices, text]);
  const labels = new Map(name === "language" ? LANGUAGES : []);
  return [...values].map((value) => (value ? [value, labels.get(value) ?? value] : blank));
}

/** @param {Control} control @param {Setting} option @param {boolean} inherits @param {string} text */
export function writeControl(control, option, inherits, text) {
  if (control instanceof HTMLSelectElement) {
    const choices = choicesOf(option, inherits, text);
    const shown = [...control.options].map(({ value, label }) => [value, label]);
    if (JSON.stringify(choices) !== JSON.stringify(shown)) {
      fill(control, ...choices.map(([value, label]) => h("option", { value }, label)));
    }
  }
  if (isSwitch(control)) control.checked = text === "true";
  else if (control.value !== text) control.value = text;
}
