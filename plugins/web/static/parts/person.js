// What the alive plugin has stored, with a way to forget it.
import { h } from "../public/dom.js";
import { action, confirmed, toast } from "./actions.js";
import { ask } from "./host.js";
import { bar, streamLink } from "./widgets.js";
import { ago, t } from "./words.js";

/** @type {Record<string, string>} */
const kinds = {
  name: t("is called"),
  likes: t("likes"),
  dislikes: t("dislikes"),
  works: t("works at"),
  studies: t("studies at"),
};

/** @param {string} label @param {number | undefined} level */
function gauge(label, level) {
  if (level === undefined) return null;
  return h("div", "gauge", h("span", "faint", label), bar(level), level.toFixed(2));
}

/** @param {PluginState} row */
async function forget({ plugin, stream_id, sender_id }) {
  const question = t(
    "Forget what the bot knows of {} in {}? The messages stay.",
    sender_id,
    stream_id,
  );
  if (!(await confirmed(question, t("Forget")))) return;
  await ask("forget", { plugin, stream_id, sender_id });
  toast(t("Forgotten."));
}

/**
 * With no sender, it is the bot's own state in a conversation.
 * @param {PluginState} row
 * @param {boolean} namesStream
 */
export function person(row, namesStream) {
  const { mood, energy, intimacy, impressions = [] } = row.state ?? {};
  const forgetter = action(t("Forget"), "plain small", () => forget(row));
  forgetter.ariaLabel = `${t("Forget")} ${row.sender_id}`;
  const chips = impressions.map(({ kind, text }) =>
    h("span", "chip", h("span", "faint", `${kinds[kind] ?? kind} `), text),
  );
  return h(
    "article",
    "card person",
    h("header", "", h("h2", "clip", row.sender_id || t("The bot")), !!row.sender_id && forgetter),
    h("p", "byline", namesStream && streamLink(row.stream_id), ago(row.time)),
    gauge(t("Mood"), mood),
    gauge(t("Energy"), energy),
    gauge(t("Intimacy"), intimacy),
    chips.length > 0 && h("div", "chips", chips),
  );
}
