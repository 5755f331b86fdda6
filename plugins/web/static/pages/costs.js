import { h } from "../public/dom.js";
import { budgets } from "../parts/overview/budgets.js";
import { dayColumns, dayName, zoneNote } from "../parts/overview/calendar.js";
import { chart, MONEY, sum } from "../parts/overview/chart.js";
import { costOf } from "../parts/overview/costs.js";
import { currentSettings } from "../parts/settings/current-settings.js";
import { foldedList } from "../parts/overview/folded-list.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { offsetPager, PAGE_SIZE } from "../parts/paging.js";
import { asInId, chatLink } from "../parts/who.js";
import {
  address,
  bar,
  card,
  empty,
  fact,
  heading,
  searchBox,
  tabs,
} from "../parts/widgets.js";
import { compact, count, t } from "../parts/words.js";

const spans = [
  { label: t("Today"), days: 1 },
  { label: t("7 days"), days: 7 },
  { label: t("30 days"), days: 30 },
  { label: t("90 days"), days: 90 },
];

/** @param {CostSum} total */
function totals(total) {
  const { calls, tokens, cached_tokens, prompt_tokens, unpriced_calls, estimated_calls } = total;
  const cached = prompt_tokens ? `${Math.round((cached_tokens / prompt_tokens) * 100)}%` : "–";
  const notes = [
    total.cost !== null &&
      unpriced_calls &&
      t("Calls that had no price, and are not in the cost: {}.", count(unpriced_calls)),
    estimated_calls && t("Calls whose tokens are estimated: {}.", count(estimated_calls)),
  ];
  return h(
    "section",
    "card",
    h(
      "dl",
      "facts large",
      fact(t("Cost"), costOf(total)),
      fact(t("Tokens"), compact(tokens)),
      fact(t("Calls"), count(calls)),
      fact(t("Input from the cache"), cached),
    ),
    h("p", "faint small", notes.filter(Boolean).join(" ")),
  );
}

/** @param {string[]} tasks */
function priceNotice(tasks) {
  const links = tasks.map((task) => {
    const href = address("settings", { section: `model.${task}`, key: "price_in" });
    return h("a", { class: "button", href }, t("Set prices for {}", task));
  });
  const text = t(
    "A model with no price is counted in tokens alone. Copy the prices from your provider, for a million tokens, and money is counted from then on.",
  );
  return h("div", "notice warning item", h("p", "", text), h("div", "tools", links));
}

/** @param {{label: string, title: string, rows: CostSum[]}[]} columns */
function charts(columns) {
  /** @param {(sum: CostSum) => number} measure */
  const measured = (measure) =>
    columns.map((column) => ({ ...column, values: [sum(column.rows.map(measure))] }));
  const isPriced = columns.some(({ rows }) => rows.some(({ cost }) => cost !== null));
  return h(
    "div",
    "side-by-side",
    isPriced &&
      card(
        t("Cost by day"),
        chart(
          [{ label: t("Cost"), tone: "accent" }],
          measured(({ cost }) => cost ?? 0),
          MONEY,
        ),
      ),
    card(
      t("Tokens by day"),
      chart(
        [{ label: t("Tokens"), tone: "model" }],
        measured(({ tokens }) => tokens),
      ),
    ),
  );
}

/** @typedef {CostSum & {share: number}} Share */

/**
 * Each sum with its share of the whole, which is the largest of them unless it is given. It goes
 * by money, or with no price by tokens.
 * @param {CostSum[]} sums @param {CostSum} [whole] @returns {Share[]}
 */
function sharesOf(sums, whole) {
  const all = whole ? [whole] : sums;
  const isPriced = all.some(({ cost }) => cost);
  /** @param {CostSum} each */
  const size = (each) => (isPriced ? (each.cost ?? 0) : each.tokens);
  const most = Math.max(Number.MIN_VALUE, ...all.map(size));
  return sums.map((each) => ({ ...each, share: Math.round((size(each) / most) * 100) / 100 }));
}

