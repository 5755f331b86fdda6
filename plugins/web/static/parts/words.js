// Wording: the translation of fixed texts, numbers and times, and the host's terms.
import { h } from "../public/dom.js";
import { language, locale } from "../public/preferences.js";

/** @type {Record<string, string>} */
const translations = language === "zh" ? (await import("../chinese/texts.js")).texts : {};

/**
 * The text in the chosen language, each {} filled in.
 * @param {string} english
 * @param {...unknown} values
 */
export function t(english, ...values) {
  return (translations[english] ?? english).replaceAll("{}", () => String(values.shift()));
}

/**
 * A sentence that the host or a plugin wrote, in the chosen language.
 * @type {(english: string) => string}
 */
export const said =
  language === "zh" ? (await import("../chinese/sentences.js")).translate : (english) => english;

const whole = new Intl.NumberFormat(locale);
const short = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat(locale, { style: "short" });

/** @param {number} number */
export const count = (number) => whole.format(number);

/** @param {number} number */
export const compact = (number) => short.format(number);

const cents = new Intl.NumberFormat(locale, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const small = new Intl.NumberFormat(locale, { maximumSignificantDigits: 3 });

/** A small amount keeps three digits, so that it never reads as nothing. @param {number} amount */
export const money = (amount) => (amount < 1 ? small : cents).format(amount);

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  if (ms < 1000) return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  if (ms < 120e3) return `${(ms / 1000).toFixed(ms < 10e3 ? 1 : 0)} s`;
  if (ms < 7200e3) return t("{} min", Math.round(ms / 60e3));
  return ms < 172800e3 ? t("{} h", Math.round(ms / 3600e3)) : t("{} days", Math.round(ms / 864e5));
}

/** @param {number} seconds */
export const fullTime = (seconds) => new Date(seconds * 1000).toLocaleString(locale);

/** @param {number} seconds */
function ageOf(seconds) {
  const minutes = Math.floor((Date.now() / 1000 - seconds) / 60);
  if (minutes < 1) return t("just now");
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 48 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return new Date(seconds * 1000).toLocaleDateString(locale, { dateStyle: "medium" });
}

/** @param {number} seconds */
export function ago(seconds) {
  return h("time", { title: fullTime(seconds), "data-seconds": seconds }, ageOf(seconds));
}

export function updateAges() {
  for (const time of document.querySelectorAll("time")) {
    const age = ageOf(Number(time.dataset.seconds));
    if (time.textContent !== age) time.textContent = age;
  }
}

/** @param {Quote} message */
export const senderOf = (message) => message.sender_name || message.sender_id;

/** @type {Record<string, string>} */
export const kinds = {
  image: t("Picture"),
  sticker: t("Sticker"),
  audio: t("Audio"),
  video: t("Video"),
  file: t("File"),
  card: t("Card"),
  forward: t("Forward"),
};

/** A message on one line, after its sender. @param {Message} message */
export function preview(message) {
  const { images, attachments, text } = message;
  const pictures = (images ?? []).map(() => kinds.image);
  const others = (attachments ?? []).map(({ kind, name }) => `${kinds[kind]} ${name ?? ""}`.trim());
  const files = [...pictures, ...others].map((name) => `[${name}] `);
  return [h("span", "faint", h("bdi", "sender clip", senderOf(message)), ": ", files), text];
}

/** Why a turn spoke, or why it did not. @param {Trace} trace */
export const reasonOf = (trace) => (trace.outcome === "replied" ? trace.gate_reason : trace.reason);

/** @typedef {Record<string, [string, Tone, string?]>} Terms A label, its tone and a sentence. */

/** @type {Terms} */
export const outcomes = {
  replied: [t("Replied"), "good", t("The bot replied")],
  drafted: [t("Drafted"), "warning", t("No reply yet: it is held as a draft")],
  dropped: [t("Dropped"), "warning", t("No reply: it was dropped in review")],
  passed: [t("Passed"), "quiet", t("No reply: the model chose to pass")],
  stopped: [t("Stopped"), "quiet", t("No reply: the conversation was stopped")],
  silent: [t("Silent"), "quiet", t("No reply: the model sent nothing")],
  refused: [t("Refused"), "quiet", t("No reply: refused at the gate")],
  ignored: [t("Ignored"), "quiet", t("No reply: the message was ignored")],
  history: [t("History"), "quiet", t("No reply: the message was kept as history")],
  disabled: [t("Disabled"), "warning", t("No reply: the bot is disabled")],
  cooldown: [t("Cooldown"), "quiet", t("No reply: the conversation is in a cooldown")],
  erased: [t("Erased"), "warning", t("A person was erased")],
  muted: [t("Muted"), "warning", t("No reply: the bot is muted there")],
  quiet: [t("Quiet hours"), "quiet", t("No reply: it is in its quiet hours")],
  command: [t("Command"), "accent", t("A command")],
  reset: [t("Afresh"), "accent", t("Reset: nothing earlier is remembered")],
  recalled: [t("Recalled"), "quiet", t("No reply: the message was recalled")],
  retry: [t("Retrying"), "warning", t("No reply yet: it will be tried again")],
  failed: [t("Failed"), "bad", t("No reply: the turn failed")],
  damaged: [t("Damaged"), "bad", t("Unknown: the trace is damaged")],
};

/** @type {Terms} */
export const chatTypes = {
  private: [t("Private"), "quiet"],
  group: [t("Group"), "quiet"],
  comment: [t("Comment"), "quiet"],
};

/** @param {Terms} terms @param {string} name */
export function badge(terms, name) {
  const [label, tone] = terms[name] ?? [name, "quiet"];
  return h("span", `badge ${tone}`, label);
}
