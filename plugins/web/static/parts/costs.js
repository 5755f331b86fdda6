// Sums of money and tokens. What has no price is a dash, and never 0.
import { h } from "../public/dom.js";
import { ask, ifMissing } from "./host.js";
import { liveList } from "./live.js";
import { bar, card, fact, streamLink } from "./widgets.js";
import { compact, money, t } from "./words.js";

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

/** @param {string} title @param {CostSum[]} sums @param {(sum: CostSum) => Child} nameOf */
function costCard(title, sums, nameOf) {
  const priced = sums.filter((sum) => sum.cost !== null);
  const most = Math.max(Number.MIN_VALUE, ...priced.map((sum) => sum.cost ?? 0));
  const rows = priced.map((sum) =>
    h(
      "div",
      "gauge money",
      h("span", "clip", nameOf(sum)),
      bar((sum.cost ?? 0) / most, "model"),
      money(sum.cost ?? 0),
    ),
  );
  return rows.length > 0 && card(title, rows);
}

/** @param {Costs} costs */
export function costCards({ days, tasks, conversations }) {
  return [
    costCard(t("Cost by day"), days, (sum) => sum.day),
    costCard(t("Cost by task"), tasks, (sum) => sum.task),
    costCard(t("Cost by conversation"), conversations, (sum) => streamLink(sum.stream_id ?? "")),
  ];
}
