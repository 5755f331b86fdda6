import { h } from "../public/dom.js";
import { locale } from "../public/preferences.js";
import { chart, sum } from "../parts/chart.js";
import { costCards } from "../parts/costs.js";
import { ask, isUnhealthy } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { address, bar, card, empty, fact, heading, tabs } from "../parts/widgets.js";
import { ago, badge, compact, count, duration, outcomes, preview, t } from "../parts/words.js";

const HOUR = 3600;
const period = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });

const spans = [
  { label: t("24 hours"), hours: 24, hoursPerColumn: 1 },
  { label: t("7 days"), hours: 7 * 24, hoursPerColumn: 6 },
  { label: t("30 days"), hours: 30 * 24, hoursPerColumn: 24 },
];

const kinds = [
  { label: t("Answered"), tone: "accent" },
  { label: t("Silent"), tone: "quiet" },
  { label: t("Failed"), tone: "bad" },
];

/** An index into `kinds`. @param {Activity} row */
function kindOf({ outcome }) {
  if (outcome === "replied" || outcome === "drafted") return 0;
  return outcome === "failed" || outcome === "retry" ? 2 : 1;
}

/** @param {Activity[]} rows */
const turnsOf = (rows) => sum(rows.map((row) => row.turns));

/** @param {Activity[]} rows */
const tokensOf = (rows) => sum(rows.map((row) => row.tokens));

/** @param {Activity[]} rows */
const byKind = (rows) =>
  kinds.map((_, kind) => turnsOf(rows.filter((row) => kindOf(row) === kind)));

/**
 * The time at which the current column ends. A column of one day starts at local midnight.
 * @param {number} hoursPerColumn
 */
function endOfColumn(hoursPerColumn) {
  const hoursLeft = hoursPerColumn - (new Date().getHours() % hoursPerColumn);
  return (Math.floor(Date.now() / 1000 / HOUR) + hoursLeft) * HOUR;
}

/** @param {Activity[]} rows @param {number} end @param {typeof spans[0]} span */
function columnsOf(rows, end, { hours, hoursPerColumn }) {
  /** @type {Intl.DateTimeFormatOptions} */
  const format = hours > 24 ? { month: "short", day: "numeric" } : { timeStyle: "short" };
  return Array.from({ length: hours / hoursPerColumn }, (_, index) => {
    const start = end - (hours - index * hoursPerColumn) * HOUR;
    const stop = start + hoursPerColumn * HOUR;
    return {
      label: new Date(start * 1000).toLocaleString(locale, format),
      title: period.formatRange(start * 1000, stop * 1000),
      rows: rows.filter(({ time }) => time >= start && time < stop),
    };
  });
}

/** @param {Activity[]} rows */
function silences(rows) {
  const silent = rows.filter((row) => kindOf(row) !== 0);
  const tallies = [...new Set(silent.map((row) => row.outcome))]
    .map((name) => ({ name, turns: turnsOf(silent.filter((row) => row.outcome === name)) }))
    .sort((a, b) => b.turns - a.turns);
  if (!tallies.length) return empty("conversations", t("No silences in this time"));
  return tallies.map(({ name, turns }) =>
    h(
      "div",
      { class: "gauge", title: outcomes[name]?.[2] },
      h("span", "", outcomes[name]?.[0] ?? name),
      bar(turns / tallies[0].turns, name === "failed" || name === "retry" ? "bad" : "quiet"),
      count(turns),
    ),
  );
}

