import { fill, h } from "../public/dom.js";
import { composer } from "../parts/chat/composer.js";
import { randomWord } from "../parts/text.js";
import { ask, ifMissing } from "../parts/host.js";
import { oldChatsButton } from "../parts/chat/old-chats.js";
import { activityBadge, thread } from "../parts/chat/thread.js";
import { address, empty, heading, tabs } from "../parts/widgets.js";
import { chatTypes, t } from "../parts/words.js";

/** @type {Record<string, string>} */
const hints = {
  private: t("The bot answers as it would one person. Each turn links to its trace."),
  group: t("In a group it decides whether to speak. Change the name to be someone else."),
  comment: t("Write under an article, as a reader of a blog would."),
};

/** @param {string} type */
const newId = (type) => `${type}-${randomWord(3)}`;

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function playground(query, refresh) {
  const type = Object.keys(hints).find((name) => name === query.get("type")) ?? "private";
  const key = `playground.${type}`;
  const id = query.get("id") || localStorage.getItem(key) || newId(type);
  const stream_id = `web:${id}`;
  localStorage.setItem(key, id);
  // The address names the chat, so that Back returns to this one.
  history.replaceState(history.state, "", address("playground", { type, id }));

  const lines = thread(stream_id, refresh, {
    renderEmpty: () => empty("playground", t("Say something"), hints[type]),
    tools: (message) =>
      h("button", { class: "plain small", click: () => writer.quote(message) }, t("Quote")),
  });
  /** @type {ReturnType<typeof composer>} */
  const writer = composer(id, type, lines);

  const title = t("Playground");
  const href = address("conversation", { id: stream_id });
  const link = h("a", { href, hidden: true }, t("This chat's page"));
  const state = h("span", "state");
  const types = tabs(
    Object.entries(chatTypes).map(([each, [label]]) => [
      label,
      address("playground", { type: each }),
      each === type,
    ]),
  );
  const fresh = address("playground", { type, id: newId(type) });
  const node = h(
    "div",
    "page tall talk",
    heading(
      title,
      [t("Real turns, with your plugins and your model."), " ", link],
      types,
      oldChatsButton(),
      h("a", { class: "button", href: fresh }, t("New chat")),
    ),
    h("section", "card chat playing", lines.node, writer.node),
  );
  lines.node.append(state);
  return {
    title,
    node,
    async refresh() {
      const now = await ask("controls", { stream_id, page: type === "comment" }).catch(ifMissing);
      // A message would give the conversation the type that the address names.
      if (now && now.chat_type !== type && node.isConnected) {
        localStorage.removeItem(key);
        location.replace(address("playground", { type: now.chat_type, id }));
        return;
      }
      await lines.update();
      writer.update(now?.page);
      link.hidden = !now;
      fill(state, now && activityBadge(now));
    },
  };
}
