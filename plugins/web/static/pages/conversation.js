import { fill, h } from "../public/dom.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { notes } from "../parts/notes.js";
import { person } from "../parts/person.js";
import { activityBadge, thread } from "../parts/thread.js";
import { address, empty, heading } from "../parts/widgets.js";
import { badge, chatTypes, t } from "../parts/words.js";

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function conversation(query, refresh) {
  const stream_id = query.get("id") ?? "";
  const lines = thread(stream_id, refresh, () => empty("conversations", t("No messages")));
  const [about, side] = [h("span", "tools"), h("aside", "people")];
  const showPeople = liveList(side, (/** @type {PluginState} */ row) => person(row, false));
  const notebook = notes(stream_id);
  const links = [
    notebook.button,
    h(
      "a",
      { class: "button", href: address("outbox", { stream: stream_id, state: "all" }) },
      t("Outbox"),
    ),
    h("a", { class: "button", href: address("records", { stream: stream_id }) }, t("Records")),
  ];
  return {
    title: stream_id,
    node: h(
      "div",
      "page tall",
      heading(stream_id, about, links),
      notebook.node,
      h("div", "split", h("section", "card chat", lines.node), side),
    ),
    async refresh() {
      const states = await ask("state", { plugin: "alive", stream_id });
      showPeople(states.toSorted((a, b) => Number(!!a.sender_id) - Number(!!b.sender_id)));
      const now = await lines.update();
      await notebook.update();
      fill(about, now && [badge(chatTypes, now.chat_type), activityBadge(now)]);
    },
  };
}
