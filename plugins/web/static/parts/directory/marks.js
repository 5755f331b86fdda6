// Marks what was looked for in a text. The host decides what is found, and this only points at it.
import { h } from "../../public/dom.js";
import { literally } from "../text.js";

const LEAD = 24; // characters that an excerpt keeps before its first mark
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const LETTER = `[[\\p{L}\\p{N}]--[${UNSPACED}]]`;

/** @param {string} text */
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").normalize().toLowerCase();

/** The ranges of `text` that any pattern matches, merged. @param {string} text @param {string[]} patterns */
function rangesIn(text, patterns) {
  let folded = "";
  const starts = []; // in `text`, for each unit of `folded`
  for (const { 0: character, index } of text.matchAll(/./gsu)) {
    folded += fold(character);
    while (starts.length < folded.length) starts.push(index);
  }
  /** @type {[number, number][]} */
  const ranges = [];
  if (!patterns.length) return ranges;
  for (const found of folded.matchAll(new RegExp(`(?=(${patterns.join("|")}))`, "gv"))) {
    const [start, end] = [starts[found.index], starts[found.index + found[1].length]];
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end ?? text.length);
    else ranges.push([start, end ?? text.length]);
  }
  return ranges;
}

/** @param {string} text @param {[number, number][]} ranges @returns {Child[]} */
function withMarks(text, ranges, from = 0) {
  const pieces = ranges.map(([start, end], index) => [
    text.slice(ranges[index - 1]?.[1] ?? from, start),
    h("mark", "", text.slice(start, end)),
  ]);
  return [pieces, text.slice(ranges.at(-1)?.[1] ?? from)];
}

/** A name or an id, with each occurrence of `part` marked. @param {string} text @param {string} part */
export function marked(text, part) {
  return withMarks(text, rangesIn(text, fold(part) ? [literally(fold(part))] : []));
}

/** English is searched by stems, and Chinese by pairs of characters. @param {string} query */
function patternsOf(query) {
  const words = fold(query).match(new RegExp(`${LETTER}+|[${UNSPACED}]+|\\p{So}`, "gv")) ?? [];
  return words.flatMap((word) => {
    if (!new RegExp(LETTER, "v").test(word)) {
      const characters = [...word];
      return characters.length > 1 ? characters.slice(1).map((next, i) => characters[i] + next) : word;
    }
    const stem = word.replace(/(?<=.{3})(ing|ed|es|s|e|y)$/, "");
    return `(?<!${LETTER})${stem}${word.length > 3 ? `${LETTER}{0,4}` : "s?"}(?!${LETTER})`;
  });
}

/** A message from just before the query's first word. @param {string} text @param {string} query */
export function excerpt(text, query) {
  const ranges = rangesIn(text, patternsOf(query));
  const before = [...text.slice(0, ranges[0]?.[0] ?? 0)];
  const from = before.length > 2 * LEAD ? before.slice(0, -LEAD).join("").length : 0;
  return [from > 0 && "…", withMarks(text, ranges, from)];
}
