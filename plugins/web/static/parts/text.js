// Small things that are done with texts on several pages.

/** The same for any letter case and width, as the host reads a name. @param {string} text */
export const folded = (text) => text.normalize("NFKC").toLowerCase();

/** A regular expression's source that matches just this text. @param {string} text */
export const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** @param {number} size In bytes. */
export function randomWord(size) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(size))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
