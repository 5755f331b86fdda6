// What the steps of the set-up share: reading the settings, and a card of fields that is saved whole.
import { h } from "../../public/dom.js";
import { toast } from "../../parts/actions.js";
import { currentSettings } from "../../parts/settings/current-settings.js";
import { withRetries } from "../../parts/host.js";
import { fieldOf, saveSettings } from "../../parts/settings/save-settings.js";
import { arrange } from "../../parts/settings/sections.js";
import { said } from "../../parts/words.js";

/** @typedef {import("../../parts/settings/field.js").Field} Field */

export const readSettings = () => withRetries(() => currentSettings({ bundled: true }));

/** @param {Answers["settings"]} settings @param {string} section @param {string} key */
export const optionOf = (settings, section, key) =>
  /** @type {Setting} */ (arrange(settings).option(section, key));

/** @param {string} title @param {string} lead @param {...Child} content */
export function stepCard(title, lead, ...content) {
  const top = h("div", "row", h("h2", "", title), h("p", "faint", lead));
  return h("section", "card flush", top, content);
}

/** The place for refusals that belong to no field, and the function that saves. */
export function saver() {
  const node = h("p", { class: "notice bad", role: "alert" });

  /**
   * Gives whether it is saved.
   * @param {Parameters<typeof saveSettings>[0]} request @param {Field[]} fields
   */
  async function save(request, fields) {
    node.textContent = "";
    if (!request.changes?.length && !request.plugins) return true;
    const { problems, warnings } = await saveSettings(request, fields);
    const others = problems.filter(({ isShown }) => !isShown);
    node.textContent = others.map(({ text }) => said(text)).join(" ");
    if (others.length) node.scrollIntoView({ block: "nearest" });
    problems.map((problem) => fieldOf(problem, fields)).find(Boolean)?.focus();
    for (const warning of warnings) toast(said(warning), "warning");
    return !problems.length;
  }

  return { node, save };
}
