// What several pages are made of.
import { h, svg } from "../public/dom.js";
import { count } from "./words.js";

const icons = {
  overview: "M4 20V10M10 20V4M16 20v-7M21 20H3",
  playground: "M4 12 20 4l-5 16-3-7zM12 13l8-9",
  conversations:
    "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  people: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21c1-4 4-6 8-6s7 2 8 6",
  memory: "M6 3h12v18l-6-4-6 4z",
  jobs: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  costs: "M3 6h18v12H3zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  outbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5",
  records: "M10 6h10M10 12h10M10 18h10M3 6l1.5 1.5L7 4.5M3 12l1.5 1.5L7 10.5M4 18h2",
  plugins: "M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3",
  settings:
    "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  menu: "M4 6h16M4 12h16M4 18h16",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
};

/** @typedef {keyof typeof icons} Icon */

/** @param {Icon} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: icons[name] }));
}

/** @param {string} page @param {Record<string, string | number | undefined>} query */
export function address(page, query = {}) {
  const pairs = Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return `#/${page}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

/** @param {Child} title @param {Child} subtitle @param {...Child} tools */
export function heading(title, subtitle, ...tools) {
  return h(
    "header",
    "heading",
    h("div", "", h("h1", "", title), h("p", "faint", subtitle)),
    h("div", "tools", tools),
  );
}

/** @param {string} title @param {...Child} content */
export function card(title, ...content) {
  return h("section", "card", h("h2", "", title), content);
}

/** @param {Icon} name @param {string} title @param {...Child} hint */
export function empty(name, title, ...hint) {
  return h("div", "empty", icon(name), h("strong", "", title), h("p", "faint", hint));
}

/** @param {[label: Child, href: string, isCurrent: boolean][]} choices */
export function tabs(choices) {
  const links = choices.map(([label, href, isCurrent]) =>
    h("a", { href, "aria-current": isCurrent && "true" }, label),
  );
  return h("div", "tabs", links);
}

/** A number beside a label, and the function that sets it. It is hidden at 0. */
export function counter() {
  const node = h("span", "counter");
  /** @param {number} number */
  const set = (number = 0) => (node.textContent = number ? count(number) : "");
  return { node, set };
}

/** @param {string} label @param {string | null} text @param {() => unknown} input */
export function searchBox(label, text, input) {
  return h("input", {
    type: "search",
    value: text,
    placeholder: label,
    "aria-label": label,
    input,
  });
}

/** @param {string} label @param {Child} value */
export function fact(label, value) {
  return h("div", "fact", h("dt", "", label), h("dd", "", value));
}

/** @param {number} share From 0 to 1. @param {string} tone */
export function bar(share, tone = "") {
  const filled = h("i", tone);
  filled.style.width = `${share * 100}%`;
  return h("span", "bar", filled);
}
