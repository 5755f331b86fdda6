// guard's budgets, and how much of each is used.
import { h } from "../../public/dom.js";
import { foldedList } from "./folded-list.js";
import { ask } from "../host.js";
import { chatLink } from "../who.js";
import { address, bar } from "../widgets.js";
import { badge, count, money, t } from "../words.js";

/** @type {Record<string, string>} */
const names = {
  daily_cost: t("Money in 24 hours"),
  daily_tokens: t("Tokens in 24 hours"),
  daily_cost_per_conversation: t("Money for each conversation"),
  daily_tokens_per_conversation: t("Tokens for each conversation"),
  daily_cost_per_sender: t("Money for each sender"),
  daily_tokens_per_sender: t("Tokens for each sender"),
};

/** @type {import("../words.js").Terms} */
const states = {
  nearly: [t("Nearly spent"), "warning"],
  cheaper: [t("On the cheaper model"), "warning"],
  spent: [t("Spent"), "bad"],
};

/** @param {string} option */
export const budgetName = (option) => names[option] ?? option;

/** @param {string} option */
const isMoney = (option) => option.includes("_cost");

/** An amount in the budget's unit. @param {string} option @param {number} amount */
export const amountOf = (option, amount) => (isMoney(option) ? money : count)(amount);

/** Reads guard's counter as guard does. @param {string} option A budget over all. */
async function usedOf(option) {
  const { total } = await ask("count", {
    key: `guard:${option}::`,
    amount: 0,
    window_seconds: 24 * 3600,
    spent_today: { unit: isMoney(option) ? "millionths" : "tokens" },
  });
  return isMoney(option) ? total / 1e6 : total;
}

/**
 * @typedef {object} Budget
 * @property {string} section
 * @property {string} key In a chat's section it is guard.OPTION.
 * @property {string} option
 * @property {number} limit
 * @property {number} [used] Known only for a budget over all.
 * @property {string} [state] That of its trouble.
 */

/**
 * Those of [plugin.guard], and then those of each chat's section.
 * @param {Section[]} sections @returns {Budget[]}
 */
function budgetsIn(sections) {
  const own = sections.filter(({ name }) => name === "plugin.guard");
  const chats = own.length ? sections.filter(({ name }) => name.startsWith("chat.")) : [];
  return [...own, ...chats].flatMap(({ name: section, options }) =>
    options
      .filter(({ is_set, value }) => is_set && Number(value) > 0)
      .map(({ name: key, value }) => ({
        section,
        key,
        option: key.replace(/^guard\./, ""),
        limit: Number(value),
      }))
      .filter(({ option }) => option in names)
      .sort((a, b) => Object.keys(names).indexOf(a.option) - Object.keys(names).indexOf(b.option)),
  );
}

/** @param {Budget} budget */
function budgetRow({ section, key, option, limit, used, state }) {
  const most = amountOf(option, limit);
  const href = address("settings", { section, key });
  return h(
    "div",
    "row budget",
    h(
      "span",
      "tools",
      h("a", { href }, budgetName(option)),
      key !== option && h("code", "faint text", section.slice("chat.".length)),
      !!state && badge(states, state),
    ),
    used === undefined
      ? h("span")
      : bar(Math.min(used / limit, 1), states[state ?? ""]?.[1] ?? "good"),
    h(
      "span",
      "",
      used === undefined ? t("At most {}", most) : t("{} of {} used", amountOf(option, used), most),
    ),
  );
}

/** A conversation that is at or near a budget of its own. @param {Trouble} trouble */
function chatRow({ state, data: { option = "", stream_id = "", limit } = {} }) {
  return h(
    "div",
    "row budget",
    h("span", "tools", chatLink(stream_id), badge(states, state)),
    h("span", "faint", budgetName(option)),
    h("span", "", t("At most {}", amountOf(option, Number(limit)))),
  );
}

export function budgets() {
  const [limits, chats] = [foldedList(budgetRow, 6), foldedList(chatRow, 5)];
  const setter = h("a", "", t("Set a budget"));
  const note = h("p", "row faint");
  return {
    node: h(
      "section",
      "card flush",
      h("header", "", h("h2", "", t("Budgets")), setter),
      note,
      limits.node,
      chats.node,
    ),
    /** @param {Section[]} sections @param {Trouble[]} troubles */
    async refresh(sections, troubles) {
      const raised = troubles.filter(({ name, kind }) => name === "guard" && kind === "budget");
      const all = budgetsIn(sections);
      for (const budget of all.filter(
        ({ key }) => key === "daily_tokens" || key === "daily_cost",
      )) {
        budget.used = await usedOf(budget.option);
        budget.state = raised.find(({ subject }) => subject === budget.option)?.state;
      }
      limits.show(all);
      chats.show(raised.filter(({ data }) => data?.stream_id));
      const hasGuard = sections.some(({ name }) => name === "plugin.guard");
      setter.href = hasGuard
        ? address("settings", { section: "plugin.guard", key: "daily_tokens" })
        : address("plugins");
      if (!hasGuard) note.textContent = t("Budgets need the plugin guard, which is off.");
      else
        note.textContent = all.length
          ? ""
          : t("No budget is set, so nothing limits what the bot spends.");
    },
  };
}
