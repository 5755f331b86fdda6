// The lines that a handler has added to a prompt, or removed from it.
import { h } from "../../public/dom.js";
import { t } from "../words.js";

/** @param {string} text */
const linesOf = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);

/**
 * The lines that are not in the longest sequence which both texts share, in their order.
 * @param {PromptChange} change @returns {["del" | "ins", string][]}
 */
function changedLines({ removed, added }) {
  const [old, now] = [linesOf(removed), linesOf(added)];
  // How many lines they share from old[i] and now[j] on.
  const shared = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      const without = Math.max(shared[i + 1][j], shared[i][j + 1]);
      shared[i][j] = old[i] === now[j] ? shared[i + 1][j + 1] + 1 : without;
    }
  }
  /** @type {["del" | "ins", string][]} */
  const lines = [];
  for (let i = 0, j = 0; i < old.length || j < now.length; ) {
    if (old[i] === now[j]) [i, j] = [i + 1, j + 1];
    else if (j === now.length || (i < old.length && shared[i + 1][j] >= shared[i][j + 1])) {
      lines.push(["del", old[i++]]);
    } else lines.push(["ins", now[j++]]);
  }
  return lines;
}

/** A few words on what was changed, and the lines of each part. @param {PromptChange[]} changes */
export function difference(changes) {
  const parts = changes.map((change) => ({ part: change.part, lines: changedLines(change) }));
  const tags = parts.flatMap(({ lines }) => lines.map(([tag]) => tag));
  const added = tags.filter((tag) => tag === "ins").length;
  return {
    says: tags.length
      ? t("changed the prompt (lines: +{} −{})", added, tags.length - added)
      : t("left the prompt as it was"),
    details: parts.map(({ part, lines }) => [
      h("h3", "", part),
      h("pre", "text difference", ...lines.map(([tag, line]) => h(tag, "", line))),
    ]),
  };
}
