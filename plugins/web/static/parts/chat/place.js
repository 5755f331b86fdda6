// The reader's place in a list of messages that changes around it.

/** @typedef {{seq: number, offset: number}} Place A message, and how far it is below the top. */

const AT_END_PX = 24;
const SAVE_AFTER_MS = 200; // Safari limits how often the history may be written

/**
 * With no place, the reader is at the latest message and stays there.
 * @param {HTMLElement} scroller Its messages have `data-seq`.
 * @param {Place | null} first Where to begin, unless Back or a reload has led here.
 * @param {() => boolean} hasLater Whether there are messages after those in the list.
 * @param {() => void} moved
 */
export function placeKeeper(scroller, first, hasLater, moved) {
  /** @type {Place | null} */
  let place = history.state?.place === undefined ? first : history.state.place;
  let knownTop = 0;
  let saving = 0;

  const messages = () => [...scroller.querySelectorAll("[data-seq]")];
  const seqOf = (/** @type {Element} */ line) => Number(line.getAttribute("data-seq"));
  const top = () => scroller.getBoundingClientRect().top;
  const below = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  const isAtEnd = () => below() < AT_END_PX && !hasLater();
  const isInView = () => scroller.clientHeight > 0;

  function save() {
    clearTimeout(saving);
    if (scroller.isConnected) history.replaceState({ ...history.state, place }, "");
  }

  /** Takes note of where the reader has scrolled to. Only the reader changes the place. */
  function note() {
    if (!isInView() || scroller.scrollTop === knownTop) return;
    knownTop = scroller.scrollTop;
    const lines = isAtEnd() ? [] : messages();
    const line = lines.find((each) => each.getBoundingClientRect().bottom > top()) ?? lines.at(-1);
    place = line ? { seq: seqOf(line), offset: line.getBoundingClientRect().top - top() } : null;
    clearTimeout(saving);
    saving = setTimeout(save, SAVE_AFTER_MS);
    moved();
  }

  /** Scrolls back to the place, after the list or its size has changed. */
  function restore() {
    if (!isInView()) return;
    const { seq = Infinity, offset = 0 } = place ?? {};
    const line = messages().find((each) => seqOf(each) >= seq);
    const distance = line ? line.getBoundingClientRect().top - top() - offset : below();
    if (Math.abs(distance) >= 1) scroller.scrollTop += distance;
    knownTop = scroller.scrollTop;
    if (messages().length && isAtEnd()) place = null;
  }

  function toEnd() {
    place = null;
    restore();
    save();
  }

  scroller.addEventListener("scroll", note);
  scroller.addEventListener("click", () => [note(), save()], { capture: true });
  const sizes = new ResizeObserver(restore);
  for (const each of [scroller, ...scroller.children]) sizes.observe(each);

  return {
    note,
    restore,
    toEnd,
    place: () => place,
    isNearTop: () => isInView() && scroller.scrollTop < scroller.clientHeight,
    isNearBottom: () => isInView() && below() < scroller.clientHeight,
  };
}
