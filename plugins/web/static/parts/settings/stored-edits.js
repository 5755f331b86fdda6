// A form's unsaved edits, stored when a reload or an ended session closes it.
import { keptEdits } from "../edits.js";

/** @typedef {[section: string, edit: import("./field.js").Edit]} Stored */

/** @type {ReturnType<typeof keptEdits<Stored[]>>} */
const kept = keptEdits("forms");

/** Stores those of the form that is shown. */
let store = () => {};
addEventListener("pagehide", () => store());

/**
 * Gives the edits that were stored under this name, and sees to it that the next ones are.
 * @param {string} name @param {HTMLElement} node The form.
 * @param {() => import("./field.js").Field[]} fields
 */
export function storedEdits(name, node, fields) {
  store = () => {
    const drafts = fields().flatMap((each) => (each.draft() ? [[each.section, each.draft()]] : []));
    if (node.isConnected) kept.keep(name, /** @type {Stored[]} */ (drafts));
  };
  const stored = kept.all()[name] ?? [];
  kept.keep(name);
  return stored;
}
