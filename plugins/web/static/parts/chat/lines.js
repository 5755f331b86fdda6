// The lines of a thread: messages, turns and notices.
import { h } from "../../public/dom.js";
import { isDecided, outcomeOf } from "../outbox/fate.js";
import { filesOf, mentionsOf, quotation } from "./content.js";
import { address } from "../widgets.js";
import { ago, badge, count, duration, outcomes, reasonOf, said, senderOf, t } from "../words.js";

/** @type {Record<string, string>} */
const marks = {
  recalled: t("Recalled"),
  withheld: t("Refused by the model's provider"),
  unread: t("Unread"),
  new: t("Unread"),
};

/** @type {import("../words.js").Terms} */
const roles = { owner: [t("Owner"), "accent"], admin: [t("Admin"), "accent"] };

/** @param {string} was */
function firstText(was) {
  return h("details", "edited small", h("summary", "", t("Edited")), h("div", "text faint", was));
}

/**
 * @param {StoredMessage} row
 * @param {Quote | undefined} answered What `reply_to` names, if that is at hand.
 * @param {Child} tools
 */
export function messageLine({ seq, state, message, was }, answered, tools) {
  const { reply_to, quoted = answered, sender_role: role = "" } = message;
  return h(
    "div",
    { class: `message ${state}${message.from_bot ? " own" : ""}`, "data-seq": seq },
    h(
      "div",
      "byline",
      h("b", { class: "clip", title: message.sender_id }, senderOf(message)),
      role in roles && badge(roles, role),
      ago(message.time ?? 0),
      !!message.mentions_bot && h("span", "", t("Mentions the bot")),
      state in marks && h("span", "", marks[state]),
      tools,
    ),
    h(
      "div",
      "bubble",
      quoted ? quotation(quoted) : !!reply_to && h("blockquote", "", t("Replies to {}", reply_to)),
      !!message.text && h("div", "text", message.text),
      filesOf(message),
      mentionsOf(message),
      was != null && firstText(was),
    ),
  );
}

/** What happened, in a sentence. @param {Notice} notice @param {Message} [target] */
export function noticeWords(notice, target) {
  const { to_bot, target_id, emoji, seconds, text } = notice.data;
  const who = senderOf(notice) || t("Somebody");
  const length = Number(seconds) > 0 && duration(Number(seconds) * 1000);
  /** @type {Record<string, string>} */
  const sentences = {
    joined: t("{} joined", who),
    left: t("{} left", who),
    poke: to_bot ? t("{} poked the bot", who) : t("{} poked {}", who, target_id ?? t("somebody")),
    reaction: emoji ? t("{} reacted with {}", who, emoji) : t("{} reacted", who),
    muted: length ? t("{} muted the bot for {}", who, length) : t("{} muted the bot", who),
    unmuted: t("{} unmuted the bot", who),
    request: t("{} asks to join", who),
  };
  const words = target?.text || text;
  return `${sentences[notice.kind] ?? notice.kind}${words ? ` · “${words}”` : ""}`;
}

/** @param {TurnInBrief} turn @param {Notice} notice @param {Message} [target] */
export function noticeLine(turn, notice, target) {
  const words = noticeWords(notice, target);
  return h(
    "a",
    { class: "notice-line", href: address("turn", { id: turn.id }), title: words },
    h("span", "clip", words),
    turn.outcome !== "ignored" && badge(outcomes, turn.outcome),
    ago(turn.time),
  );
}

/** @param {TurnInBrief} turn */
export function turnLine(turn) {
  const [label, tone, sentence] = outcomeOf(turn);
  const words = isDecided(turn) ? sentence : said(reasonOf(/** @type {Trace} */ (turn)));
  const cost = `${duration(turn.ms)} · ${t("{} tokens", count(turn.tokens))}`;
  return h(
    "a",
    { class: "turn-line", href: address("turn", { id: turn.id }), title: words },
    h("span", `badge ${tone}`, label),
    h("span", "clip", words),
    turn.tokens > 0 && h("span", "cost", cost),
    h("span", "open", t("Trace")),
  );
}

/** @param {number} number */
export function leftOutLine(number) {
  return h("p", "notice-line", t("{} more turns and notices are not shown", count(number)));
}