/** @param {Share} share */
function shareRow(share) {
  const { day, task, stream_id: stream } = share;
  return h(
    "div",
    "row share",
    h("span", "text", stream ? chatLink(stream) : day ? dayName(day) : task),
    bar(share.share, "model"),
    h("span", "faint", t("{} tokens", compact(share.tokens))),
    h("b", "", costOf(share)),
  );
}

/**
 * The list of conversations. It is far down the page, so paging keeps the page where it is.
 * @param {URLSearchParams} query @param {number} days @param {() => Promise<void>} refresh
 */
function conversationList(query, days, refresh) {
  let offset = Math.max(Math.floor(Number(query.get("offset"))) || 0, 0);
  const search = searchBox(t("Find a conversation"), query.get("search"), () => moveTo(0));
  /** @param {number} offset @returns {string} */
  const from = (offset) => address("costs", { days, search: search.value, offset });

  /** @param {number} place */
  function moveTo(place) {
    offset = place;
    history.replaceState(null, "", from(offset));
    return refresh();
  }

  /** @param {Event} event */
  async function turnPage(event) {
    const href = event.target instanceof Element && event.target.getAttribute("href");
    if (!href) return;
    event.preventDefault();
    await moveTo(Number(new URLSearchParams(href.split("?")[1]).get("offset")));
  }

  const [list, footer] = [h("div"), h("div", { class: "row", click: turnPage })];
  const showRows = liveList(list, shareRow, () =>
    empty("costs", t("No conversation with model calls found")),
  );
  const showPager = liveList(footer, (/** @type {import("../parts/paging.js").PagePlace} */ place) =>
    offsetPager(place, from),
  );
  return {
    node: h(
      "section",
      "card flush by-conversation",
      h("header", "", h("h2", "", t("By conversation")), search),
      footer,
      list,
    ),
    params: () => ({ search: asInId(search.value.trim()), offset, limit: PAGE_SIZE }),
    /** @param {Costs} costs @param {{search: string, offset: number}} asked */
    show({ conversations, conversation_count: all, total }, { search, offset: start }) {
      const place = { offset: start, total: all, search };
      showRows(sharesOf(conversations, total));
      showPager([place]);
      footer.hidden = all <= PAGE_SIZE && !start;
    },
  };
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function costs(query, refresh) {
  const { days } = spans.find((span) => span.days === Number(query.get("days"))) ?? spans[2];
  const title = t("Costs");
  const [zone, notice, summary, figures] = [h("span"), h("div"), h("div"), h("div")];
  const showNotice = liveList(notice, priceNotice);
  const showTotals = liveList(summary, totals);
  const showCharts = liveList(figures, charts);
  const [byDay, byTask] = [foldedList(shareRow, 7), foldedList(shareRow, 7)];
  const limits = budgets();
  const conversations = conversationList(query, days, refresh);
  const choices = tabs(
    spans.map((span) => [span.label, address("costs", { days: span.days }), span.days === days]),
  );
  const tables = h(
    "div",
    "side-by-side",
    days > 1 && h("section", "card flush", h("h2", "", t("By day")), byDay.node),
    h("section", "card flush", h("h2", "", t("By task")), byTask.node),
  );
  return {
    title,
    node: h(
      "div",
      "page",
      heading(title, zone, choices),
      notice,
      summary,
      limits.node,
      figures,
      tables,
      conversations.node,
    ),
    async refresh(status) {
      const params = conversations.params();
      const [costs, { sections }] = await Promise.all([
        ask("costs", { days, ...params }),
        currentSettings({ status }),
      ]);
      await limits.refresh(sections, status.troubles ?? []);
      const calendar = status.chat.costs;
      const unpriced = status.models.filter((model) => !model.rehearsal && !model.has_price);
      zone.textContent = calendar ? zoneNote(calendar) : "";
      showNotice(unpriced.length ? [unpriced.map(({ task }) => task)] : []);
      showTotals([costs.total]);
      showCharts(
        calendar && days > 1 && costs.total.calls ? [dayColumns(costs.days, days, calendar)] : [],
      );
      byDay.show(sharesOf(costs.days));
      byTask.show(sharesOf(costs.tasks));
      tables.hidden = !costs.total.calls;
      conversations.show(costs, params);
    },
  };
}
