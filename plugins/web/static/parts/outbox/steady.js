// Lists whose rows have buttons. No row moves until the operator asks, so a second tap never lands
// on another row. One that has been dealt with keeps its place, and says what became of it.
import { fill, h } from "../../public/dom.js";
import { action } from "../actions.js";
import { freshly } from "../host.js";
import { count, t } from "../words.js";

/**
 * @template Item
 * @typedef {object} Row
 * @property {HTMLElement} node
 * @property {(item: Item | undefined) => void} update Nothing is given if it is no longer listed.
 * @property {() => boolean} isOutdated Whether it would look different on a new page.
 */

/**
 * @template {{id: number}} Item
 * @template {Row<Item>} Shown
 * @param {object} source
 * @param {() => Promise<Item[]>} source.page The items that a new page would show.
 * @param {(ids: number[]) => Promise<Item[]>} source.find Those with these ids, and maybe others.
 * @param {(item: Item) => Shown} source.row
 * @param {() => Child} source.empty
 * @param {boolean} [source.growsDown] The oldest is first, so new items move nothing.
 * @param {Child} tools They stand above the rows, while there are any.
 * @param {() => Promise<void>} refresh
 */
export function steadyList({ page, find, row, empty, growsDown }, tools, refresh) {
  const node = h("div", "steady");
  /** @type {Map<number, Shown>} */
  const rows = new Map();
  let startsOver = true;
  const renew = action(t("Refresh list"), "plain small renew", () => {
    startsOver = true;
    return refresh();
  });
  const toolbar = h("div", { class: "toolbar bulk", hidden: true }, tools, renew);

  /** @param {Item} item */
  function add(item) {
    if (!rows.size) fill(node);
    const shown = row(item);
    rows.set(item.id, shown);
    node.append(shown.node);
  }

  async function read() {
    const isNew = startsOver;
    const items = await page();
    const latest = new Map(items.map((item) => [item.id, item]));
    const gone = isNew ? [] : [...rows.keys()].filter((id) => !latest.has(id));
    for (const item of gone.length ? await find(gone) : []) latest.set(item.id, item);
    return { isNew, items, latest, gone };
  }

  async function update() {
    const { isNew, items, latest, gone } = await freshly(read);
    if (isNew) {
      startsOver = false;
      rows.clear();
      if (!items.length) fill(node, empty());
    }
    const heights = [...rows.values()].map((shown) => shown.node.getBoundingClientRect().height);
    [...rows].forEach(([id, shown], index) => {
      shown.update(latest.get(id));
      if (shown.isOutdated()) shown.node.style.minHeight = `${heights[index]}px`;
    });
    const lowest = Math.min(...rows.keys());
    const fresh = items.filter(({ id }) => !rows.has(id));
    const last = fresh.filter(({ id }) => growsDown || id < lowest);
    const held = fresh.length - last.length;
    last.forEach(add);
    toolbar.hidden = !rows.size;
    renew.textContent = held ? t("Show {} new", count(held)) : t("Refresh list");
    renew.disabled = !held && !gone.length && ![...rows.values()].some((each) => each.isOutdated());
  }

  return { node: h("div", "card flush", toolbar, node), update, rows: () => [...rows.values()] };
}

/** A row's buttons, and the line that takes their place without changing its height.
 * @param {...HTMLElement} buttons */
export function decisionBar(...buttons) {
  const tools = h("div", "tools", buttons);
  const line = h("div", { class: "outcome", role: "status", tabindex: -1 });
  let said = "";
  /** With no text, the buttons return. @param {string} text @param {HTMLElement} [button] */
  function say(text, button) {
    if (text === said) return;
    said = text;
    const hadFocus = tools.contains(document.activeElement);
    fill(line, text && h("span", { class: "says", title: text }, text), text && button);
    tools.classList.toggle("spent", !!text);
    if (hadFocus && text) line.focus({ preventScroll: true });
  }
  return { node: h("div", "decision", tools, line), say };
}
