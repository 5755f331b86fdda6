// One person: where they write, what is stored about them, and the two ways to remove it.
import { fill, h } from "../public/dom.js";
import { action, confirmed, toast } from "../parts/actions.js";
import { ask, freshly } from "../parts/host.js";
import { jobRow, shownJobs } from "../parts/directory/job.js";
import { liveList } from "../parts/live.js";
import { chatLabel, dropNames, platformName, platformOf } from "../parts/who.js";
import { noteList } from "../parts/directory/notes.js";
import { growing } from "../parts/paging.js";
import { confirmedToForget, stateCard } from "../parts/directory/person.js";
import { address, counter, empty, fact, heading } from "../parts/widgets.js";
import { ago, count, t } from "../parts/words.js";

const MOST = 500;

/** @type {Record<string, string>} */
const erasedKinds = {
  messages: t("Messages, answers included"),
  answers: t("The bot's answers"),
  quotes: t("Quotes and mentions"),
  files: t("Files"),
  replies: t("Entries in the outbox"),
  notes: t("Notes"),
  states: t("Plugins' entries"),
  jobs: t("Jobs"),
  traces: t("Turns' details"),
  conversations: t("Conversations concerned"),
};

/** The preview counts the bot's answers apart, and the erasure among the messages. */
const countedKinds = { ...erasedKinds, messages: t("Their messages") };

/** @param {Record<string, number>} counts @param {Record<string, string>} kinds */
function tally(counts, kinds) {
  const facts = Object.entries(kinds)
    .filter(([kind]) => counts[kind])
    .map(([kind, label]) => fact(label, count(counts[kind])));
  return facts.length ? h("dl", "counts", facts) : h("p", "", t("Nothing of theirs was found."));
}

/** @param {Person} place */
function placeRow({ stream_id, sender_name, time }) {
  return h(
    "a",
    { class: "row place", href: address("conversation", { id: stream_id }) },
    chatLabel(stream_id),
    h("span", "faint clip", t("as {}", sender_name)),
    ago(time),
  );
}

/**
 * A part of the page, which is hidden while it has nothing.
 * @template T
 * @param {string} title @param {HTMLElement} list @param {(items: T[]) => void} show
 * @param {() => Promise<void>} refresh
 */
function section(title, list, show, refresh) {
  const [total, first] = [counter(), growing(6, refresh)];
  const node = h("section", "page", h("h2", "", title, " ", total.node), list, first.more);
  node.hidden = true;
  /** @param {T[]} items */
  function update(items) {
    show(first.cut(items));
    total.set(items.length);
    node.hidden = !list.firstChild;
  }
  return { node, update };
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function person(query, refresh) {
  const [platform, sender_id] = [query.get("platform") ?? "", query.get("id") ?? ""];
  const who = { platform, sender_id };
  const unknown = h("div", "card", empty("people", t("Nothing is stored about this person")));
  if (!platform || !sender_id) return { title: t("People"), node: unknown, refresh() {} };
  unknown.hidden = true;
  const account = `${platformName(platform)} · ${sender_id}`;
  const name = h("bdi", "", sender_id);
  const outcome = h("section", { class: "card erased", role: "status" });

  /** The same id on another platform is another person. @param {{stream_id: string | null}} row */
  const isTheirs = ({ stream_id }) => !stream_id || platformOf(stream_id) === platform;
  const theirStates = async () =>
    (await ask("state", { sender_id, after: "", limit: MOST })).filter(isTheirs);

  async function forget() {
    const question = t("Forget what plugins have stored about {}, everywhere?", name.textContent);
    if (!(await confirmedToForget(question))) return;
    for (const { stream_id } of await theirStates()) await ask("forget", { stream_id, sender_id });
    toast(t("Forgotten."));
  }

  async function erase() {
    const question = t("Erase {} for good? This cannot be undone.", name.textContent);
    const details = [
      // With the focus on a button, a low screen would open the dialog at its foot.
      h("p", { class: "faint", tabindex: -1, autofocus: true }, account),
      tally(await ask("preview_erase", who), countedKinds),
      h(
        "p",
        "faint",
        t(
          "Their files, their private chat and notes that name them go too. Wherever they wrote, the model's context starts again without them.",
        ),
      ),
    ];
    if (!(await confirmed(question, t("Erase"), details))) return;
    fill(outcome, h("h2", "", t("Erasing. In a large store this takes some seconds.")));
    const removed = await ask("erase", who).finally(() => fill(outcome));
    dropNames();
    fill(
      outcome,
      h("h2", "", t("Erased. This is what went or was changed:")),
      tally(removed, erasedKinds),
      h(
        "p",
        "faint",
        t(
          "Backups, the log, the platform and your model's provider are out of reach. What they write from now on is stored as usual.",
        ),
      ),
    );
    await refresh();
  }

  const [placeList, jobList] = [h("div", "card flush"), h("div", "card flush")];
  const cards = h("div", "states");
  const notebook = noteList(who, refresh);
  notebook.node.className = "card flush";
  const showCards = liveList(cards, stateCard);
  const places = section(t("Where they write"), placeList, liveList(placeList, placeRow), refresh);
  const states = section(t("What plugins have stored"), cards, showCards, refresh);
  const notes = section(t("Notes from their words"), notebook.node, notebook.show, refresh);
  const jobs = section(t("Jobs"), jobList, liveList(jobList, jobRow), refresh);
  const sections = [places, states, notes, jobs].map((each) => each.node);

  const forgetter = action(t("Forget"), "", forget);
  const subtitle = h("span", "stream", account);
  const head = heading(name, subtitle, forgetter, action(t("Erase"), "danger", erase));
  return {
    title: t("People"),
    node: h("div", "page", head, outcome, unknown, sections),
    async refresh(status) {
      const [written, stored, noted, due] = await freshly(() =>
        Promise.all([
          ask("people", { ...who, limit: MOST }),
          theirStates(),
          ask("notes", { ...who, limit: MOST }),
          ask("jobs", { sender_id, limit: MOST }),
        ]),
      );
      name.textContent = written.items[0]?.sender_name || sender_id;
      forgetter.disabled = !stored.length;
      places.update(written.items);
      states.update(stored);
      notes.update(noted.items);
      jobs.update(shownJobs(due.filter(isTheirs), status));
      unknown.hidden = sections.some((each) => !each.hidden);
    },
  };
}