/** @param {{rows: Activity[], end: number, span: typeof spans[0], costs: Costs}} activity */
function figures({ rows, end, span, costs }) {
  const columns = columnsOf(rows, end, span);
  const turns = turnsOf(rows);
  const share = (/** @type {number} */ part) =>
    turns ? `${Math.round((part / turns) * 100)}%` : "–";
  const turnColumns = columns.map((column) => ({ ...column, values: byKind(column.rows) }));
  const tokenColumns = columns.map((column) => ({ ...column, values: [tokensOf(column.rows)] }));
  return h(
    "div",
    "figures",
    h(
      "dl",
      "card facts large",
      fact(t("Turns"), count(turns)),
      fact(t("Answered"), share(byKind(rows)[0])),
      fact(t("Tokens"), compact(tokensOf(rows))),
      fact(t("Tokens a turn"), turns ? count(Math.round(tokensOf(rows) / turns)) : "–"),
    ),
    card(t("Turns"), chart(kinds, turnColumns)),
    card(t("Tokens"), chart([{ label: t("Tokens"), tone: "model" }], tokenColumns)),
    card(t("Why it stayed silent"), silences(rows)),
    costCards(costs),
  );
}

/** What needs the operator: a sentence and where to go. @param {Status} status */
function concernsOf({ chat, plugins, models }) {
  const drafts = chat.replies?.draft ?? 0;
  const unhealthy = plugins.filter(isUnhealthy).map((plugin) => plugin.name);
  const undelivered = ["unknown", "failed", "expired"].filter((state) => chat.replies?.[state]);
  const lost = sum(undelivered.map((state) => chat.replies?.[state] ?? 0));
  return [
    models.some((model) => model.rehearsal) && [
      t("No model is set, so the offline rehearsal answers."),
      address("settings", { find: "model." }),
    ],
    unhealthy.length && [t("Plugins in trouble: {}", unhealthy.join(", ")), address("plugins")],
    drafts && [t("Drafts that wait for you: {}", count(drafts)), address("outbox")],
    lost && [
      t("Replies that may not have arrived: {}", count(lost)),
      address("outbox", { state: undelivered[0] }),
    ],
  ].filter((concern) => Array.isArray(concern));
}

/** @param {Trace} trace */
function latestTurn({ id, outcome, stream_id, time, messages, reason }) {
  const last = messages.at(-1);
  return h(
    "a",
    { class: "row brief", href: address("turn", { id }) },
    h("span", "", badge(outcomes, outcome)),
    h("span", "stream clip", stream_id),
    h("span", "clip", last ? preview(last) : reason),
    ago(time),
  );
}

/** @param {URLSearchParams} query @returns {Page} */
export function overview(query) {
  const span = spans.find(({ hours }) => hours === Number(query.get("hours"))) ?? spans[0];
  const title = t("Overview");
  const [uptime, concerns, charts, latest] = [h("span"), h("div", "concerns"), h("div"), h("div")];
  const showFigures = liveList(charts, figures);
  const showConcerns = liveList(concerns, (/** @type {string[]} */ [text, href]) =>
    h("a", { class: "notice warning", href }, text),
  );
  const showLatest = liveList(latest, latestTurn, () =>
    empty(
      "playground",
      t("The bot has had no turn yet"),
      h("a", { href: address("playground") }, t("Write to it in the playground")),
    ),
  );
  const choices = tabs(
    spans.map((each) => [each.label, address("overview", { hours: each.hours }), each === span]),
  );
  return {
    title,
    node: h(
      "div",
      "page",
      heading(title, uptime, choices),
      concerns,
      charts,
      h("section", "card flush", h("h2", "", t("Latest turns")), latest),
    ),
    async refresh(status) {
      const [rows, costs, traces] = await Promise.all([
        ask("activity", { hours: span.hours }),
        ask("costs", { days: span.hours / 24, limit: 10 }),
        ask("traces", { limit: 8 }),
      ]);
      const running = duration(status.uptime_seconds * 1000);
      uptime.textContent = t("Version {}, running for {}", status.version, running);
      showConcerns(concernsOf(status));
      const end = endOfColumn(span.hoursPerColumn);
      const start = end - span.hours * HOUR;
      showFigures([{ rows: rows.filter((row) => row.time >= start), span, end, costs }]);
      showLatest(traces);
    },
  };
}
