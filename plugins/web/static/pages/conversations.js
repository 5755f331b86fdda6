// The conversations, and one search over their names and what was said in them.
import { h } from "../public/dom.js";
import { finder } from "../parts/directory/finder.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { excerpt, marked } from "../parts/directory/marks.js";
import { asInId, chatLabel, chatName, chatPeople, scopeBar } from "../parts/who.js";
import { growing, PAGE_SIZE } from "../parts/paging.js";
import { personRow } from "../parts/directory/person.js";
import { resting } from "../parts/directory/rest.js";
import { activityBadge } from "../parts/chat/thread.js";
import { address, counter, empty, heading } from "../parts/widgets.js";
import { ago, badge, chatTypes, count, preview, senderOf, t } from "../parts/words.js";

const BESIDE_HITS = 5; // rows, so that the messages below them are in view
const MOST_HITS = 200;

/** @param {Conversation & {find: string}} chat */
function chatRow(chat) {
  const { stream_id, chat_type, time, unread, find, last_message: last } = chat;
  const name = chatName(chat);
  const details = [chatPeople(chat), stream_id].filter((text) => text && text !== name);
  // The id gives way to the people, unless it may be what a search has found.
  const second = find ? details.join(" · ") : (details[0] ?? "");
  return h(
    "a",
    { class: "row listed", href: address("conversation", { id: stream_id }) },
    h(
      "span",
      { class: "who", title: [name, ...details].join("\n") },
      h("bdi", "clip", marked(name, find)),
      h("small", "faint clip", marked(second, find)),
    ),
    h("span", "what clip", last && preview(last)),
    h(
      "span",
      "tools",
      chat.enabled === false ? h("span", "badge warning", t("Switched off")) : activityBadge(chat),
      unread > 0 && h("span", "badge accent", t("{} unread", count(unread))),
      badge(chatTypes, chat_type),
    ),
    ago(time),
  );
}

/** All that a search reads of a message. @param {Message} message */
function wordsOf({ text, images = [], attachments = [] }) {
  const others = attachments.flatMap(({ name, text }) => [name, text]);
  return [text, ...images.map((image) => image.description), ...others].filter(Boolean).join(" · ");
}

/** @param {Hit & {find: string}} hit @param {boolean} namesStream */
function hitRow({ stream_id, seq, message, find }, namesStream) {
  const sender = message.from_bot ? t("The bot") : marked(senderOf(message) ?? "", find);
  return h(
    "a",
    { class: "row item hit", href: address("conversation", { id: stream_id, seq }) },
    h("p", { class: "says", dir: "auto" }, excerpt(wordsOf(message), find)),
    h(
      "span",
      "byline",
      h("bdi", "clip", sender),
      namesStream && chatLabel(stream_id),
      !!message.time && ago(message.time),
    ),
  );
}

/**
 * The messages that match. A search may cost a call to the embedding model, so it is never repeated
 * by a poll, and with such a model it waits for Enter.
 * @param {ReturnType<typeof finder>} place @param {URLSearchParams} query
 */
function messageSearch(place, query) {
  const stream_id = query.get("stream") || undefined;
  let entered = place.words();
  /** @type {{find: string, hits: Hit[]}} */
  let last = { find: "", hits: [] };
  const [list, hint] = [h("div", "card flush"), h("p", "faint")];
  const show = liveList(list, (/** @type {Hit & {find: string}} */ hit) => hitRow(hit, !stream_id));
  const first = growing(20, grown, Number(query.get("shown")) || undefined);
  const node = h("section", "page", h("h2", "", t("What was said")), hint, list, first.more);
  node.hidden = true;

  /** @param {number} shown */
  function grown(shown) {
    place.remember({ shown: `${shown}` });
    draw();
  }

  function remark() {
    if (last.find !== place.words()) {
      return t("Press Enter to search what was said. Each search is a call to the embedding model.");
    }
    if (last.hits.length === MOST_HITS) return t("These are the best {} matches.", MOST_HITS);
    if (last.hits.length) return "";
    return t(
      "No message has these words. Commands, and what was said before a reset, are not searched.",
    );
  }

  function draw() {
    const { find, hits } = last;
    node.hidden = !place.words();
    hint.textContent = remark();
    show(first.cut(find === place.words() ? hits : []).map((hit) => ({ ...hit, find })));
  }

  /** @param {Status} status */
  async function update(status) {
    const find = place.words();
    const isFree = !(/** @type {MemoryStatus} */ (status).chat.vectors);
    if (find && (find === entered || (isFree && find !== last.find))) {
      last = { find, hits: await ask("search", { query: find, stream_id, limit: MOST_HITS }) };
    }
    if (find === entered) entered = "";
    if (find === place.words()) draw(); // Otherwise more has been typed, and an update follows.
  }

  return { node, update, enter: () => (entered = place.words()) };
}

/**
 * What matches by its name or id: conversations, or within one conversation its people.
 * @param {ReturnType<typeof finder>} place @param {string} [stream_id]
 */
function nameSearch(place, stream_id) {
  const [list, total] = [h("div", "card flush"), counter()];
  const read = resting(ask);
  const label = stream_id ? t("People") : t("By name or id");
  const title = h("h2", { hidden: true }, label, " ", total.node);
  const node = h("section", "page", title, list, place.pages);
  const hint = t("One begins with its first message, from a platform or the playground.");
  const show = liveList(
    list,
    (/** @type {(Conversation | Person) & {find: string}} */ item) =>
      "sender_id" in item ? personRow(item) : chatRow(item),
    () => !stream_id && empty("conversations", t("No conversations found"), hint),
  );

  async function update() {
    const { find, offset, limit } = place.params(place.words() ? BESIDE_HITS : PAGE_SIZE);
    const method = stream_id ? "people" : "conversations";
    const found = await read(method, { find: asInId(find), offset, limit, stream_id });
    title.hidden = !find && !stream_id;
    node.hidden = !!find && !found.total;
    total.set(found.total);
    show(found.items.map((item) => ({ ...item, find })));
    place.showPages(found.total, limit);
  }

  return { node, update };
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function conversations(query, refresh) {
  const title = t("Conversations");
  const stream_id = query.get("stream") || undefined;
  const place = finder("conversations", query, refresh);
  const named = nameSearch(place, stream_id);
  const messages = messageSearch(place, query);
  const box = place.box(stream_id ? t("Search this conversation") : t("Search words, names or ids"));
  box.addEventListener("keydown", ({ key, isComposing, repeat }) => {
    if (key !== "Enter" || isComposing || repeat) return;
    messages.enter();
    refresh();
  });
  const scope = scopeBar("conversations", stream_id);
  const head = heading(title, t("The latest first. A search gives the best messages first."), box);
  return {
    title,
    node: h("div", "page", head, scope, named.node, messages.node),
    async refresh(status) {
      await Promise.all([named.update(), messages.update(status)]);
    },
  };
}
