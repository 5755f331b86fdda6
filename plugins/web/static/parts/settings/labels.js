// What a section, a plugin or a setting is called. One that is not bundled goes by its own name.
import { help as chineseHelp } from "../../chinese/help.js";
import { language } from "../../public/preferences.js";
import {
  formHelp,
  pluginSummaries,
  pluginTitles,
  secretHints,
  sectionTitles,
  settingLabels,
} from "./names.js";
import { t } from "../words.js";
import { folded } from "../text.js";

/** @template Text @param {Text[] | undefined} both English, then Chinese. */
const chosen = (both) => both?.[language === "zh" ? 1 : 0];

/** @param {string} name */
export const pluginTitle = (name) => chosen(pluginTitles[name]) ?? name;

/** @param {string} name */
export const pluginSummary = (name) => chosen(pluginSummaries[name]);

/** "model" for [model.actor], and "" if there is only one of its kind. @param {string} section */
export const kindOf = (section) =>
  /^(chat|model|persona|process)\./i.exec(section)?.[1]?.toLowerCase() ?? "";

/** "actor" for [model.actor]. @param {string} section */
export const ownName = (section) => section.slice(section.indexOf(".") + 1);

/** @param {{name: string, plugin?: string}} section */
export function sectionTitle({ name, plugin }) {
  if (plugin) return pluginTitle(plugin);
  return chosen(sectionTitles[name]) ?? ownName(name);
}

/** @param {Setting} option */
export const namesVariable = ({ name }) => name.endsWith("_env");

/** The setting's key in the tables. @param {string} section @param {Setting} option */
function tableKey(section, option) {
  if (option.section) return `${option.section}.${ownName(option.name)}`;
  return `${kindOf(section) ? `${kindOf(section)}.*` : section}.${option.name}`;
}

/** @param {Setting} option */
function plainLabel(option) {
  if (option.switches) return t("Switched on");
  if (!namesVariable(option)) return option.name;
  return option.name.endsWith("key_env") ? t("API key") : t("Token");
}

/** @param {string} section @param {Setting} option */
export function wordsFor(section, option) {
  const key = tableKey(section, option);
  return {
    label: chosen(settingLabels[key]) ?? plainLabel(option),
    help: chosen(formHelp[key] ?? [option.help, chineseHelp[key]]) ?? option.help,
    secretHint: chosen(secretHints[key]),
  };
}

/**
 * How well a search fits a setting, in either language: 2 by its name, 1 by its help or its
 * section, and 0 if some word is in none of them.
 * @param {string} search @param {Section} section @param {Setting} option
 */
export function fitOf(search, { name, plugin }, option) {
  const key = tableKey(name, option);
  const names = [option.name, settingLabels[key]];
  const place = [`${name}.${option.name}`, plugin, pluginTitles[plugin ?? ""], sectionTitles[name]];
  const words = folded(search).split(/\s+/);
  /** @param {unknown[]} texts */
  function holdAll(texts) {
    const all = folded(texts.join("\n"));
    return words.every((word) => all.includes(word));
  }
  if (holdAll(names)) return 2;
  const helps = [option.help, chineseHelp[key], formHelp[key], secretHints[key]];
  return holdAll([names, place, helps]) ? 1 : 0;
}
