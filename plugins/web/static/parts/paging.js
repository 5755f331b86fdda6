// Long lists, a page at a time.
import { h } from "../public/dom.js";
import { liveList } from "./live.js";
import { address } from "./widgets.js";
import { t } from "./words.js";

/** @param {[label: string, href: string | false][]} links @param {string} [summary] */
export function pager(links, summary) {
  const buttons = links.map(([label, href]) =>
    h("a", { class: "button", href, "aria-label": label, "aria-disabled": !href && "true" }, label),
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
