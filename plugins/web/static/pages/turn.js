import { fill, h } from "../public/dom.js";
import { attachmentList, filesOf, quotation } from "../parts/chat/content.js";
import { fateOf, isDecided, isFinal, outcomeOf } from "../parts/outbox/fate.js";
import { ask, ifMissing } from "../parts/host.js";
import { noticeWords } from "../parts/chat/lines.js";
import { liveList } from "../parts/live.js";
import { waterfall } from "../parts/chat/waterfall.js";
import { chatLink } from "../parts/who.js";
import { card, empty, fact, heading } from "../parts/widgets.js";
import { badge, count, duration, fullTime, money, reasonOf, said, senderOf, t } from "../parts/words.js";

/** @type {Record<string, string>} */
const causes = {
  message: t("A message"),
  timer: t("The model's timer"),
  resume: t("A plugin"),
  job: t("A plugin's job"),
  notice: t("A notice"),
  manual: t("An operator"),
  retry: t("A retry"),
  recheck: t("The gate's second look"),
  send: t("A given text"),
  command: t("A command"),
  control: t("A reset or a mute"),
};

/** @type {import("../parts/words.js").Terms} */
const verdicts = {
  draft: [t("Held as a draft"), "warning"],
  retry: [t("Sent back to be written again"), "warning"],
  drop: [t("Dropped"), "warning"],
};

/** @param {Trace} trace */
function verdict(trace) {
  const [, tone, sentence] = outcomeOf(trace);
  const sections = trace.sections?.map((name) => `[${name}]`).join(", ");
  return h(
    "section",
    `card verdict ${tone}`,
    h(
      "div",
      "",
      h("h2", "", sentence),
      !isDecided(trace) && h("p", "text", said(reasonOf(trace))),
      !!sections && h("p", "text faint small", t("Settings that applied: {}", sections)),
    ),
    h(
      "dl",
      "facts",
      fact(t("Woken by"), causes[trace.cause] ?? trace.cause),
      fact(t("Decided by"), trace.decided_by || "–"),
      fact(t("Time"), duration(trace.ms)),
      fact(t("Tokens"), count(trace.tokens)),
      trace.cost != null && fact(t("Cost"), money(trace.cost)),
    ),
  );
}

/** @param {Message} message */
function cited(message) {
  return h(
    "div",
    "cited",
    message.quoted && quotation(message.quoted),
    h("p", "text", h("span", "faint", `${senderOf(message)}: `), message.text),
    filesOf(message),
  );
}

/** @param {Trace} trace */
function exchange({ messages, notice, replies, stream_id }) {
  const nothing = () => h("p", "faint", t("Nothing"));
  const read = notice ? [h("p", "text", noticeWords(notice))] : messages.map(cited);
  const written = replies.map(({ text, attachments, verdict, reason, fate }) => [
    h("p", "text", text),
    attachmentList(attachments),
    verdict in verdicts && h("p", "byline", badge(verdicts, verdict), said(reason ?? "")),
    fateOf(fate, stream_id),
  ]);
  return h(
    "div",
    "pair",
    card(t("It read"), read.length ? read : nothing()),
    card(t("It wrote"), written.length ? written : nothing()),
  );
}

/** @param {Trace} trace */
function steps(trace) {
  const phases = h("label", "inline small", h("input", { type: "checkbox" }), t("Show phases"));
  return h(
    "section",
    "card flush steps",
    h("header", "", h("h2", "", t("Steps")), phases),
    waterfall(trace),
  );
}

/** @param {URLSearchParams} query @returns {Page} */
export function turn(query) {
  const id = Number(query.get("id")) || 0;
  const title = t("Turn {}", id);
  const about = h("span", "byline");
  const node = h("div", "page", heading(title, about));
  const summary = h("div");
  const showSummary = liveList(summary, (/** @type {Trace} */ trace) =>
    h("div", "page", verdict(trace), exchange(trace)),
  );
  let mayChange = true; // only what becomes of its drafts
  return {
    title,
    node,
    async refresh() {
      if (!mayChange) return;
      const trace = await ask("trace", { id }).catch(ifMissing);
      mayChange = !!trace?.replies.some(({ fate }) => fate && !isFinal(fate));
      if (!trace) {
        const hint = t("A trace is kept for as long as keep_days says.");
        node.append(h("div", "card", empty("records", t("There is no such turn"), hint)));
        return;
      }
      showSummary([trace]);
      if (summary.parentNode) return;
      fill(about, chatLink(trace.stream_id), fullTime(trace.time));
      node.append(summary);
      if (trace.steps.length) node.append(steps(trace));
    },
  };
}
