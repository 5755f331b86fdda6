import { fill, h } from "../public/dom.js";
import { finder } from "../parts/directory/finder.js";
import { ask } from "../parts/host.js";
import { jobRow, shownJobs, zoneOf } from "../parts/directory/job.js";
import { liveList } from "../parts/live.js";
import { scopeBar } from "../parts/who.js";
import { PAGE_SIZE } from "../parts/paging.js";
import { empty, heading } from "../parts/widgets.js";
import { t } from "../parts/words.js";

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function jobs(query, refresh) {
  const title = t("Jobs");
  const stream_id = query.get("stream") || undefined;
  const place = finder("jobs", query, refresh);
  const [list, subtitle] = [h("div", "card flush"), h("span")];
  const show = liveList(list, jobRow, () =>
    empty("jobs", t("No jobs"), t("A reminder that somebody asks the bot for is listed here.")),
  );
  const scope = scopeBar("jobs", stream_id);
  return {
    title,
    node: h("div", "page", heading(title, subtitle), scope, list, place.pages),
    async refresh(status) {
      fill(subtitle, t("What is due, the soonest first. Times are in {}.", zoneOf(status)));
      const offset = place.offset();
      const found = await ask("jobs", { stream_id, offset, limit: PAGE_SIZE + 1 });
      show(shownJobs(found.slice(0, PAGE_SIZE), status));
      place.showPages(offset + found.length, PAGE_SIZE, true);
    },
  };
}
