// Lists that change while they are being read.
import { fill } from "../public/dom.js";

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
