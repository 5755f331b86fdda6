// A row of the outbox.
import { fill, h } from "../../public/dom.js";
import { action, toast } from "../actions.js";
import { attachmentList, quotation } from "../chat/content.js";
import { keptEdits } from "../edits.js";
import { awaitsOperator, replyStates } from "./fate.js";
import { change } from "../host.js";
import { decisionBar } from "./steady.js";
import { chatLink } from "../who.js";
import { ago, badge, said, t } from "../words.js";

/** @typedef {{text: string, was: string, reply_id: string}} Edit `was` is what it replaces. */

/** @type {ReturnType<typeof keptEdits<Edit>>} */
export const draftEdits = keptEdits("drafts");

/** @param {string} text */
const wordsOf = (text) => text.replaceAll(/[\s\p{P}]/gu, "");

/** The parts are what is sent, so they are unfolded if a plugin has given them other words.
 * @param {Reply} reply */
function partsOf({ text, part_texts: parts }) {
  if (!parts) return h("div", { hidden: true });
  return h(
    "details",
    { class: "folded small", open: wordsOf(parts.join("")) !== wordsOf(text) },
    h("summary", "", t("Unless edited, it goes out in parts: {}", parts.length)),
    h(
      "ol",
      "",
      parts.map((part) => h("li", "text", part)),
    ),
  );
}

/** A draft's text, as the operator has read or changed it.
 * @param {Reply} reply @param {() => void} changed */
function editor({ id, reply_id, text }, changed) {
  const stored = draftEdits.all()[id];
  let was = stored?.was ?? text;
  /** @type {string | undefined} */
  let edited = stored?.text;
  const field = h("textarea", { rows: 2, "aria-label": t("Text of draft {}", id) });
  field.value = edited ?? was;

  /** @param {string} saved The text that the host has. @param {string} [typed] */
  function set(saved, typed) {
    was = saved;
    edited = typed === saved ? undefined : typed;
    draftEdits.keep(id, edited === undefined ? undefined : { text: edited, was, reply_id });
    if (edited === undefined && typed === undefined) field.value = was;
    changed();
  }

  field.addEventListener("input", () => {
    field.ariaInvalid = null;
    set(was, field.value);
  });
  return { field, set, was: () => was, edited: () => edited };
}

/**
 * @param {Reply} first The reply as the row shows it.
 * @param {{approve: Decide, reject: Decide, changed: () => void}} page
 * @typedef {(rows: ReplyRow[]) => Promise<void>} Decide
 * @typedef {object} ReplyRow
 * @property {HTMLElement} node
 * @property {Reply} reply
 * @property {HTMLInputElement} box
 * @property {(reply: Reply | undefined) => void} update
 * @property {() => boolean} isOutdated
 * @property {() => boolean} isOpen Whether the operator can decide on it, as it is shown.
 * @property {() => boolean} flagIfEmpty Marks it, and says so, if there is nothing to send.
 * @property {() => Promise<string>} save Gives the text that the operator has read.
 * @property {(state: string) => void} decided
 * @returns {ReplyRow}
 */
