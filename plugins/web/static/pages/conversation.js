import { fill, h } from "../public/dom.js";
import { chatSettings } from "../parts/settings/chat-settings.js";
import { controls } from "../parts/chat/controls.js";
import { chatCosts } from "../parts/overview/costs.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { members } from "../parts/chat/members.js";
import { notes } from "../parts/directory/notes.js";
import { playgroundAddress } from "../parts/chat/old-chats.js";
import { stateCard } from "../parts/directory/person.js";
import { activityBadge, thread } from "../parts/chat/thread.js";
import { chatName, platformName, platformOf } from "../parts/who.js";
import { address, card, empty, heading } from "../parts/widgets.js";
import { badge, chatTypes, t } from "../parts/words.js";

/** @param {string} label @param {string} href */
const linkButton = (label, href) => h("a", { class: "button", href }, label);

/** Everything about a conversation but its messages and notes.
 * @param {string} stream_id @param {() => Promise<void>} refresh */
function details(stream_id, refresh) {
  const [bot, people] = [controls(stream_id, refresh), members(stream_id)];
  const [costs, settings] = [chatCosts(stream_id), chatSettings(stream_id)];
  const summary = h("summary", "", t("This conversation's own settings"));
  const own = h("details", { class: "folded", toggle: refresh }, summary, settings.node);
  const mood = h("div");
  const showMood = liveList(mood, stateCard);
  const playground = h("a", { class: "button", hidden: true }, t("Continue in the playground"));
  const node = h(
    "div",
    { class: "particulars", hidden: true },
    h(
      "div",
      "tools",
      linkButton(t("Jobs"), address("jobs", { stream: stream_id })),
      linkButton(t("Outbox"), address("outbox", { stream: stream_id, state: "all" })),
      linkButton(t("Records"), address("records", { stream: stream_id })),
      playground,
      h("code", "text faint", stream_id),
    ),
    h("div", "halves", bot.node, h("div", "stack", people.node, mood, card(t("Costs"), costs.node))),
    own,
  );

  async function update() {
    const now = await ask("controls", { stream_id });
    const href = playgroundAddress(stream_id, now.chat_type);
    playground.hidden = !href;
    if (href) playground.href = href;
    const [states] = await Promise.all([
      ask("state", { plugin: "alive", stream_id }),
      bot.show(now),
      people.refresh(),
      costs.refresh(),
      own.open && settings.refresh(),
    ]);
    showMood(states.filter((row) => !row.sender_id));
  }
  return { node, update, hasUnsavedEdits: settings.hasUnsavedEdits };
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function conversation(query, refresh) {
  const stream_id = query.get("id") ?? "";
  const seq = Number(query.get("seq"));
  const lines = thread(stream_id, refresh, {
    renderEmpty: () => empty("conversations", t("No messages")),
    marked: Number.isSafeInteger(seq) && seq > 0 ? seq : undefined,
  });
  const chat = h("section", "card chat", lines.node);
  const missing = h(
    "div",
    { class: "card", hidden: true },
    empty("conversations", t("There is no such conversation")),
  );
  const [notebook, more] = [notes(stream_id), details(stream_id, refresh)];
  const opener = h("button", { click: toggleDetails }, t("Details"));
  const search = linkButton(t("Search"), address("conversations", { stream: stream_id }));
  const about = h("span", "tools");
  const platform = h("span", "small", platformName(platformOf(stream_id)));
  let exists = true;

  const isOpen = () => opener.ariaExpanded === "true";
  opener.ariaExpanded = String(!!history.state?.details);

  /** The details take the place of the messages, and are still open after Back. */
  function toggleDetails() {
    opener.ariaExpanded = String(!isOpen());
    history.replaceState({ ...history.state, details: isOpen() }, "");
    arrange();
    refresh();
  }

  function arrange() {
    missing.hidden = exists;
    chat.hidden = !exists || isOpen();
    more.node.hidden = !exists || !isOpen();
    node.classList.toggle("tall", !chat.hidden);
    for (const tool of [search, notebook.button, opener]) tool.hidden = !exists;
  }

  const title = h("bdi", { title: stream_id }, stream_id);
  const top = heading(title, about, search, notebook.button, opener);
  const node = h("div", "page talk", top, notebook.node, chat, more.node, missing);
  arrange();
  return {
    title: stream_id,
    node,
    hasUnsavedEdits: more.hasUnsavedEdits,
    async refresh() {
      const { items } = await ask("conversations", { stream_id });
      const now = items.find((each) => each.stream_id === stream_id);
      exists = !!now;
      arrange();
      if (!now) return;
      title.textContent = this.title = chatName(now);
      const off = !now.enabled && h("span", "badge warning", t("Disabled"));
      fill(about, platform, badge(chatTypes, now.chat_type), off, activityBadge(now));
      await Promise.all([isOpen() ? more.update() : lines.update(), notebook.update()]);
    },
  };
}
