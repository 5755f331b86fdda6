// A conversation's messages and turns, as the playground and a conversation's page show them.
//
// Only the messages around the reader's place are held, and each update reads them all again. So a
// conversation of any length costs the same, and an edit or an erasure needs no special care.
import { h } from "../../public/dom.js";
import { toast } from "../actions.js";
import { ask, ifMissing } from "../host.js";
import { leftOutLine, messageLine, noticeLine, turnLine } from "./lines.js";
import { liveList } from "../live.js";
import { placeKeeper } from "./place.js";
import { duration, t } from "../words.js";

const ABOVE = 40;
const BELOW = 60;
const MARKED_OFFSET_PX = 72; // so that what came before a marked message shows too
const ENDLESS_MUTE_MS = 366 * 864e5; // a mute with no end has a time far away

/**
 * The messages around `seq`, or with none the latest, and the seq of the very last.
 * @param {string} stream_id @param {number} [seq]
 */
async function readAround(stream_id, seq) {
  /** @param {object} params */
  const read = async (params) =>
    (await ask("messages", { stream_id, turns: true, ...params }).catch(ifMissing)) ?? [];
  const [above, below] = await Promise.all([
    seq ? read({ before: seq, limit: ABOVE }) : [],
    read({ after: seq && seq - 1, limit: BELOW }),
  ]);
  const rows = [...above, ...below];
  const mayGoOn = seq && below.length === BELOW;
  const last = (mayGoOn ? await read({ limit: 1, turns: false }) : rows).at(-1);
  return { rows, lastSeq: last?.seq ?? 0 };
}

/** @param {StoredMessage} row @returns {ThreadItem[]} */
function itemsOf({ earlier_turns = [], turns = [], ...row }) {
  return [...earlier_turns, row, ...turns];
}

/**
 * @param {string} stream_id
 * @param {() => Promise<void>} refresh
 * @param {object} options
 * @param {() => Child} options.renderEmpty
 * @param {number} [options.marked] The seq of a message to open at.
 * @param {(message: Message) => Child} [options.tools] What stands beside a message's sender.
 */
export function thread(stream_id, refresh, { renderEmpty, marked, tools }) {
  /** @type {StoredMessage[]} */
  let rows = [];
  /** @type {number | undefined} The seq around which `rows` were read. */
  let middle;
  let lastSeq = 0;
  let seenSeq = 0;
  let hasAsked = false;

  const list = h("div", "lines");
  const scroller = h(
    "div",
    { class: "thread", role: "log", tabindex: 0, "aria-label": t("Messages") },
    list,
  );
  const jump = h("button", { class: "jump", hidden: true, click: toEnd });
  const show = liveList(list, render, renderEmpty);

  const hasEarlier = () => rows.length > 0 && !rows[0].earlier_turns;
  const hasLater = () => (rows.at(-1)?.seq ?? 0) < lastSeq;
  const first = marked ? { seq: marked, offset: MARKED_OFFSET_PX } : null;
  const keeper = placeKeeper(scroller, first, hasLater, followReader);
  const needsMore = () =>
    (hasEarlier() && keeper.isNearTop()) || (hasLater() && keeper.isNearBottom());

  /** @param {unknown} id */
  const messageWith = (id) => rows.findLast((row) => row.message.id === id)?.message;

  /** @param {ThreadItem} item */
  function render(item) {
    if ("left_out" in item) return leftOutLine(item.left_out);
    if ("message" in item) {
      const line = messageLine(item, messageWith(item.message.reply_to), tools?.(item.message));
      line.ariaCurrent = item.seq === marked ? "true" : null;
      return line;
    }
    const { notice } = item;
    return notice ? noticeLine(item, notice, messageWith(notice.data.message_id)) : turnLine(item);
  }

  function offerJump() {
    if (!keeper.place() || !seenSeq) seenSeq = lastSeq;
    jump.hidden = !keeper.place() || !rows.length;
    jump.classList.toggle("primary", lastSeq > seenSeq);
    jump.textContent = lastSeq > seenSeq ? t("New messages") : t("To the latest");
  }

  function followReader() {
    offerJump();
    if (hasAsked || !needsMore()) return;
    hasAsked = true;
    refresh();
  }

  function toEnd() {
    if (document.activeElement === jump) scroller.focus();
    keeper.toEnd();
    offerJump();
    refresh();
  }

  async function update() {
    hasAsked = false;
    keeper.note();
    const place = keeper.place();
    if (!place || !middle || needsMore()) middle = place?.seq;
    const read = await readAround(stream_id, middle);

    // The reader may have moved meanwhile, to where these messages do not reach.
    keeper.note();
    const seq = keeper.place()?.seq ?? read.lastSeq;
    if (seq !== place?.seq && read.rows.length && !read.rows.some((row) => row.seq === seq)) {
      middle = undefined;
      return update();
    }
    const isMarkedGone = place && place === first && !read.rows.some((row) => row.seq === marked);
    if (isMarkedGone && !rows.length && read.rows.length) {
      toast(t("That message is no longer stored."), "warning");
    }
    const items = read.rows.length ? read.rows.flatMap(itemsOf) : await turnsAlone();
    ({ rows, lastSeq } = read);
    show(items);
    keeper.restore();
    offerJump();
  }

  /** Notices may come before anybody has written. */
  async function turnsAlone() {
    return (await ask("traces", { stream_id, notices: true })).toReversed();
  }

  const messages = () => rows.map((row) => row.message);
  return { node: h("div", "reader", scroller, jump), update, toEnd, messages };
}

/** What the conversation is doing, if it is not just waiting. @param {Doing} conversation */
export function activityBadge({ phase, answering, cooldown_until, muted_until, mute }) {
  const cooldownMs = (cooldown_until ?? 0) * 1000 - Date.now();
  const ownUntil = mute ? (mute.until ?? Infinity) : 0;
  const mutedMs = Math.max(muted_until ?? 0, ownUntil) * 1000 - Date.now();
  const muteLeft = mutedMs < ENDLESS_MUTE_MS && ` ${duration(mutedMs)}`;
  if (mutedMs > 0) return h("span", "badge warning", t("Muted"), muteLeft);
  if (answering ?? phase !== "WAIT_USER") return h("span", "badge good", t("Thinking"));
  return cooldownMs > 0 && h("span", "badge warning", t("Cooldown"), ` ${duration(cooldownMs)}`);
}
