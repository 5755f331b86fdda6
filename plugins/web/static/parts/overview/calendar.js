// The bot's days and hours, which are those of [bot] timezone wherever the browser is.
import { locale } from "../../public/preferences.js";
import { t } from "../words.js";

const HOUR = 3600;
const DAY_MS = 864e5;

// A date such as "2026-03-08" is read as UTC, so it must be written as UTC too.
const shortDay = new Intl.DateTimeFormat(locale, {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});
const longDay = new Intl.DateTimeFormat(locale, { dateStyle: "full", timeZone: "UTC" });
const shortHour = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
const longHour = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} day */
export const dayName = (day) => shortDay.format(new Date(day));

/** Which time zone the days are in. @param {Calendar} calendar */
export function zoneNote({ utc_offset }) {
  const minutes = Math.abs(utc_offset) / 60;
  const rest = minutes % 60 ? `:${minutes % 60}` : "";
  const offset = `${utc_offset < 0 ? "−" : "+"}${Math.floor(minutes / 60)}${rest}`;
  return t("Days are in the bot's time zone, {}.", minutes ? `UTC${offset}` : "UTC");
}

/**
 * A chart's column for each of the last days, with the rows that belong to it.
 * @template {{day?: string}} Row
 * @param {Row[]} rows @param {number} days @param {Calendar} calendar
 */
export function dayColumns(rows, days, calendar) {
  return Array.from({ length: days }, (_, index) => {
    const date = new Date(Date.parse(calendar.day) - (days - 1 - index) * DAY_MS);
    const day = date.toISOString().slice(0, 10);
    const own = rows.filter((row) => row.day === day);
    return { label: dayName(day), title: longDay.format(date), rows: own };
  });
}

/** The time at which the bot's current hour ends. @param {Calendar} calendar */
export function endOfHour({ utc_offset }) {
  return (Math.floor((Date.now() / 1000 + utc_offset) / HOUR) + 1) * HOUR - utc_offset;
}

/**
 * The same for the hours before `end`. The outer columns take what lies beyond them, so that no
 * row is lost if the browser's clock is not the host's.
 * @template {{time: number}} Row
 * @param {Row[]} rows @param {number} hours @param {number} end
 */
export function hourColumns(rows, hours, end) {
  const first = end - hours * HOUR;
  /** @param {Row} row */
  const placeOf = (row) => Math.min(Math.max(Math.floor((row.time - first) / HOUR), 0), hours - 1);
  return Array.from({ length: hours }, (_, index) => {
    const start = (first + index * HOUR) * 1000;
    return {
      label: shortHour.format(start),
      title: longHour.formatRange(start, start + HOUR * 1000),
      rows: rows.filter((row) => placeOf(row) === index),
    };
  });
}
