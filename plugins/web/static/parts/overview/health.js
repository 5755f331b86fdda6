// The card that says what is wrong, or that nothing is.
import { h } from "../../public/dom.js";
import { toast } from "../actions.js";
import { concernsOf } from "./concerns.js";
import { currentSettings } from "../settings/current-settings.js";
import { modelTest } from "../settings/findings.js";
import { foldedList } from "./folded-list.js";
import { ask } from "../host.js";
import { address } from "../widgets.js";
import { ago, said, t } from "../words.js";

/** @typedef {import("./concerns.js").Concern} Concern */

const UNFOLDED = 8;

/** @param {Concern} concern @param {() => Promise<void>} refresh */
function concernRow({ tone, title, advice, detail, since, links, test: task }, refresh) {
  /** A test that passes ends the trouble, and this row with it. @param {ModelReport} report */
  function tested({ works }) {
    if (works) toast(t("The model works."));
    refresh();
  }
  const test = task ? modelTest(task, () => [], tested) : null;
  return h(
    "article",
    `row concern ${tone}`,
    h(
      "div",
      "item",
      h("h3", "text", title),
      h("p", "", advice),
      h("p", "faint small text", detail && said(detail)),
      !!since && h("p", "faint small", t("Began:"), " ", ago(since)),
    ),
    h(
      "div",
      "tools",
      links.map(([label, href]) => h("a", { class: "button", href }, label)),
      test?.button,
    ),
    test?.node,
  );
}

/** @param {Status} status */
async function isSwitchedOff(status) {
  const { sections } = await currentSettings({ status });
  const chatter = sections.find((section) => section.name === "plugin");
  return chatter?.options.find((option) => option.name === "enabled")?.value === false;
}

/** @param {Status} status */
async function lastErrorOf({ chat }) {
  // What is wrong must be shown even if the store cannot be read.
  const latest = chat.unanswered ? await ask("unanswered", { limit: 1 }).catch(() => null) : null;
  return latest?.items[0]?.error;
}

/** @param {() => Promise<void>} refresh */
export function health(refresh) {
  const verdict = h("h2");
  const list = foldedList(
    (/** @type {Concern} */ concern) => concernRow(concern, refresh),
    UNFOLDED,
  );
  const node = h(
    "section",
    { class: "card flush health", hidden: true },
    h("header", "", verdict, h("a", { href: address("setup") }, t("Guided set-up"))),
    list.node,
  );
  return {
    node,
    /** @param {Status} status */
    async refresh(status) {
      const [isOff, lastError] = await Promise.all([isSwitchedOff(status), lastErrorOf(status)]);
      const concerns = concernsOf(status, { lastError, isOff });
      verdict.className = concerns[0]?.tone ?? "good";
      verdict.textContent = concerns.length ? t("Needs your attention") : t("All is well");
      list.show(concerns);
      node.hidden = false;
    },
  };
}
