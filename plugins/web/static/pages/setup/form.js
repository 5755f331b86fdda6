// What the steps of the set-up share: finding a setting, and a card of fields that is saved whole.
import { h } from "../../public/dom.js";
import { toast } from "../../parts/actions.js";
import { fieldOf, saveSettings } from "../../parts/save-settings.js";
import { said } from "../../parts/words.js";

/** @typedef {import("../../parts/field.js").Field} Field */

/**
 * A setting as it stands. A model that has no section yet has its template's.
 * @param {Answers["settings"]} settings @param {string} section @param {string} key
 */
export function optionOf({ sections, templates }, section, key) {
  const kind = section.replace(/\..*/, ".");
  const found =
    sections.find(({ name }) => name.toLowerCase() === section.toLowerCase()) ??
    templates.find(({ name }) => name.startsWith(kind));
  return /** @type {Setting} */ (found?.options.find(({ name }) => name === key));
}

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
