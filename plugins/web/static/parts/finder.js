// A list that is searched and paged. What is looked for lives in the address, so Back returns to it.
import { h } from "../public/dom.js";
import { liveList } from "./live.js";
import { PAGE_SIZE, pager } from "./paging.js";
import { address, searchBox } from "./widgets.js";
import { count, t } from "./words.js";

const TYPING_PAUSE_MS = 250;

/** @param {string} page @param {URLSearchParams} query @param {() => Promise<void>} refresh */
export function finder(page, query, refresh) {
  const place = Object.fromEntries(query);
  const offset = () => Math.max(Math.floor(Number(place.offset)) || 0, 0);
  const words = () => (place.find ?? "").trim();

  /** Changes the address without leaving the page. @param {Record<string, string>} changes */
  function remember(changes) {
    history.replaceState(history.state, "", address(page, Object.assign(place, changes)));
  }

  /** @param {string} label */
  function box(label) {
    let timer = 0;
    const field = searchBox(label, place.find, () => {
      remember({ find: field.value, offset: "", shown: "" });
      clearTimeout(timer);
      timer = setTimeout(refresh, TYPING_PAUSE_MS);
    });
    field.classList.add("finder");
    field.maxLength = 500;
    return field;
  }

  const pages = h("div");
  const showPager = liveList(pages, (/** @type {Parameters<typeof pager>} */ parts) =>
    pager(...parts),
  );

  /**
   * Shows where the page stands in the list.
   * @param {number} total @param {number} size @param {boolean} isCounted If not, there may be more.
   */
  function showPages(total, size = PAGE_SIZE, isCounted = true) {
    const [start, end] = [offset(), Math.min(offset() + size, total)];
    /** @param {number} offset */
    const from = (offset) => address(page, { ...place, offset });
    const summary = t("{}–{} of {}", count(start + 1), count(end), count(total));
    /** @type {Parameters<typeof pager>[0]} */
    const links = [
      [t("Previous page"), start > 0 && from(Math.max(Math.min(start, total) - size, 0))],
      [t("Next page"), end < total && from(end)],
    ];
    showPager(start || end < total ? [[links, isCounted && start < end ? summary : ""]] : []);
  }

  const params = (limit = PAGE_SIZE) => ({ find: words(), offset: offset(), limit });
  return { box, words, offset, params, pages, showPages, remember };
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
