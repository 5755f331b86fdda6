// The last step of the set-up: the first message, its reply, and making its sender an owner.
import { h } from "../../public/dom.js";
import { action, confirmed } from "../../parts/actions.js";
import { ask, withRetries } from "../../parts/host.js";
import { pluginTitle } from "../../parts/settings/labels.js";
import { liveList } from "../../parts/live.js";
import { address, empty } from "../../parts/widgets.js";
import { badge, outcomes, preview, reasonOf, said, senderOf, t } from "../../parts/words.js";
import { optionOf, readSettings, saver, stepCard } from "./form.js";
import { guideFor } from "./guides.js";
import { link } from "./link.js";
import { adaptersOf } from "./platform.js";

const LINES = 6;

/** @param {Answers["settings"]} settings */
const ownersOf = (settings) => /** @type {string[]} */ (optionOf(settings, "bot", "owners").value ?? []);

/** The platform's latest conversation. A private one is the likeliest to be the operator's own.
 * @param {string} platform */
async function latestTalk(platform) {
  const { items } = await ask("conversations", { search: `${platform}:` });
  const own = items.filter(({ stream_id }) => stream_id.startsWith(`${platform}:`));
  const latest = own.find(({ chat_type }) => chat_type === "private") ?? own[0];
  if (!latest) return null;
  const { stream_id, phase } = latest;
  const [rows, [turn]] = await Promise.all([
    ask("messages", { stream_id, limit: LINES }),
    ask("traces", { stream_id, limit: 1 }),
  ]);
  return { stream_id, isThinking: phase !== "WAIT_USER", messages: rows.map((row) => row.message), turn };
}

/** @typedef {NonNullable<Awaited<ReturnType<typeof latestTalk>>>} Talk */

/** What became of the last message, which explains a silence too. @param {Talk} talk */
function outcomeLine({ isThinking, turn }) {
  if (isThinking || !turn) return h("span", "badge quiet", t("Thinking"));
  const reason = turn.outcome !== "replied" && h("span", "text", said(reasonOf(turn) ?? ""));
  return [badge(outcomes, turn.outcome), reason, h("a", { href: address("turn", { id: turn.id }) }, t("Trace"))];
}

/** @param {Talk} talk */
function exchange(talk) {
  const lines = talk.messages.map((message) => h("p", message.from_bot ? "line text own" : "line text", preview(message)));
  const whole = h("a", { href: address("conversation", { id: talk.stream_id }) }, t("Open the conversation"));
  return h("div", "exchange", lines, h("div", "inline small", outcomeLine(talk), whole));
}

/** @type {StepMaker} */
export function messageStep({ settings }, { refresh }) {
  let owners = ownersOf(settings);
  const refusal = saver();

  /** @param {string} id @param {string} name */
  async function addOwner(id, name) {
    if (!(await confirmed(t("Make {} ({}) an owner of the bot?", name, id), t("Make an owner")))) return;
    const now = await readSettings();
    const value = [...new Set([...ownersOf(now), id])];
    const change = { section: "bot", key: "owners", value, if_stamp: optionOf(now, "bot", "owners").stamp };
    if (await refusal.save({ changes: [change] }, [])) owners = value;
    await refresh();
  }

  /** @param {{id: string, name: string, isOwner: boolean, caution?: string}} sender */
  function ownerOffer({ id, name, isOwner, caution }) {
    if (isOwner) return h("p", "notice good", t("{} is an owner.", name));
    return h(
      "div",
      "item",
      h("b", "text", t("Is {} you?", name)),
      h("p", "faint", t("An owner is told when something goes wrong, and may use every command in any chat."), " ", caution),
      h("div", "tools", action(t("Make an owner"), "", () => addOwner(id, name))),
    );
  }

  /** @param {BundledPlugin} adapter */
  function watcher(adapter) {
    const { tryIt, ownerCaution: caution } = guideFor(adapter);
    const state = link(adapter.name, refresh);
    const [lines, offer] = [h("div", { class: "row", role: "log" }), h("div", "row")];
    const showTalk = liveList(lines, exchange, () => empty("conversations", t("Waiting for a message")));
    const showOffer = liveList(offer, ownerOffer);
    const node = stepCard(pluginTitle(adapter.name), tryIt, h("div", "row", state.node), lines, offer);

    /** @param {Status} status */
    async function update(status) {
      state.update(status);
      const talk = await withRetries(() => latestTalk(adapter.platform));
      const last = talk?.messages.findLast(({ from_bot }) => !from_bot);
      const id = `${adapter.platform}:${last?.sender_id}`;
      showTalk(talk ? [talk] : []);
      showOffer(last ? [{ id, name: senderOf(last) ?? id, isOwner: owners.includes(id), caution }] : []);
      offer.hidden = !last;
    }

    return { node, update };
  }

  const watchers = adaptersOf(settings).filter(({ on }) => on).map(watcher);
  const none = empty("plugins", t("No platform is on"), t("Go back to turn one on, or try the bot in the playground."));
  return {
    node: [watchers.length ? watchers.map(({ node }) => node) : h("div", "card", none), refusal.node],
    async refresh(status) {
      for (const { update } of watchers) await update(status);
    },
  };
}
