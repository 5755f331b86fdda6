// A list that is searched and paged. What is looked for lives in the address, so Back returns to it.
import { h } from "../../public/dom.js";
import { liveList } from "../live.js";
import { offsetPager, PAGE_SIZE } from "../paging.js";
import { address, searchBox } from "../widgets.js";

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
  const showPager = liveList(pages, (/** @type {import("../paging.js").PagePlace} */ where) =>
    offsetPager(where, (offset) => address(page, { ...place, offset })),
  );

  /** @param {number} total */
  function showPages(total, size = PAGE_SIZE, mayHaveMore = false) {
    // Its links hold the whole address, so it is made anew when any of that changes.
    const where = { ...place, offset: offset(), total, size, mayHaveMore };
    showPager(where.offset || total > size ? [where] : []);
  }

  const params = (limit = PAGE_SIZE) => ({ find: words(), offset: offset(), limit });
  return { box, words, offset, params, pages, showPages, remember };
}
