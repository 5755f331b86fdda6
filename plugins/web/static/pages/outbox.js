import { h } from "../public/dom.js";
import { action, confirmed, toast } from "../parts/actions.js";
import { replyStates } from "../parts/outbox/fate.js";
import { ask, change, Refusal } from "../parts/host.js";
import { idPages } from "../parts/paging.js";
import { draftEdits, replyRow } from "../parts/outbox/replies.js";
import { steadyList } from "../parts/outbox/steady.js";
import { scopeBar } from "../parts/who.js";
import { address, counter, empty, heading, tabs } from "../parts/widgets.js";
import { count, t } from "../parts/words.js";

/** @typedef {import("../parts/outbox/replies.js").ReplyRow} ReplyRow */

const filters = ["draft", "queued", "unknown", "failed", "expired", "sent", "all"];

/** The replies with these ids, and some between them. @param {number[]} ids */
async function findReplies(ids) {
  /** @type {Reply[]} */
  const found = [];
  for (let left = ids; left.length; ) {
    const after = Math.min(...left) - 1;
    const limit = Math.min(Math.max(...left) - after, 100);
    const page = await ask("replies", { after, limit });
    found.push(...page);
    left = left.filter((id) => id > (page.at(-1)?.id ?? Infinity));
  }
  return found;
}

/** The replies with an unsaved edit that are drafts no longer. @param {string} [stream] */
async function overtakenEdits(stream) {
  const edits = draftEdits.all();
  const ids = Object.keys(edits).map(Number);
  const found = (await findReplies(ids)).filter(
    (reply) => edits[reply.id]?.reply_id === reply.reply_id,
  );
  for (const id of ids) if (!found.some((reply) => reply.id === id)) draftEdits.keep(id);
  return found.filter((reply) => reply.state !== "draft" && (!stream || reply.stream_id === stream));
}

/** Approving and rejecting, of all the rows given or of none. @param {() => Promise<void>} refresh */
function decisions(refresh) {
  /**
   * @param {ReplyRow[]} rows @param {string} state What they become.
   * @param {string} summary @param {() => Promise<unknown>} work
   */
  async function decide(rows, state, summary, work) {
    try {
      await work();
    } catch (error) {
      if (error instanceof Refusal) await refresh();
      const overtaken = rows.filter((row) => !row.isOpen()).map((row) => `#${row.reply.id}`);
      if (!overtaken.length) throw error;
      // A single row says for itself what somebody else has done.
      const notice = t("Nothing was done, since these have changed: {}", overtaken.join(", "));
      if (rows.length > 1) toast(notice, "warning");
      return;
    }
    for (const row of rows) row.decided(state);
    if (rows.length > 1) toast(summary);
    await refresh();
  }

  /** @param {ReplyRow[]} rows */
  async function approve(rows) {
    const question = t("This may have arrived already, and would then be said twice. Send again?");
    const isRisky = rows.some(({ reply }) => reply.state === "unknown");
    if (rows.some((row) => row.flagIfEmpty())) return;
    if (isRisky && !(await confirmed(question, t("Send again")))) return;
    await decide(rows, "queued", t("Approved: {}", rows.length), async () =>
      change("approve", {
        ids: rows.map(({ reply }) => reply.id),
        if_attempts: rows.map(({ reply }) => reply.attempts),
        if_texts: await Promise.all(rows.map((row) => row.save())),
      }),
    );
  }

  /** @param {ReplyRow[]} rows */
  async function reject(rows) {
    const question = t("Reject these {} replies? They will never be sent.", rows.length);
    if (rows.length > 1 && !(await confirmed(question, t("Reject")))) return;
    await decide(rows, "rejected", t("Rejected: {}", rows.length), () =>
      change("reject", { ids: rows.map(({ reply }) => reply.id) }),
    );
  }

  return { approve, reject };
}

/** @param {string} state */
function nothingIn(state) {
  const link = { href: address("settings", { find: "auto_publish" }) };
  const hint = h("a", link, t("Turn off auto_publish to approve each reply first"));
  return state === "draft"
    ? empty("outbox", t("No drafts"), hint)
    : empty("outbox", t("No such replies"));
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function outbox(query, refresh) {
  const state = query.get("state") ?? "draft";
  const stream = query.get("stream") ?? undefined;
  const isDrafts = state === "draft";
  const pages = idPages("outbox", query, isDrafts);
  const { approve, reject } = decisions(refresh);

  async function page() {
    const params = { state: state === "all" ? null : state, stream_id: stream, ...pages.params };
    const overtaken = await overtakenEdits(stream);
    return [...(isDrafts ? overtaken : []), ...pages.cut(await ask("replies", params))];
  }

  /** @returns {ReplyRow[]} */
  const open = () => list.rows().filter((each) => each.isOpen());
  const selection = () => open().filter((each) => each.box.checked);
  const everything = h("input", { type: "checkbox" });
  const tally = h("span", "faint tally");
  const forMany = [
    action(t("Approve selected"), "", () => approve(selection())),
    action(t("Reject selected"), "", () => reject(selection())),
  ];
  const choosing = [
    h("label", "inline", everything, t("Select all on this page")),
    h("div", "tools", forMany),
  ];

  /** @param {Reply} reply */
  const row = (reply) => replyRow(reply, { approve, reject, changed: showSelection });
  const list = steadyList(
    { page, find: findReplies, row, empty: () => nothingIn(state), growsDown: isDrafts },
    [state !== "sent" && state !== "queued" && choosing, tally],
    refresh,
  );

  everything.addEventListener("change", () => {
    for (const { box } of open()) box.checked = everything.checked;
    showSelection();
  });

  /** How many there are on all pages, if that is known. */
  let total = 0;
  function showSelection() {
    const size = selection().length;
    const share = total >= size ? t("{} of {} selected", size, count(total)) : t("{} selected", size);
    everything.disabled = !open().length;
    everything.checked = size > 0 && size === open().length;
    everything.indeterminate = size > 0 && size < open().length;
    tally.textContent = size ? share : "";
    for (const button of forMany) button.disabled = !size;
  }

  const counters = filters.map(counter);
  const choices = tabs(
    filters.map((name, index) => [
      [replyStates[name]?.[0] ?? t("All"), counters[index].node],
      address("outbox", { state: name, stream }),
      name === state,
    ]),
  );
  const title = t("Outbox");
  const purpose = isDrafts
    ? t("Drafts to approve, the oldest first.")
    : t("Each reply's way out, the newest first.");
  return {
    title,
    node: h(
      "div",
      "page queue",
      heading(title, purpose, choices),
      scopeBar("outbox", stream),
      list.node,
      pages.node,
    ),
    async refresh({ chat }) {
      if (!stream) filters.forEach((name, at) => counters[at].set(chat.replies?.[name]));
      total = stream ? 0 : (chat.replies?.[state] ?? 0);
      await list.update();
      showSelection();
    },
  };
}
