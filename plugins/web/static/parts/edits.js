// Unsaved edits, kept in the browser's tab, so that they outlast a reload and an ended session.

/** @template Edit @param {string} name What they are edits of. */
export function keptEdits(name) {
  const storageKey = `edits of ${name}`;
  /** @returns {Record<string, Edit>} */
  const all = () => JSON.parse(sessionStorage.getItem(storageKey) ?? "{}");
  /** @param {string | number} key @param {Edit} [edit] With none, the kept one is dropped. */
  function keep(key, edit) {
    sessionStorage.setItem(storageKey, JSON.stringify({ ...all(), [key]: edit }));
  }
  return { all, keep };
}
