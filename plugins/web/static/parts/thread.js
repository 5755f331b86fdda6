// A conversation's messages and turns, as the playground and a conversation's page show them.
import { h } from "../public/dom.js";
import { action } from "./actions.js";
import { filesOf, mentionsOf, quotation } from "./content.js";
import { ask, ifMissing } from "./host.js";
import { liveList } from "./live.js";
import { address } from "./widgets.js";
import { ago, badge, count, duration, outcomes, reasonOf, senderOf, t } from "./words.js";

const PAGE = 50;
const ENDLESS_MUTE_MS = 366 * 864e5; // a mute with no end has a time far away

/** @type {Record<string, string>} */
const marks = { recalled: t("Recalled"), withheld: t("Refused by the model's provider"), unread: t("Unread"), new: t("Unread") };

/** @type {import("./words.js").Terms} */
const roles = { owner: [t("Owner"), "accent"], admin: [t("Admin"), "accent"] };

/** @param {StoredMessage} row @param {StoredMessage[]} rows */
function bubble({ state, message }, rows) {
  const { reply_to, sender_role: role = "" } = message;
  const quoted = message.quoted ?? rows.find((row) => row.message.id === reply_to)?.message;
  return h(
    "div",
    message.from_bot ? "message own" : "message",
    h(
      "div",
      "byline",
      h("b", { title: message.sender_id }, senderOf(message)),
      role in roles && badge(roles, role),
      ago(message.time ?? 0),
      marks[state],
    ),
    h(
      "div",
      "bubble",
      quoted ? quotation(quoted) : !!reply_to && h("blockquote", "", t("Replies to {}", reply_to)),
      !!message.text && h("div", "text", message.text),
      filesOf(message),
      mentionsOf(message),
    ),
  );
}

/** @param {Trace} trace */
function turnLine(trace) {
  const words = reasonOf(trace);
  return h(
    "a",
    { class: "turn-line", href: address("turn", { id: trace.id }), title: words },
    badge(outcomes, trace.outcome),
    h("span", "clip", words),
    h("span", "cost", `${duration(trace.ms)} · ${t("{} tokens", count(trace.tokens))}`),
    h("span", "open", t("Trace")),
  );
}

/**
 * Puts each turn after the last message that it read, or else by its time.
 * @param {StoredMessage[]} rows @param {Trace[]} traces Newest first. @param {boolean} isWhole
 */
function interleave(rows, traces, isWhole) {
  /** @type {(StoredMessage | Trace)[][]} */
  const groups = [[], ...rows.map((row) => [row])];
  for (const trace of traces.toReversed()) {
    const last = ["message", "command"].includes(trace.cause) ? trace.messages.at(-1) : undefined;
    const read = rows.findIndex((row) => row.message.id === last?.id);
    const place =
      read >= 0 ? read : rows.findLastIndex((row) => (row.message.time ?? 0) <= trace.time);
    if (place >= 0 || isWhole) groups[place + 1].push(trace);
  }
  return groups.flat();
}

/**
 * @param {string} stream_id
 * @param {() => Promise<void>} refresh
 * @param {() => Child} renderEmpty
 */
export function thread(stream_id, refresh, renderEmpty) {
  /** @type {StoredMessage[]} */
  let rows = [];
  /** @type {Trace[]} */
  let traces = [];
  let wantsEarlier = false;
  let isWhole = true;

  const earlier = action(t("Earlier messages"), "plain", () => {
    wantsEarlier = true;
    return refresh();
  });
  earlier.hidden = true;
  const list = h("div", "lines");
  const node = h(
    "div",
    { class: "thread", role: "log", tabindex: 0, "aria-label": t("Messages") },
    earlier,
    list,
  );
  const show = liveList(
    list,
    (/** @type {StoredMessage | Trace} */ item) => ("seq" in item ? bubble(item, rows) : turnLine(item)),
    renderEmpty,
  );

  /** A picture that loads may wrap into a row of its own. One who was at the end stays there.
   * @param {Event} event */
  function stayAtEnd({ target }) {
    const below = node.scrollHeight - node.scrollTop - node.clientHeight;
    const added = /** @type {HTMLElement} */ (target).offsetHeight;
    if (below - added < 60) node.scrollTop = node.scrollHeight;
  }
  list.addEventListener("load", stayAtEnd, { capture: true });

  /** @param {{row?: number, trace?: number}} before */
  const read = (before) =>
    Promise.all([
      ask("messages", { stream_id, limit: PAGE, before: before.row }),
      ask("traces", { stream_id, limit: PAGE, before: before.trace }),
    ]);

  /** Fetches the latest page. Earlier items are kept, unless there is a gap or an erasure. */
  async function readLatest() {
    const [latest, latestTraces] = await read({});
    const lastSeen = traces[0]?.id ?? 0;
    if (latestTraces.some(({ id, outcome }) => outcome === "erased" && id > lastSeen)) {
      rows = [];
      traces = [];
    }
    const joint = rows.findIndex((row) => row.seq === latest[0]?.seq);
    const traceJoint = traces.findIndex((trace) => trace.id === latestTraces.at(-1)?.id);
    if (joint < 0) isWhole = latest.length < PAGE;
    rows = [...rows.slice(0, Math.max(joint, 0)), ...latest];
    traces = [...latestTraces, ...(traceJoint < 0 ? [] : traces.slice(traceJoint + 1))];
  }

  async function readEarlier() {
    const [older, olderTraces] = await read({ row: rows[0]?.seq, trace: traces.at(-1)?.id });
    isWhole = older.length < PAGE;
    rows = [...older, ...rows];
    traces = [...traces, ...olderTraces];
  }

  /** Gives the conversation's entry in the list, if it has begun. */
  async function update() {
    const { items } = await ask("conversations", { search: stream_id, limit: 500 });
    const goesBack = wantsEarlier;
    wantsEarlier = false;
    await (goesBack ? readEarlier() : readLatest()).catch(ifMissing);
    const below = node.scrollHeight - node.scrollTop - node.clientHeight;
    earlier.hidden = isWhole;
    show(interleave(rows, traces, isWhole));
    if (goesBack) node.scrollTop = node.scrollHeight - node.clientHeight - below;
    else if (below < 60) node.scrollTop = node.scrollHeight;
    return items.find((item) => item.stream_id === stream_id);
  }

  return { node, update };
}

/** What the conversation is doing, if it is not just waiting. @param {Conversation} conversation */
export function activityBadge({ phase, cooldown_until, muted_until, mute }) {
  const cooldownMs = (cooldown_until ?? 0) * 1000 - Date.now();
  const ownUntil = mute ? (mute.until ?? Infinity) : 0;
  const mutedMs = Math.max(muted_until ?? 0, ownUntil) * 1000 - Date.now();
  const muteLeft = mutedMs < ENDLESS_MUTE_MS && ` ${duration(mutedMs)}`;
  if (mutedMs > 0) return h("span", "badge warning", t("Muted"), muteLeft);
  if (phase !== "WAIT_USER") return h("span", "badge good", t("Thinking"));
  return cooldownMs > 0 && h("span", "badge warning", t("Cooldown"), ` ${duration(cooldownMs)}`);
}
