// A form's unsaved edits, stored in the browser's tab when a reload or an ended session closes it.

/** @typedef {import("./field.js").Field} Field */

/** Stores those of the form that is shown. */
let store = () => {};
addEventListener("pagehide", () => store());

/**
 * Gives the edits that were stored under this name, and sees to it that the next ones are.
 * @param {string} name @param {HTMLElement} node The form. @param {() => Field[]} fields
 * @returns {[section: string, edit: import("./field.js").Edit][]}
 */
export function storedEdits(name, node, fields) {
  const key = `edits of ${name}`;
  store = () => {
    const drafts = fields().flatMap((each) => (each.draft() ? [[each.section, each.draft()]] : []));
    if (node.isConnected) sessionStorage.setItem(key, JSON.stringify(drafts));
  };
  const stored = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  sessionStorage.removeItem(key);
  return stored;
}
