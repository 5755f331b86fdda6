// What has become of a reply, and of the drafts that a turn wrote.
import { h } from "../../public/dom.js";
import { address } from "../widgets.js";
import { badge, outcomes, said, t } from "../words.js";

const onItsWay = t("No reply yet: its draft was approved, and is on its way");

/** @type {import("../words.js").Terms} The sentence is for a turn whose draft has that state. */
export const replyStates = {
  draft: [t("Draft"), "warning"],
  queued: [t("Queued"), "accent", onItsWay],
  sending: [t("Sending"), "accent", onItsWay],
  unknown: [t("Unknown"), "warning", t("Its draft was approved, and may not have arrived")],
  failed: [t("Failed"), "bad", t("No reply: its draft was approved, but could not be sent")],
  expired: [t("Expired"), "bad", t("No reply: its draft was approved, but expired unsent")],
  sent: [t("Sent"), "good", t("The bot replied: its draft was approved and sent")],
  approved: [t("Approved"), "good", t("The bot replied: its draft was approved")],
  rejected: [t("Rejected"), "quiet", t("No reply: its draft was rejected")],
};

/** Whether the operator has decided on the turn's draft, which outdates its `reason`.
 * @param {{fate?: string}} trace */
export const isDecided = ({ fate }) => !!fate && fate !== "draft";

/** @param {{state: string}} reply */
export const isFinal = ({ state }) => ["sent", "approved", "rejected"].includes(state);

/** @param {{state: string}} reply */
export const awaitsOperator = ({ state }) =>
  ["draft", "unknown", "failed", "expired"].includes(state);

/** A turn's label, tone and sentence as things stand now.
 * @param {{outcome: string, fate?: string}} trace @returns {[string, Tone, string?]} */
export function outcomeOf(trace) {
  const term = isDecided(trace) ? replyStates[trace.fate ?? ""] : outcomes[trace.outcome];
  return term ?? [trace.outcome, "quiet", trace.outcome];
}

/** What has become of one of a turn's replies, if it was a draft.
 * @param {Fate | undefined} fate @param {string} stream */
export function fateOf(fate, stream) {
  if (!fate) return null;
  const link = { href: address("outbox", { stream, state: fate.state }) };
  return h(
    "div",
    "item fate",
    fate.text != null && h("p", "faint small", t("An operator changed it to:")),
    fate.text != null && h("blockquote", "text", fate.text),
    h(
      "p",
      "byline",
      fate.state !== "draft" && badge(replyStates, fate.state),
      said(fate.error),
      awaitsOperator(fate) && h("a", link, t("Decide in the Outbox")),
    ),
  );
}