export function replyRow(first, page) {
  const { id, trigger } = first;
  /** @type {Reply | undefined} */
  let latest = first;
  let isDecided = false;
  const draft = first.state === "draft" || draftEdits.all()[id] ? editor(first, render) : null;
  const hasMoved = () =>
    isDecided || latest?.state !== first.state || latest.attempts !== first.attempts;
  const isWaiting = () => !hasMoved() && awaitsOperator(first);
  const isRewritten = () => !!draft && latest?.text !== draft.was();
  const isOpen = () => isWaiting() && !isRewritten();

  function flagIfEmpty() {
    const isUnedited = draft?.edited() === undefined;
    if (!draft || draft.field.value.trim() || first.attachments?.length) return false;
    if (isUnedited && first.part_texts) return false;
    draft.field.ariaInvalid = "true";
    draft.field.focus();
    toast(t("Draft {} is empty. Write something, or reject it.", id), "warning");
    return true;
  }

  async function save() {
    const text = draft?.edited();
    if (!draft || text === undefined) return draft?.was() ?? first.text;
    await change("edit_draft", { id, text, if_text: draft.was() });
    const saved = text.trim() ? text : ""; // as the host stores it beside an attachment
    latest = latest && { ...latest, text: saved };
    draft.set(saved, draft.field.value === text ? undefined : draft.field.value);
    return saved;
  }

  const theirs = h("blockquote", { class: "text", hidden: true });
  function showTheirs() {
    if (!draft || !latest) return;
    theirs.hidden = draft.edited() === undefined;
    fill(theirs, h("b", "", t("Their text: ")), latest.text);
    draft.set(latest.text, draft.edited());
    draft.field.focus();
  }

  const approver = action(first.state === "draft" ? t("Approve") : t("Send again"), "primary", () =>
    page.approve([row]),
  );
  const rejecter = action(t("Reject"), "", () => page.reject([row]));
  for (const button of [approver, rejecter]) button.ariaLabel = `${button.textContent} ${id}`;
  const saver = action(t("Save"), "", async () => {
    if (!flagIfEmpty()) await save().then(() => toast(t("Saved.")));
  });
  const reader = h("button", { class: "small", click: showTheirs }, t("Show it"));
  const discard = () => draft?.set(latest?.text ?? "");
  const discarder = h("button", { class: "small", click: discard }, t("Discard my edit"));
  const bar = decisionBar(approver, rejecter, saver);
  const box = h("input", { type: "checkbox", "aria-label": t("Select reply {}", id) });
  box.addEventListener("change", page.changed);
  const state = h("span", "state");
  const parts = partsOf(first);
  const problem = h("p", "problem", said(first.error));

  /** What has become of it since the row was made. */
  function outcome() {
    if (!latest) return t("It is no longer stored.");
    if (awaitsOperator(latest) && latest.error) return t("Not sent: {}", said(latest.error));
    return replyStates[latest.state]?.[0] ?? latest.state;
  }

  function render() {
    const hasEdit = draft?.edited() !== undefined;
    fill(state, badge(replyStates, latest?.state ?? first.state));
    saver.hidden = !hasEdit;
    box.disabled = !isOpen();
    box.checked &&= isOpen();
    if (draft) draft.field.readOnly = !isWaiting();
    row.node.classList.toggle("past", hasMoved() && !hasEdit);
    if (isWaiting()) bar.say(isRewritten() ? t("Someone else has edited it.") : "", reader);
    else if (hasEdit) bar.say(t("Decided elsewhere. Your edit was not sent."), discarder);
    else bar.say(outcome());
    page.changed();
  }

  /** @type {ReplyRow} */
  const row = {
    reply: first,
    box,
    node: h(
      "article",
      "row item reply",
      h(
        "div",
        "byline",
        awaitsOperator(first) && box,
        state,
        h("span", "", `#${id}`),
        first.parts > 1 && h("span", "", t("part {} of {}", first.part + 1, first.parts)),
        ago(first.time),
        h("span", "where", chatLink(first.stream_id)),
      ),
      trigger && quotation(trigger),
      theirs,
      draft?.field ?? h("p", "text", first.text),
      first.state === "draft" && parts,
      attachmentList(first.attachments),
      problem,
      (awaitsOperator(first) || !!draft) && bar.node,
    ),
    update(reply) {
      latest = reply;
      if (!latest) draftEdits.keep(id);
      if (draft && latest && latest.text === draft.edited()) draft.set(latest.text, latest.text);
      if (draft && latest && !isWaiting() && draft.edited() === undefined) draft.set(latest.text);
      render();
    },
    isOutdated: hasMoved,
    isOpen,
    flagIfEmpty,
    save,
    decided(state) {
      isDecided = true;
      latest = latest && { ...latest, state };
      if (state === "rejected") discard();
      render();
    },
  };
  render();
  return row;
}
