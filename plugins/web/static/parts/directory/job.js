// A job in a list: when it is due, what it is, and a way to cancel it.
import { h } from "../../public/dom.js";
import { locale } from "../../public/preferences.js";
import { action, confirmed, toast } from "../actions.js";
import { ask } from "../host.js";
import { chatLink, personLink } from "../who.js";
import { count, duration, t } from "../words.js";

/** The bot's time zone, or the browser's if that has no name that it knows. @param {Status} status */
export function zoneOf({ timezone }) {
  try {
    return new Intl.DateTimeFormat(locale, { timeZone: timezone }).resolvedOptions().timeZone;
  } catch {
    return new Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
}

/** @typedef {Job & {when: string, wait: string, isLate: boolean, isServed: boolean}} ShownJob */

/**
 * Adds what depends on the host and the time.
 * @param {Job[]} jobs @param {Status} status @returns {ShownJob[]}
 */
export function shownJobs(jobs, status) {
  const timeZone = zoneOf(status);
  const format = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short", timeZone });
  return jobs.map((job) => {
    const leftMs = job.due * 1000 - Date.now();
    const span = Math.abs(leftMs) < 120e3 ? t("{} min", 1) : duration(Math.abs(leftMs));
    return {
      ...job,
      when: format.format(job.due * 1000),
      wait: leftMs < 0 ? t("{} overdue", span) : t("in {}", span),
      isLate: leftMs < 0,
      isServed: status.plugins.some(({ name, state }) => name === job.name && state !== "down"),
    };
  });
}

/** Only a reminder's data has a known shape. @param {Job} job */
const textOf = ({ name, key, data }) => (name === "reminders" && data?.text) || key;

/** @param {ShownJob} job */
async function cancel(job) {
  const { name, key, due, cron, when } = job;
  const question = cron ? t("Cancel this job, and all its repeats?") : t("Cancel this job?");
  const details = [h("blockquote", "text", textOf(job)), h("p", "faint", `${when} · ${name}`)];
  if (!(await confirmed(question, t("Cancel the job"), details, t("Keep it")))) return;
  const { was_set } = await ask("cancel_job", { name, key, if_due: due });
  toast(was_set ? t("The job was cancelled.") : t("The job had already run, or been cancelled."));
}

/** @param {ShownJob} job */
export function jobRow(job) {
  const { name, key, stream_id, sender_id, cron, tries } = job;
  const canceller = action(t("Cancel"), "plain", () => cancel(job));
  canceller.ariaLabel = `${t("Cancel")} ${name} ${key}`;
  return h(
    "article",
    "row job",
    h("div", "who", h("b", "", job.when), h("small", job.isLate ? "problem" : "faint", job.wait)),
    h(
      "div",
      "item",
      h("p", "text", textOf(job)),
      h(
        "div",
        "byline",
        h("span", "badge quiet clip", name === "reminders" ? t("Reminder") : name),
        cron && h("span", "badge accent clip", t("Repeats: {}", cron)),
        tries > 0 && h("span", "badge bad", t("Failed tries: {}", count(tries))),
        !job.isServed && h("span", "badge warning", t("Its plugin is not running")),
        sender_id && (stream_id ? personLink(stream_id, sender_id) : h("span", "clip", sender_id)),
        stream_id && chatLink(stream_id),
      ),
    ),
    canceller,
  );
}
