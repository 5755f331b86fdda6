// The people who have written in a conversation, the latest first.
import { h } from "../../public/dom.js";
import { action } from "../actions.js";
import { ask } from "../host.js";
import { liveList } from "../live.js";
import { address, counter } from "../widgets.js";
import { ago, senderOf, t } from "../words.js";

const PAGE = 8;

/** @param {Answers["people"]["items"][number]} person */
function row(person) {
  const href = address("person", { platform: person.platform, id: person.sender_id });
  const name = h("span", { class: "clip", title: person.sender_id }, senderOf(person));
  return h("a", { class: "member", href }, name, ago(person.time));
}

/** @param {string} stream_id */
export function members(stream_id) {
  let offset = 0;
  const [list, number] = [h("div"), counter()];
  const show = liveList(list, row, () => h("p", "faint", t("Nobody has written yet.")));

  /** @param {string} label @param {number} step */
  const turner = (label, step) =>
    action(label, "small", async () => {
      offset = Math.max(offset + step, 0);
      await refresh();
    });
  const [newer, older] = [turner(t("Newer"), -PAGE), turner(t("Older"), PAGE)];
  const pager = h("div", { class: "tools", hidden: true }, newer, older);

  async function refresh() {
    const { total, items } = await ask("people", { stream_id, limit: PAGE, offset });
    number.set(total);
    pager.hidden = !offset && total <= PAGE;
    newer.ariaDisabled = offset ? null : "true";
    older.ariaDisabled = offset + PAGE < total ? null : "true";
    // In a busy group the order changes all the time, and no link may move under the pointer.
    if (!list.matches(":hover") || !list.firstChild) show(items);
  }

  const title = h("h2", "", t("People"), " ", number.node);
  return { node: h("section", "card members", h("header", "", title, pager), list), refresh };
}
