// The host's answer to `settings`, arranged for the forms.
import { kindOf, ownName } from "./labels.js";
import { folded } from "../text.js";

/** Settings whose value is the name of a section of some kind, by section and key. */
const references = new Map([
  ["bot.persona", "persona"],
  ["chat.persona", "persona"],
  ["chat.model", "model"],
  ["model.fallback", "model"],
  ["plugin.actor_task_name", "model"],
  ["plugin.guard.cheaper_task", "model"],
  ["plugin.preprocess_sub_agent.task_name", "model"],
]);

/** A bundled plugin's form starts with its switch. @param {BundledPlugin} bundled @returns {Setting} */
function switchOf({ name, on, fixed }) {
  return { name: "[host] plugins", type: "bool", value: on, locked: !!fixed, switches: name };
}

/** @typedef {ReturnType<typeof arrange>} Sections */

/** @param {Answers["settings"]} answer */
export function arrange({ file, writable, sections, templates, bundled = [] }) {
  const byName = new Map(sections.map((section) => [folded(section.name), section]));
  for (const plugin of bundled) {
    const own = byName.get(folded(plugin.section));
    const section = own ?? { name: plugin.section, plugin: plugin.name, options: plugin.options };
    const options = [switchOf(plugin), ...section.options];
    byName.set(folded(section.name), { ...section, options, bundled: plugin });
  }
  const all = [...byName.values()];

  /** @param {string} kind */
  const ofKind = (kind) => all.filter(({ name }) => kindOf(name) === kind);

  /** What a section of this kind can hold, none of it set. @param {string} name */
  function blankOptions(name) {
    const template = templates.find((each) => kindOf(each.name) === kindOf(name));
    return template?.options.map((option) => ({ ...option, value: option.default })) ?? [];
  }

  /** One that could be added is given empty. @param {string} name @returns {Section | undefined} */
  function section(name) {
    const there = byName.get(folded(name));
    if (there || !kindOf(name) || !ownName(name)) return there;
    return { name, options: blankOptions(name).filter((option) => !option.section) };
  }

  /** @param {string} name @param {Setting} option */
  function withChoices(name, option) {
    const place = option.section
      ? `${option.section}.${ownName(option.name)}`
      : `${kindOf(name) || name}.${option.name}`;
    const kind = references.get(place);
    if (!kind) return option;
    const others = ofKind(kind).filter((each) => each.name !== name);
    const blank = option.default === "" ? [""] : [];
    return { ...option, choices: [...blank, ...others.map((each) => ownName(each.name))] };
  }

  /** @param {string} name @param {string} key @returns {Setting | undefined} */
  function option(name, key) {
    /** @param {Setting} each */
    const isIt = (each) => each.name === key;
    const found = section(name)?.options.find(isIt) ?? blankOptions(name).find(isIt);
    return found && withChoices(name, found);
  }

  return {
    file,
    writable,
    all,
    ofKind,
    section,
    option,
    blankOptions,
    /** @param {string} name */
    has: (name) => byName.has(folded(name)),
  };
}
