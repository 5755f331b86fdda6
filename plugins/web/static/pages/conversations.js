import { h } from "../public/dom.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { PAGE_SIZE, pager } from "../parts/paging.js";
import { activityBadge } from "../parts/thread.js";
import { address, empty, heading, searchBox } from "../parts/widgets.js";
import { ago, badge, chatTypes, count, preview, t } from "../parts/words.js";

/** @param {Conversation} conversation */
function row(conversation) {
  const { stream_id, chat_type, time, unread, last_message: last } = conversation;
  return h(
    "a",
    { class: "row listed", href: address("conversation", { id: stream_id }) },
    h("span", "stream clip", stream_id),
    h("span", "clip", last && preview(last)),
    h(
      "span",
      "tools",
      activityBadge(conversation),
      unread > 0 && h("span", "badge accent", t("{} unread", count(unread))),
      badge(chatTypes, chat_type),
    ),
    ago(time),
  );
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function conversations(query, refresh) {
  let offset = Math.max(Number(query.get("offset")) || 0, 0);
  const title = t("Conversations");
  const search = searchBox(t("Search by id"), query.get("search"), () => {
    offset = 0;
    history.replaceState(null, "", from(0));
    refresh();
  });
  /** @param {number} offset @returns {string} */
  const from = (offset) => address("conversations", { search: search.value, offset });

  const [list, footer] = [h("div", "card flush"), h("div")];
  const show = liveList(list, row, () =>
    empty(
      "conversations",
      t("No conversations found"),
      t("One begins with its first message, from a platform or the playground."),
    ),
  );
  const showPager = liveList(footer, (/** @type {{total: number, end: number}} */ { total, end }) =>
    pager(
      [
        [t("Newer"), offset > 0 && from(Math.max(offset - PAGE_SIZE, 0))],
        [t("Older"), end < total && from(end)],
      ],
      t("{}–{} of {}", count(Math.min(offset + 1, end)), count(end), count(total)),
    ),
  );
  return {
    title,
    node: h("div", "page", heading(title, t("The latest first."), search), list, footer),
    async refresh() {
      const wanted = search.value.trim();
      const { total, items } = await ask("conversations", {
        search: wanted,
        offset,
        limit: PAGE_SIZE,
      });
      const place = { total, end: Math.min(offset + items.length, total), wanted };
      show(items);
      showPager(total ? [place] : []);
    },
  };
}
