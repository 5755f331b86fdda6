// A chart of stacked columns, made of plain boxes so that it follows the width and the theme.
import { h } from "../../public/dom.js";
import { compact, count, money } from "../words.js";

/**
 * @typedef {{label: string, tone: string}} Series
 * @typedef {{label: string, title: string, values: number[]}} Column A value for each series.
 */

/**
 * @typedef {(value: number) => string} Format
 * @typedef {{exact: Format, brief: Format, isWhole?: boolean}} Unit
 */

/** @type {Unit} */
const COUNTS = { exact: count, brief: compact, isWhole: true };

/** @type {Unit} */
export const MONEY = { exact: money, brief: money };

/**
 * The least round number that is no less than `most`. In a whole unit its half is whole too.
 * @param {number} most @param {Unit} unit
 */
function ceiling(most, unit) {
  const power = 10 ** Math.floor(Math.log10(most || 1));
  const round = [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].map((factor) => factor * power);
  return round.find((each) => each >= most && (!unit.isWhole || each % 2 === 0)) ?? most;
}

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {Series[]} series @param {Column} column @param {number} top @param {Unit} unit */
function stack(series, column, top, unit) {
  const blocks = column.values.map((value, index) => {
    const block = h("i", series[index].tone);
    block.style.height = `${(value / top) * 100}%`;
    return value > 0 && block;
  });
  const lines = series.map(({ label }, index) => `${label}: ${unit.exact(column.values[index])}`);
  return h("div", { title: [column.title, ...lines].join("\n") }, blocks);
}

/** @param {Series[]} series @param {Column[]} columns @param {Unit} unit */
export function chart(series, columns, unit = COUNTS) {
  const top = ceiling(Math.max(...columns.map((column) => sum(column.values))), unit);
  const stacks = columns.map((column) => stack(series, column, top, unit));
  const heights = [top, top / 2, 0].map((value) => h("span", "", unit.brief(value)));
  const times = [0, columns.length >> 1, columns.length - 1].map((index) =>
    h("span", "", columns[index].label),
  );
  const legend = series.map(({ label, tone }, index) => {
    const total = sum(columns.map((column) => column.values[index]));
    return h("span", "", h("i", tone), `${label} `, h("b", "", unit.exact(total)));
  });
  return h(
    "figure",
    "chart",
    h("div", { class: "heights", "aria-hidden": "true" }, heights),
    h("div", { class: "columns", "aria-hidden": "true" }, stacks),
    h("div", { class: "axis", "aria-hidden": "true" }, times),
    h("figcaption", "", legend),
  );
}
