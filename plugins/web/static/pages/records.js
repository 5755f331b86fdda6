import { fill, h } from "../public/dom.js";
import { action, confirmed, toast } from "../parts/actions.js";
import { ask, change } from "../parts/host.js";
import { idPages } from "../parts/paging.js";
import { decisionBar, steadyList } from "../parts/outbox/steady.js";
import { chatLink, scopeBar } from "../parts/who.js";
import { address, counter, empty, heading, tabs } from "../parts/widgets.js";
import { ago, badge, count, preview, said, t } from "../parts/words.js";

/** @type {import("../parts/words.js").Terms} The last two are for a row that has left the list. */
const statuses = {
  FAIL: [t("Failed"), "bad"],
  PENDING: [t("Pending"), "warning", t("The bot is answering it.")],
  PASS: [t("Done"), "good", t("The bot has dealt with it.")],
  dismissed: [t("Dismissed"), "quiet", t("It will not be answered.")],
  gone: [t("Done"), "quiet", t("It no longer waits for an answer.")],
};

/** @param {object} params Those of answer_again. */
async function answerAgain(params) {
  const answer = await ask("answer_again", params);
  const notice = t("Not answered, since the bot is muted or off there: {}", count(answer.silenced));
  if (answer.silenced) toast(notice, "warning");
  return answer;
}

/** A message that is not among the unanswered may have had its answer, so this asks first.
 * @param {ReplyRecord} record */
async function answerAnyway({ id, stream_id, message_id }) {
  const answer = await answerAgain({ ids: [id] });
  if (answer.count || answer.silenced) return answer.count > 0;
  const question = t("This message has been dealt with. Have the bot answer it once more?");
  if (!(await confirmed(question, t("Answer again")))) return false;
  await change("trigger", { stream_id, message_id });
  return true;
}

/**
 * @param {ReplyRecord} first @param {boolean} isUnanswered Whether it is in that list.
 * @param {() => Promise<void>} refresh
 */
function recordRow(first, isUnanswered, refresh) {
  const { id } = first;
  let status = first.status;
  /** What the operator has made of it, if the host's lists cannot tell. */
  let pressed = "";
  const again = action(t("Answer again"), first.status === "PASS" ? "plain" : "", async () => {
    if (isUnanswered) await answerAgain({ ids: [id] });
    else if (await answerAnyway(first)) pressed = "answered";
    await refresh();
  });
  const dismiss = action(t("Dismiss"), "plain", async () => {
    if ((await change("dismiss", { ids: [id] })).count) pressed = "dismissed";
    await refresh();
  });
  for (const button of [again, dismiss]) button.ariaLabel = `${button.textContent} ${id}`;
  const bar = isUnanswered ? decisionBar(again, dismiss) : decisionBar(again);
  const state = h("span", "state");
  const problem = h("p", "problem");

  /** @param {ReplyRecord | undefined} record */
  function update(record) {
    status = record?.status ?? (pressed === "dismissed" ? pressed : "gone");
    const isOpen = status === "FAIL" || (status === "PASS" && first.status === "PASS" && !pressed);
    fill(state, badge(statuses, status));
    bar.say(isOpen ? "" : (statuses[status]?.[2] ?? status));
    if (record?.error) problem.textContent = said(record.error);
    problem.classList.toggle("faint", !record?.error);
  }

  update(first);
  const node = h(
    "article",
    "row record",
    h(
      "div",
      "item",
      h(
        "div",
        "byline",
        state,
        first.retry_count > 0 && h("span", "", t("retries: {}", first.retry_count)),
        ago(first.message.time || first.time),
        h("span", "where", chatLink(first.stream_id)),
      ),
      h("p", "says", preview(first.message)),
      problem,
    ),
    bar.node,
  );
  return { node, update, isOutdated: () => !!pressed || status !== first.status };
}

/** The buttons for every unanswered message, on any page.
 * @param {string | undefined} stream_id @param {() => Promise<void>} refresh */
function forAll(stream_id, refresh) {
  /**
   * A message that fails while the question is open is left out.
   * @param {string} verb @param {(total: string) => string} question
   * @param {(params: object) => Promise<string>} work Gives what to report.
   */
  const button = (verb, question, work) =>
    action(verb, "", async () => {
      const { total, items } = await ask("unanswered", { stream_id, limit: 1 });
      if (total && (await confirmed(question(count(total)), verb)))
        toast(await work({ stream_id, through: items[0].id }));
      await refresh();
    });
  return [
    button(
      t("Answer all"),
      (total) => t("Answer all {}? The bot reads each conversation's messages together.", total),
      async (params) => t("Being answered: {}", count((await answerAgain(params)).count)),
    ),
    button(
      t("Dismiss all"),
      (total) => t("Dismiss all {}? They will not be answered.", total),
      async (params) => t("Dismissed: {}", count((await ask("dismiss", params)).count)),
    ),
  ];
}

/** @param {boolean} isUnanswered */
function nothingIn(isUnanswered) {
  const [title, hint] = isUnanswered
    ? [t("No unanswered messages"), t("One is listed here if the bot fails to answer it.")]
    : [t("No records"), t("A message gets one when the model is asked to answer it.")];
  return empty("records", title, hint);
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function records(query, refresh) {
  const isUnanswered = query.get("show") !== "all";
  const stream = query.get("stream") ?? undefined;
  const pages = idPages("records", query);
  const waiting = counter();
  const tally = h("span", "faint tally");
  const buttons = forAll(stream, refresh);

  /** @param {object} params */
  async function fetchRecords(params) {
    if (!isUnanswered) return ask("records", { stream_id: stream, ...params });
    const { total, items } = await ask("unanswered", { stream_id: stream, ...params });
    waiting.set(total);
    tally.textContent = t("Unanswered: {}", count(total));
    for (const button of buttons) button.disabled = !total;
    return items;
  }

  const list = steadyList(
    {
      page: async () => pages.cut(await fetchRecords(pages.params)),
      find: (ids) => fetchRecords({ before: Math.max(...ids) + 1, limit: 100 }),
      row: (record) => recordRow(record, isUnanswered, refresh),
      empty: () => nothingIn(isUnanswered),
    },
    [isUnanswered && h("div", "tools", buttons), tally],
    refresh,
  );
  const choices = tabs([
    [[t("Unanswered"), waiting.node], address("records", { stream }), isUnanswered],
    [t("Every attempt"), address("records", { show: "all", stream }), !isUnanswered],
  ]);
  const title = t("Records");
  const purpose = isUnanswered
    ? t("The messages that the bot meant to answer, and has not.")
    : t("What became of each attempt to answer.");
  return {
    title,
    node: h(
      "div",
      "page queue",
      heading(title, purpose, choices),
      scopeBar("records", stream),
      list.node,
      pages.node,
    ),
    async refresh({ chat }) {
      if (!stream) waiting.set(chat.unanswered);
      await list.update();
    },
  };
}
