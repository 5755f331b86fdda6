// What several pages are made of.
import { fill, h, svg } from "../public/dom.js";
import { Refusal } from "./host.js";
import { t } from "./words.js";

const icons = {
  overview: "M4 20V10M10 20V4M16 20v-7M21 20H3",
  playground: "M4 12 20 4l-5 16-3-7zM12 13l8-9",
  conversations:
    "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  people: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21c1-4 4-6 8-6s7 2 8 6",
  outbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5",
  records: "M10 6h10M10 12h10M10 18h10M3 6l1.5 1.5L7 4.5M3 12l1.5 1.5L7 10.5M4 18h2",
  plugins: "M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3",
  settings:
    "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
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

/** @param {string} id */
export function streamLink(id) {
  return h("a", { class: "stream", href: address("conversation", { id }) }, id);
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

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} text @param {Tone} tone */
export function toast(text, tone = "good") {
  const note = h("p", `notice ${tone}`, text);
  toasts.append(note);
  setTimeout(() => note.remove(), tone === "good" ? 4000 : 12000);
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message : t("The host cannot be reached.");
}

/**
 * A button that takes no second press while it works, and says so if it fails.
 * @param {Child} label @param {string} style @param {() => Promise<unknown>} work
 */
export function action(label, style, work) {
  const button = h("button", { class: style, type: "button", click: press }, label);
  async function press() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await work().catch((error) => toast(explain(error), "bad"));
    button.ariaBusy = null;
  }
  return button;
}

/** @param {string} question @param {string} verb @returns {Promise<boolean>} */
export function confirmed(question, verb) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": question },
    h("p", "", question),
    h(
      "div",
      "tools",
      h("button", { click: () => dialog.close() }, t("Cancel")),
      h("button", { class: "danger", click: () => dialog.close("yes") }, verb),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

const FOCUSABLE = "a, button, input, textarea, summary";

/**
 * Runs `change`, and hands the focus to whatever took its holder's place.
 * @param {Element} region
 * @param {() => void} change
 */
function keepingFocus(region, change) {
  const held = document.activeElement;
  const place = [...region.querySelectorAll(FOCUSABLE)].findIndex((each) => each === held);
  change();
  if (place < 0 || held === document.activeElement) return;
  const heir = held?.isConnected ? held : region.querySelectorAll(FOCUSABLE)[place];
  // A button's heir may be another row's, and a second key press must not act on that.
  const isStranger = heir instanceof HTMLButtonElement && heir.ariaLabel !== held?.ariaLabel;
  if (heir instanceof HTMLElement && !isStranger) heir.focus({ preventScroll: true });
}

/**
 * Gives a function that shows items in `region`. An item that has not changed keeps its element,
 * and with it whatever was typed, opened or selected there.
 * @template T
 * @param {HTMLElement} region @param {(item: T) => HTMLElement} render
 * @param {() => Child} [renderEmpty] @returns {(items: T[]) => void}
 */
export function liveList(region, render, renderEmpty) {
  /** @type {Map<string, HTMLElement>} */
  let shown = new Map();
  return (items) =>
    keepingFocus(region, () => {
      const before = shown;
      shown = new Map();
      for (const item of items) {
        const key = JSON.stringify(item);
        shown.set(key, before.get(key) ?? render(item));
      }
      if (!items.length) {
        if (before.size || !region.firstChild) fill(region, renderEmpty?.());
        return;
      }
      const wanted = new Set(/** @type {Iterable<Element>} */ (shown.values()));
      for (const child of [...region.children]) if (!wanted.has(child)) child.remove();
      [...wanted].forEach((element, index) => {
        const there = region.children[index] ?? null;
        if (there !== element) region.insertBefore(element, there);
      });
    });
}

/** @param {[label: string, href: string | false][]} links @param {string} [summary] */
export function pager(links, summary) {
  const buttons = links.map(([label, href]) =>
    h("a", { class: "button", href, "aria-disabled": !href && "true" }, label),
  );
  return h("div", "pager", h("span", "faint", summary), h("div", "tools", buttons));
}

export const PAGE_SIZE = 30;

/**
 * Paging for a list that is newest first. Ask with `params`; `cut` gives the items to show.
 * @param {string} page @param {URLSearchParams} query
 */
export function olderPages(page, query) {
  const before = Number(query.get("before")) || undefined;
  const node = h("div");
  /** @param {number} [id] */
  const from = (id) => address(page, { ...Object.fromEntries(query), before: id });
  const show = liveList(node, (/** @type {number} */ last) =>
    pager([
      [t("Newest"), !!before && from()],
      [t("Older"), !!last && from(last)],
    ]),
  );
  /** @template {{id: number}} T @param {T[]} items */
  function cut(items) {
    const last = items.length > PAGE_SIZE ? items[PAGE_SIZE - 1].id : 0;
    show(before || last ? [last] : []);
    return items.slice(0, PAGE_SIZE);
  }
  return { node, cut, params: { before, limit: PAGE_SIZE + 1 } };
}
