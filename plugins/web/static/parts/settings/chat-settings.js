// A chat's own settings, each with what it inherits and from which section.
import { h } from "../../public/dom.js";
import { matches, patternFor } from "./chat-patterns.js";
import { ownName, pluginTitle, wordsFor } from "./labels.js";
import { toWords } from "./setting-values.js";
import { refill, settingsForm } from "./settings-form.js";
import { address } from "../widgets.js";
import { t } from "../words.js";

/** @typedef {import("./settings-form.js").Form} Form */

const FIRST = ["enabled", "persona", "model", "quiet_hours", "bypass.base_bypass_probability"];

/** Where a value comes from that no chat's section sets. @type {Record<string, string[]>} */
const origins = { persona: ["bot", "persona"], model: ["plugin", "actor_task_name"] };

/** What holds where no section has a value. @type {Record<string, string>} */
const defaults = { enabled: t("On"), quiet_hours: t("no quiet hours"), tools: t("all tools") };

/** @param {string} section @param {string} key */
const link = (section, key) =>
  h("a", { href: address("settings", { section, key }) }, `[${section}]`);

/**
 * Tells a field what holds without it, or that a later section overrides it.
 * @param {Form} form @param {import("./field.js").Field} field
 * @param {Section[]} matching The sections that match the chat, in the file's order.
 */
function explainInheritance(form, field, matching) {
  const { section, key } = field;
  const sections = form.sections();
  const last = matching.findLast(
    ({ name }) => name !== section && sections.option(name, key)?.is_set,
  );
  const option = sections.option(section, key);
  const origin = option?.section ? [option.section, ownName(key)] : origins[key];
  const [from, fromKey] = last ? [last.name, key] : (origin ?? []);
  /** @param {string} words */
  const inheritance = (words) =>
    option?.is_set ? t("Otherwise: {}", words) : t("Inherits: {}", words);
  if (!from) return field.annotate(key in defaults && inheritance(defaults[key]));
  const value = sections.option(from, fromKey)?.value;
  const own = matching.findIndex(({ name }) => name === section);
  const isOverridden = !!last && own >= 0 && matching.indexOf(last) > own;
  const note = isOverridden
    ? h("span", "problem", t("A later section overrides this with: {}", toWords(value)))
    : inheritance(toWords(value));
  field.annotate([note, " · ", link(from, fromKey)], value);
}

/**
 * A menu of further settings, each under its plugin.
 * @param {string} section @param {Setting[]} options @param {(key: string) => void} add
 */
function settingAdder(section, options, add) {
  const label = t("Add a plugin's setting");
  /** @param {Setting} option */
  const pluginOf = ({ name }) => name.slice(0, name.indexOf("."));
  const groups = [...new Set(options.map(pluginOf))].map((plugin) =>
    h(
      "optgroup",
      { label: pluginTitle(plugin) },
      options
        .filter((option) => pluginOf(option) === plugin)
        .map((option) => h("option", { value: option.name }, wordsFor(section, option).label)),
    ),
  );
  const menu = h("select", { "aria-label": label }, groups);
  const adder = h("button", { type: "button", click: () => add(menu.value) }, label);
  return h("div", "row", h("div", "tools", menu, adder));
}

/**
 * The rows of a chat's section: the common ones, those that it sets, and a way to add the rest.
 * @param {Form} form @param {string} name The section. @param {string} id The chat.
 */
export function chatRows(form, name, id) {
  const sections = form.sections();
  const matching = sections
    .ofKind("chat")
    .filter((each) => each.name === name || matches(ownName(each.name), id));
  const keys = new Set([
    ...FIRST,
    ...(sections.section(name)?.options ?? []).map((option) => option.name),
    ...form.edited().flatMap((each) => (each.section === name ? [each.key] : [])),
  ]);
  const rows = h("div");

  /** @param {string} key */
  function rowFor(key) {
    const field = form.fieldAt(name, key);
    if (field) explainInheritance(form, field, matching);
    return field?.node;
  }

  /** @param {string} key */
  function add(key) {
    keys.add(key);
    draw();
    form.fieldAt(name, key)?.focus();
  }

  function draw() {
    const others = sections.blankOptions(name).filter((option) => !keys.has(option.name));
    refill(rows, () => [
      [...keys].map(rowFor),
      others.length > 0 && settingAdder(name, others, add),
    ]);
  }
  draw();
  return rows;
}

/** The form for a conversation's page. @param {string} streamId */
export function chatSettings(streamId) {
  const body = h("div");
  const node = h("div", "card flush chat-settings", body);
  const form = settingsForm(node, {
    name: streamId,
    bundled: false,
    draw,
    reveal: (field) => field.focus(),
  });
  node.append(form.bar);

  function draw() {
    const sections = form.sections();
    const written = sections.has(`chat.${streamId}`) ? streamId : patternFor(streamId);
    const name = sections.section(`chat.${written}`)?.name ?? "";
    refill(body, () => chatRows(form, name, streamId));
  }
  return { node, refresh: form.refresh, hasUnsavedEdits: form.hasUnsavedEdits };
}
