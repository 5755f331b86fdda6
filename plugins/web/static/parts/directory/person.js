// A person in a list, and what plugins have stored about one, with a way to forget that.
import { h } from "../../public/dom.js";
import { action, confirmed, toast } from "../actions.js";
import { ask } from "../host.js";
import { marked } from "./marks.js";
import { chatLabel, chatLink, personName, platformName } from "../who.js";
import { address, bar } from "../widgets.js";
import { ago, t } from "../words.js";

/** @param {Person & {find: string}} person */
export function personRow({ platform, sender_id, sender_name, stream_id, time, find }) {
  return h(
    "a",
    { class: "row listed", href: address("person", { platform, id: sender_id }) },
    h(
      "span",
      "who",
      h("bdi", "clip", marked(sender_name || sender_id, find)),
      h("small", "faint clip", marked(sender_id, find)),
    ),
    h("span", "what", chatLabel(stream_id)),
    h("span", "tools", h("span", "badge quiet", platformName(platform))),
    ago(time),
  );
}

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

/** Only the state of `alive` has a known shape. @param {PluginState} row */
function contents({ plugin, state }) {
  if (plugin !== "alive") return h("pre", "text", JSON.stringify(state, null, 1));
  const { mood, energy, intimacy, impressions = [] } = state ?? {};
  const chips = impressions.map(({ kind, text }) =>
    h("span", "chip", h("span", "faint", `${kinds[kind] ?? kind} `), text),
  );
  return [
    gauge(t("Mood"), mood),
    gauge(t("Energy"), energy),
    gauge(t("Intimacy"), intimacy),
    chips.length > 0 && h("div", "chips", chips),
  ];
}

/** Forgetting is easily taken for erasing, so this says what stays. @param {string} question */
export function confirmedToForget(question) {
  const limit = t(
    "Their messages and notes stay, and the model can still read those. To remove them too, choose Erase on the person's page.",
  );
  return confirmed(question, t("Forget"), h("p", "faint", limit));
}

/** @param {PluginState} row */
async function forget({ plugin, stream_id, sender_id }) {
  const name = await personName(stream_id, sender_id);
  const question = t("Forget what {} has stored about {} in this conversation?", plugin, name);
  if (!(await confirmedToForget(question))) return;
  await ask("forget", { plugin, stream_id, sender_id });
  toast(t("Forgotten."));
}

/**
 * What a plugin has stored about a person in one conversation. A row with no sender is the bot's
 * own state there.
 * @param {PluginState} row
 */
export function stateCard(row) {
  const { plugin, stream_id, sender_id } = row;
  const forgetter = action(t("Forget"), "plain small", () => forget(row));
  forgetter.ariaLabel = `${t("Forget")} ${plugin} ${stream_id}`;
  const title = h("h2", "clip", sender_id ? chatLink(stream_id) : t("The bot"));
  return h(
    "article",
    "card person",
    h("header", "", title, !!sender_id && forgetter),
    h("p", "byline", !!sender_id && plugin, ago(row.time)),
    contents(row),
  );
}
