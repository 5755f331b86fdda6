import { h } from "../../public/dom.js";
import { liveList } from "../live.js";
import { count, t } from "../words.js";

/**
 * A list of which only the first few are in view until it is opened.
 * @template T @param {(item: T) => HTMLElement} render @param {number} unfolded
 */
export function foldedList(render, unfolded) {
  const [first, rest, more] = [h("div"), h("div"), h("summary")];
  const fold = h("details", { class: "folded", hidden: true }, more, rest);
  const [showFirst, showRest] = [liveList(first, render), liveList(rest, render)];
  /** @param {T[]} items */
  function show(items) {
    showFirst(items.slice(0, unfolded));
    showRest(items.slice(unfolded));
    more.textContent = t("And {} more", count(items.length - unfolded));
    fold.hidden = items.length <= unfolded;
  }
  return { node: h("div", "folded-list", first, fold), show };
}
