import { h } from "../public/dom.js";
import { action, confirmed, toast } from "../parts/actions.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { olderPages } from "../parts/paging.js";
import { address, counter, empty, heading, streamLink, tabs } from "../parts/widgets.js";
import { ago, badge, preview, t } from "../parts/words.js";

/** @type {import("../parts/words.js").Terms} */
const statuses = {
  FAIL: [t("Failed"), "bad"],
  PENDING: [t("Pending"), "warning"],
  PASS: [t("Done"), "good"],
};

/** @param {ReplyRecord} record */
async function answerAgain({ status, stream_id, message_id }) {
  const question = t("The bot has dealt with this message. Have it answer once more?");
  if (status === "PASS" && !(await confirmed(question, t("Answer again")))) return;
  await ask("trigger", { stream_id, message_id });
  toast(t("The bot is answering it."));
}

/** @param {ReplyRecord} record */
function row(record) {
  const { status, message, retry_count: retries } = record;
  const again = action(t("Answer again"), status === "FAIL" ? "" : "plain", () =>
    answerAgain(record),
  );
  again.ariaLabel = `${again.textContent} ${record.id}`;
  return h(
    "article",
    "row record",
    h(
      "div",
      "item",
      h(
        "div",
        "byline",
        badge(statuses, status),
        streamLink(record.stream_id),
        retries > 0 && h("span", "", t("retries: {}", retries)),
        ago(record.time),
      ),
      h("p", "says", preview(message)),
      h("p", "problem", record.error),
    ),
    status !== "PENDING" && again,
  );
}

/** @param {URLSearchParams} query @returns {Page} */
export function records(query) {
  const status = query.get("status") ?? "";
  const stream = query.get("stream") ?? undefined;
  const pages = olderPages("records", query);
  const list = h("div", "card flush");
  const show = liveList(list, row, () =>
    empty(
      "records",
      t("No such records"),
      t("A message gets one when the model is asked to answer it."),
    ),
  );
  const failures = counter();
  const choices = tabs(
    ["", ...Object.keys(statuses)].map((name) => [
      [statuses[name]?.[0] ?? t("All"), name === "FAIL" && failures.node],
      address("records", { status: name, stream }),
      name === status,
    ]),
  );
  const title = t("Records");
  const subtitle = stream ? streamLink(stream) : t("What became of each attempt to answer.");
  return {
    title,
    node: h("div", "page", heading(title, subtitle, choices), list, pages.node),
    async refresh({ chat }) {
      if (!stream) failures.set(chat.records?.FAIL);
      const params = { status: status || null, stream_id: stream, ...pages.params };
      show(pages.cut(await ask("records", params)));
    },
  };
}
