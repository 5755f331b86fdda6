import { h } from "../public/dom.js";
import { finder } from "../parts/directory/finder.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { scopeBar } from "../parts/who.js";
import { personRow } from "../parts/directory/person.js";
import { resting } from "../parts/directory/rest.js";
import { empty, heading } from "../parts/widgets.js";
import { t } from "../parts/words.js";

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function people(query, refresh) {
  const title = t("People");
  const stream_id = query.get("stream") || undefined;
  const place = finder("people", query, refresh);
  const read = resting(ask);
  const list = h("div", "card flush");
  const show = liveList(list, personRow, () =>
    empty("people", t("Nobody found"), t("Everyone who writes where the bot is, is listed here.")),
  );
  const scope = scopeBar("people", stream_id);
  const subtitle = t("Everyone who has written, the latest first, and where that was.");
  const head = heading(title, subtitle, place.box(t("Find a name or an id")));
  return {
    title,
    node: h("div", "page", head, scope, list, place.pages),
    async refresh() {
      const params = { ...place.params(), stream_id };
      const { total, items } = await read("people", params);
      show(items.map((item) => ({ ...item, find: params.find })));
      place.showPages(total);
    },
  };
}
