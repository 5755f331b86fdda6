// Sums of money and tokens. What has no price is a dash, and never 0.
import { h } from "../../public/dom.js";
import { ask, ifMissing } from "../host.js";
import { liveList } from "../live.js";
import { fact } from "../widgets.js";
import { compact, money, t } from "../words.js";

/** @param {CostSum} sum */
export const costOf = ({ cost }) => (cost === null ? "–" : money(cost));

/** @param {CostSum} sum */
function brief(sum) {
  const tokens = t("{} tokens", compact(sum.tokens));
  return sum.cost === null ? tokens : [money(sum.cost), h("span", "faint small", ` · ${tokens}`)];
}

/** What one conversation has used, today and in 30 days. @param {string} streamId */
export function chatCosts(streamId) {
  const node = h("div", "chat-costs");
  const show = liveList(node, (/** @type {CostSum[]} */ [today, month]) =>
    h("dl", "facts", fact(t("Today"), brief(today)), fact(t("30 days"), brief(month))),
  );
  /** @param {number} days */
  const totalOf = async (days) => (await ask("costs", { stream_id: streamId, days })).total;
  return {
    node,
    async refresh() {
      const totals = await Promise.all([totalOf(1), totalOf(30)]).catch(ifMissing);
      show(totals ? [totals] : []);
    },
  };
}
