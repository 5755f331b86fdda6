// Long lists, a page at a time.
import { h } from "../public/dom.js";
import { liveList } from "./live.js";
import { address } from "./widgets.js";
import { count, t } from "./words.js";

export const PAGE_SIZE = 30;

/** @param {[label: string, href: string | false][]} links @param {string} [summary] */
function pager(links, summary) {
  const buttons = links.map(([label, href]) =>
    h("a", { class: "button", href, "aria-label": label, "aria-disabled": !href && "true" }, label),
  );
  return h("div", "pager", h("span", "faint", summary), h("div", "tools", buttons));
}

/**
 * @typedef {{offset: number, total: number, size?: number, mayHaveMore?: boolean}} PagePlace
 * With `mayHaveMore`, the total counts only as far as the list has been read.
 */

/** Where a page stands in its list. @param {PagePlace} place @param {(offset: number) => string} from */
export function offsetPager({ offset, total, size = PAGE_SIZE, mayHaveMore }, from) {
  const end = Math.min(offset + size, total);
  return pager(
    [
      [t("Previous page"), offset > 0 && from(Math.max(Math.min(offset, total) - size, 0))],
      [t("Next page"), end < total && from(end)],
    ],
    mayHaveMore || offset >= end ? "" : t("{}–{} of {}", count(offset + 1), count(end), count(total)),
  );
}

/**
 * Pages that begin at an id, and so stay as they are while items come and go. Ask with `params`;
 * `cut` gives the items to show.
 * @param {string} page @param {URLSearchParams} query
 */
export function idPages(page, query, isOldestFirst = false) {
  const [key, first, next] = isOldestFirst
    ? ["after", t("Oldest"), t("Newer")]
    : ["before", t("Newest"), t("Older")];
  const start = Number(query.get(key)) || 0;
  const node = h("div");
  /** @param {number} id */
  const from = (id) => address(page, { ...Object.fromEntries(query), [key]: id });
  const show = liveList(node, (/** @type {number} */ last) =>
    pager([
      [first, !!start && from(0)],
      [next, !!last && from(last)],
    ]),
  );
  /** @template {{id: number}} T @param {T[]} items */
  function cut(items) {
    const last = items.length > PAGE_SIZE ? items[PAGE_SIZE - 1].id : 0;
    show(start || last ? [last] : []);
    return items.slice(0, PAGE_SIZE);
  }
  // It is `after`, even at 0, that makes the host list the oldest first.
  const place = isOldestFirst || start ? { [key]: start } : {};
  return { node, cut, params: { ...place, limit: PAGE_SIZE + 1 } };
}

/**
 * For a list that is all at hand: `cut` gives its first items, and a button asks for more.
 * @param {number} step @param {(shown: number) => unknown} grown @param {number} shown
 */
export function growing(step, grown, shown = step) {
  const more = h("button", { hidden: true, click: () => grown((shown += step)) }, t("Show more"));
  more.classList.add("show-more");
  /** @template T @param {T[]} items */
  function cut(items) {
    more.hidden = items.length <= shown;
    return items.slice(0, shown);
  }
  return { more, cut };
}
