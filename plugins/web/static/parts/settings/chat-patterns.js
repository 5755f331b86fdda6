// The patterns of [chat.PATTERN], as the host's fnmatch reads them.
import { literally } from "../text.js";

/** @param {string} token */
function toExpression(token) {
  if (token === "*") return ".*";
  if (token === "?") return ".";
  if (token.length === 1 || !token.startsWith("[")) return literally(token.replace(/^\\(?=.)/, ""));
  const members = token.slice(1, -1).replace(/\\(.)/g, "$1");
  return `[${members.replace(/[\\[\]]/g, "\\$&").replace(/^!/, "^")}]`;
}

/** A name also matches itself. @param {string} pattern @param {string} id */
export function matches(pattern, id) {
  if (pattern.toLowerCase() === id.toLowerCase()) return true;
  if (!/[*?[\\]/.test(pattern)) return false;
  const tokens = pattern.match(/\\.|\[[!^]?\]?(?:\\.|[^\]])*\]|./gu) ?? [];
  try {
    return new RegExp(`^${tokens.map(toExpression).join("")}$`, "iu").test(id);
  } catch {
    return false; // A range that runs backwards matches nothing.
  }
}

/** @param {string} text */
function hasPairedBrackets(text) {
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "[") - Number(character === "]");
    if (depth < 0) return false;
  }
  return depth === 0;
}

/**
 * The pattern for this chat alone. A heading cannot hold half a pair of brackets, so such a one
 * is written [][], which stands for either.
 * @param {string} id
 */
export function patternFor(id) {
  const pattern = id.replace(/[*?\\]/g, "\\$&");
  return pattern.replace(/[[\]]/g, hasPairedBrackets(id) ? "\\$&" : "[][]");
}

/** Undoes patternFor. @param {string} pattern */
export const idFor = (pattern) => pattern.replace(/\\(.)/g, "$1");
