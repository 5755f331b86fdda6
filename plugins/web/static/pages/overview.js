import { h } from "../public/dom.js";
import { dayColumns, dayName, endOfHour, hourColumns, zoneNote } from "../parts/overview/calendar.js";
import { chart, sum } from "../parts/overview/chart.js";
import { costOf } from "../parts/overview/costs.js";
import { health } from "../parts/overview/health.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { address, bar, card, empty, fact, heading, tabs } from "../parts/widgets.js";
import { chatLabel } from "../parts/who.js";
import {
  ago,
  badge,
  compact,
  count,
  duration,
  outcomes,
  preview,
  said,
  t,
} from "../parts/words.js";

const spans = [
  { label: t("24 hours"), days: 0 },
  { label: t("7 days"), days: 7 },
  { label: t("30 days"), days: 30 },
];

const ANSWERS = ["replied", "drafted", "command"];

// A message may have many failed turns, or share one. It is counted once, as in the list of
// unanswered messages, and they are not.
const NOT_SILENCES = [...ANSWERS, "retry", "failed", "unanswered", "reset", "erased"];

/** @param {Activity} row */
const isSilence = (row) => !NOT_SILENCES.includes(row.outcome);

/** @param {Activity[]} rows */
const turnsOf = (rows) => sum(rows.map((row) => row.turns));

const kinds = [
  { label: t("Answered"), tone: "accent" },
  { label: t("Silent"), tone: "quiet" },
  { label: t("Still unanswered"), tone: "bad" },
];

/** A number for each of `kinds`. @param {Activity[]} rows */
const byKind = (rows) => [
  turnsOf(rows.filter((row) => ANSWERS.includes(row.outcome))),
  turnsOf(rows.filter(isSilence)),
  sum(rows.map((row) => row.messages)),
];

/** @param {Activity[]} rows */
function silences(rows) {
  const tallies = [...new Set(rows.filter(isSilence).map((row) => row.outcome))]
    .map((name) => ({ name, turns: turnsOf(rows.filter((row) => row.outcome === name)) }))
    .sort((a, b) => b.turns - a.turns);
  if (!tallies.length) return empty("conversations", t("No silences in this time"));
  return tallies.map(({ name, turns }) =>
    h(
      "div",
      { class: "gauge", title: outcomes[name]?.[2] },
      h("span", "", outcomes[name]?.[0] ?? name),
      bar(turns / tallies[0].turns, "quiet"),
      count(turns),
    ),
  );
}

/** @param {{rows: Activity[], spent: CostSum, calendar: Calendar}} today */
function todayCard({ rows, spent, calendar }) {
  const link = (/** @type {string} */ text) =>
    h("a", { href: address("costs", { days: 1 }) }, text);
  return h(
    "section",
    "card today",
    h(
      "header",
      "",
      h("h2", "", t("Today, {}", dayName(calendar.day))),
      h("span", "faint small", zoneNote(calendar)),
    ),
    h(
      "dl",
      "facts large",
      byKind(rows).map((number, index) => fact(kinds[index].label, count(number))),
      fact(t("Tokens"), link(compact(spent.tokens))),
      fact(t("Cost"), link(costOf(spent))),
    ),
  );
}

/** @param {{label: string, title: string, rows: Activity[]}[]} columns */
function figures(columns) {
  const turns = columns.map((column) => ({ ...column, values: byKind(column.rows) }));
  const tokens = columns.map((column) => ({
    ...column,
    values: [sum(column.rows.map((row) => row.tokens))],
  }));
  return h(
    "div",
    "figures",
    card(t("Activity"), chart(kinds, turns)),
    card(t("Tokens used in turns"), chart([{ label: t("Tokens"), tone: "model" }], tokens)),
    card(t("Why it stayed silent"), silences(columns.flatMap((column) => column.rows))),
  );
}

/** @param {Trace} trace */
function latestTurn({ id, outcome, stream_id, time, messages, reason }) {
  const last = messages.at(-1);
  return h(
    "a",
    { class: "row brief", href: address("turn", { id }) },
    h("span", "", badge(outcomes, outcome)),
    chatLabel(stream_id),
    h("span", "clip", last ? preview(last) : said(reason)),
    ago(time),
  );
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function overview(query, refresh) {
  const { days } = spans.find((span) => span.days === Number(query.get("days"))) ?? spans[0];
  const title = t("Overview");
  const [uptime, today, charts, latest] = [h("span"), h("div"), h("div"), h("div")];
  const state = health(refresh);
  const showToday = liveList(today, todayCard);
  const showFigures = liveList(charts, figures);
  const showLatest = liveList(latest, latestTurn, () =>
    empty(
      "playground",
      t("The bot has had no turn yet"),
      h("a", { href: address("playground") }, t("Write to it in the playground")),
    ),
  );
  const choices = tabs(
    spans.map((span) => [span.label, address("overview", { days: span.days }), span.days === days]),
  );
  return {
    title,
    node: h(
      "div",
      "page",
      heading(title, uptime, choices),
      state.node,
      today,
      charts,
      h("section", "card flush", h("h2", "", t("Latest turns")), latest),
    ),
    async refresh(status) {
      const running = duration(status.uptime_seconds * 1000);
      uptime.textContent = t("Version {}, running for {}", status.version, running);
      // This comes first, since the rest cannot be had from a store that fails.
      await state.refresh(status);
      if (!status.chat.costs) return;
      const { day, utc_offset, today: spent } = status.chat.costs;
      const calendar = { day, utc_offset };
      const [byDay, byHour, traces] = await Promise.all([
        ask("activity", { days: days || 1 }),
        days ? [] : ask("activity", { hours: 24 }),
        ask("traces", { limit: 8 }),
      ]);
      showToday([{ rows: byDay.filter((row) => row.day === day), spent, calendar }]);
      showFigures([
        days ? dayColumns(byDay, days, calendar) : hourColumns(byHour, 24, endOfHour(calendar)),
      ]);
      showLatest(traces);
    },
  };
}
