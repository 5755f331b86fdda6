// Lists that change while they are being read.
import { fill } from "../public/dom.js";

/** What tells a control from those of other items. @param {Element} control */
const identity = (control) => control.ariaLabel ?? control.getAttribute("href");

/**
 * Runs `change`, and restores the focus to the same control if its item was rendered again. The
 * focus never moves to another item, where the next key press would act on the wrong one.
 * @param {Element} region
 * @param {() => void} change
 */
function keepingFocus(region, change) {
  const held = region.contains(document.activeElement) ? document.activeElement : null;
  change();
  if (!held || held === document.activeElement) return;
  const twins = [...region.querySelectorAll(held.tagName)].filter(
    (control) => identity(control) === identity(held),
  );
  const heir = held.isConnected ? held : twins.length === 1 && twins[0];
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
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
