// A setting's value as the text that is typed, and as words.
import { t } from "../words.js";

/** In quotes where the host would otherwise cut or trim it. @param {unknown} item */
const quoteItem = (item) => (/[,，、\n"'[]|^\s|\s$/.test(`${item}`) ? JSON.stringify(item) : item);

/** @param {unknown} value */
export function toText(value) {
  return Array.isArray(value) ? value.map(quoteItem).join(", ") : String(value ?? "");
}

/** @param {unknown} value */
export function toWords(value) {
  if (typeof value === "boolean") return value ? t("On") : t("Off");
  return toText(value) || t("(empty)");
}

/** @param {Setting} option */
export const isNumber = ({ type }) => type === "int" || type === "float";

/**
 * What is wrong with a number, or "". The host checks it again on saving.
 * @param {Setting} option @param {string} text
 */
export function errorOf(option, text) {
  const { type, min = -Infinity, max = Infinity } = option;
  const number = Number(text);
  if (!isNumber(option) || !text.trim()) return "";
  if (!Number.isFinite(number)) return t("This must be a number.");
  if (type === "int" && !Number.isInteger(number)) return t("This must be a whole number.");
  if (number < min) return t("This must be at least {}.", min);
  return number > max ? t("This must be at most {}.", max) : "";
}

/** Each as it is spelt, with its quotes. @param {string} list */
function itemsOf(list) {
  const items = list.match(/\s*(?:"(?:\\.|[^"\\])*"|'[^']*')?[^,，、\n]*/g) ?? [];
  return items.map((item) => item.trim()).filter(Boolean);
}

/**
 * Two edits of one list as one: what either added is in it, and what either took out is not.
 * @param {string} original @param {string} mine @param {string} theirs
 */
export function mergeLists(original, mine, theirs) {
  const [before, own] = [itemsOf(original), itemsOf(mine)];
  const kept = itemsOf(theirs).filter((item) => own.includes(item) || !before.includes(item));
  const added = own.filter((item) => !before.includes(item) && !kept.includes(item));
  return [...kept, ...added].join(", ");
}
