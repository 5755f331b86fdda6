// Money by day, task and conversation. What has no price is left out, and never shown as 0.
import { h } from "../public/dom.js";
import { bar, card, streamLink } from "./widgets.js";
import { money, t } from "./words.js";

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
