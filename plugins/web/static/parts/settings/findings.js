// The test of a model, and what it found.
import { fill, h } from "../../public/dom.js";
import { action, explain } from "../actions.js";
import { ask } from "../host.js";
import { badge, count, money, said, t } from "../words.js";

/** @type {import("../words.js").Terms} */
const results = {
  ok: [t("Works"), "good"],
  note: [t("Note"), "warning"],
  failed: [t("Failed"), "bad"],
};

/** @type {Record<string, string>} */
const checks = {
  endpoint: t("Connection"),
  key: t("API key"),
  tools: t("Tool calls"),
  pictures: t("Seeing pictures"),
  caching: t("Caching"),
  usage: t("Token counts"),
  adapted: t("Workaround"),
  speech: t("Hearing speech"),
  vectors: t("Vectors"),
};

/** @param {ModelReport} report */
function findings({ works, findings, calls, tokens, cost }) {
  const rows = findings.map(({ check, result, text, advice }) =>
    h(
      "li",
      "",
      badge(results, result),
      h(
        "div",
        "",
        h("p", "text", h("b", "", checks[check] ?? check), " · ", said(text)),
        h("p", "faint text", said(advice ?? "")),
      ),
    ),
  );
  const used = t("Calls: {}. Tokens: {}.", count(calls), count(tokens));
  return h(
    "div",
    "findings",
    works
      ? h("p", "notice good", t("The model works."))
      : h("p", "notice bad", t("The model does not work with these settings.")),
    h("ul", "", rows),
    h("p", "faint small", used, !!cost && [" ", t("Cost: {}.", money(cost))]),
  );
}

/**
 * A button that tests a model with the unsaved changes, and the place of its findings.
 * @param {string} task @param {() => SettingChange[]} changes
 * @param {(report: ModelReport) => void} [done]
 */
export function modelTest(task, changes, done) {
  const node = h("div", { role: "status" });
  let round = 0;

  /** Findings are true only of the settings that were tested, so an edit clears them. */
  function clear() {
    round++;
    fill(node);
  }

  async function test() {
    const own = ++round;
    fill(node, h("p", "faint", t("Asking the model…")));
    const unstamped = changes().map((change) => ({ ...change, if_stamp: undefined }));
    try {
      const report = await ask("check_model", { task, changes: unstamped });
      if (own !== round) return;
      fill(node, findings(report));
      done?.(report);
    } catch (error) {
      if (own === round) fill(node, h("p", "notice bad", explain(error)));
    }
  }
  return { button: action(t("Test"), "", test), node, run: test, clear };
}
