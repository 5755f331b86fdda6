import { h } from "../public/dom.js";
import { action, confirmed, toast } from "../parts/actions.js";
import { attachmentList, quotation } from "../parts/content.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { olderPages } from "../parts/paging.js";
import { address, counter, empty, heading, streamLink, tabs } from "../parts/widgets.js";
import { ago, badge, t } from "../parts/words.js";

/** @type {import("../parts/words.js").Terms} */
const states = {
  draft: [t("Draft"), "warning"],
  queued: [t("Queued"), "accent"],
  sending: [t("Sending"), "accent"],
  unknown: [t("Unknown"), "warning"],
  failed: [t("Failed"), "bad"],
  expired: [t("Expired"), "bad"],
  sent: [t("Sent"), "good"],
  approved: [t("Approved"), "good"],
  rejected: [t("Rejected"), "quiet"],
};

const filters = ["draft", "queued", "unknown", "failed", "expired", "sent", "all"];

/** @param {Reply} reply */
const awaitsOperator = (reply) => ["draft", "unknown", "failed", "expired"].includes(reply.state);

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function outbox(query, refresh) {
  const state = query.get("state") ?? "draft";
  const stream = query.get("stream") ?? undefined;
  const pages = olderPages("outbox", query);

  /** @type {Map<number, string>} The texts that were changed and not yet saved. */
  const edits = new Map();
  /** @type {Set<number>} */
  const chosen = new Set();
  /** @type {Reply[]} Those on the page that await the operator. */
  let open = [];
  let newestShown = 0;

  /** @param {number} id */
  async function save(id) {
    const text = edits.get(id);
    if (text === undefined) return;
    await ask("edit_draft", { id, text });
    if (edits.get(id) === text) edits.delete(id);
  }

  /** @param {Reply[]} replies */
  async function approve(replies) {
    const question = t("This may have arrived already, and would then be said twice. Send again?");
    const isRisky = replies.some((reply) => reply.state === "unknown");
    if (isRisky && !(await confirmed(question, t("Send again")))) return;
    const ids = replies.map((reply) => reply.id).toReversed(); // oldest first
    for (const id of ids) await save(id);
    toast(t("Approved: {}", (await ask("approve", { ids })).count));
    await refresh();
  }

  /** @param {Reply[]} replies */
  async function reject(replies) {
    const question = t("Reject these {} replies? They will never be sent.", replies.length);
    if (replies.length > 1 && !(await confirmed(question, t("Reject")))) return;
    const ids = replies.map((reply) => reply.id);
    toast(t("Rejected: {}", (await ask("reject", { ids })).count));
    for (const id of ids) edits.delete(id);
    await refresh();
  }

  /** @param {Reply} reply */
  function editor({ id, text }) {
    const field = h("textarea", { rows: 2, "aria-label": t("Text of draft {}", id) });
    const saver = action(t("Save"), "", () => save(id).then(() => toast(t("Saved."))));
    field.value = edits.get(id) ?? text;
    saver.hidden = !edits.has(id);
    field.addEventListener("input", () => {
      if (field.value === text) edits.delete(id);
      else edits.set(id, field.value);
      saver.hidden = !edits.has(id);
    });
    return { field, saver };
  }

  /** @param {Reply} reply */
  function checkbox({ id }) {
    const box = h("input", { type: "checkbox", value: id, "aria-label": t("Select reply {}", id) });
    box.addEventListener("change", () => choose([id], box.checked));
    return box;
  }

  /** @param {Reply} reply */
  function row(reply) {
    const { id, trigger } = reply;
    const draft = reply.state === "draft" ? editor(reply) : null;
    const buttons = [
      action(draft ? t("Approve") : t("Send again"), "primary", () => approve([reply])),
      action(t("Reject"), "", () => reject([reply])),
    ];
    for (const button of buttons) button.ariaLabel = `${button.textContent} ${id}`;
    return h(
      "article",
      "row item",
      h(
        "div",
        "byline",
        awaitsOperator(reply) && checkbox(reply),
        badge(states, reply.state),
        streamLink(reply.stream_id),
        reply.parts > 1 && h("span", "", t("part {} of {}", reply.part + 1, reply.parts)),
        ago(reply.time),
      ),
      trigger && quotation(trigger),
      draft?.field ?? h("p", "text", reply.text),
      attachmentList(reply.attachments),
      h("p", "problem", reply.error),
      awaitsOperator(reply) && h("div", "tools", buttons, draft?.saver),
    );
  }

  const list = h("div");
  const everything = h("input", { type: "checkbox" });
  const tally = h("span", "faint");
  const selection = () => open.filter((reply) => chosen.has(reply.id));
  const forMany = [
    action(t("Approve selected"), "", () => approve(selection())),
    action(t("Reject selected"), "", () => reject(selection())),
  ];
  const reveal = action("", "plain small", () => {
    newestShown = 0;
    return refresh();
  });
  const toolbar = h(
    "div",
    { class: "toolbar", hidden: true },
    h("label", "inline", everything, t("Select all")),
    tally,
    reveal,
    h("div", "tools", forMany),
  );
  everything.addEventListener("change", () =>
    choose(
      open.map((reply) => reply.id),
      everything.checked,
    ),
  );

  /** @param {number[]} ids @param {boolean} isChosen */
  function choose(ids, isChosen) {
    for (const id of ids) chosen[isChosen ? "add" : "delete"](id);
    for (const box of list.querySelectorAll("input")) box.checked = chosen.has(Number(box.value));
    const size = selection().length;
    toolbar.hidden = !open.length;
    everything.checked = size > 0 && size === open.length;
    everything.indeterminate = size > 0 && size < open.length;
    tally.textContent = size ? t("{} selected", size) : "";
    for (const button of forMany) button.disabled = !size;
  }

  /**
   * The replies to show. New ones must neither slide another Approve button under the pointer nor
   * push a draft that is being edited off the page.
   * @param {Reply[]} fetched
   */
  function stableList(fetched) {
    const latest = pages.cut(fetched);
    const oldest = fetched.length > latest.length ? latest[latest.length - 1].id : 0;
    const edited = open.filter(({ id }) => id < oldest && edits.has(id));
    const known = latest.filter(({ id }) => id <= newestShown);
    const shown = list.matches(":hover") && known.some(awaitsOperator) ? known : latest;
    newestShown = shown[0]?.id ?? 0;
    reveal.hidden = shown.length === latest.length;
    reveal.textContent = t("Show {} new", latest.length - shown.length);
    return [...shown, ...edited];
  }

  const show = liveList(list, row, () =>
    state === "draft"
      ? empty(
          "outbox",
          t("No drafts"),
          h(
            "a",
            { href: address("settings", { find: "auto_publish" }) },
            t("Turn off auto_publish to approve each reply first"),
          ),
        )
      : empty("outbox", t("No such replies")),
  );
  const counters = filters.map(counter);
  const choices = tabs(
    filters.map((name, index) => [
      [states[name]?.[0] ?? t("All"), counters[index].node],
      address("outbox", { state: name, stream }),
      name === state,
    ]),
  );
  const title = t("Outbox");
  return {
    title,
    node: h(
      "div",
      "page",
      heading(
        title,
        stream ? streamLink(stream) : t("Drafts to approve, and each reply's way out."),
        choices,
      ),
      h("div", "card flush", toolbar, list),
      pages.node,
    ),
    hasUnsavedEdits: () => open.some((reply) => edits.has(reply.id)),
    async refresh(status) {
      const params = { state: state === "all" ? null : state, stream_id: stream, ...pages.params };
      const replies = stableList(await ask("replies", params));
      open = replies.filter(awaitsOperator);
      show(replies);
      choose([], false);
      if (!stream) filters.forEach((name, at) => counters[at].set(status.chat.replies?.[name]));
    },
  };
}
