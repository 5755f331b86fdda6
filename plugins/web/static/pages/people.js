import { h } from "../public/dom.js";
import { ask } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { person } from "../parts/person.js";
import { empty, heading, searchBox } from "../parts/widgets.js";
import { t } from "../parts/words.js";

const READ = 500;
const SHOWN = 48;

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function people(query, refresh) {
  const title = t("People");
  const search = searchBox(t("Find a sender's id"), query.get("id"), refresh);
  const [list, footer] = [h("div", "cards"), h("p", "faint")];
  const show = liveList(
    list,
    (/** @type {PluginState} */ row) => person(row, true),
    () =>
      h(
        "div",
        "card whole",
        empty(
          "people",
          t("Nobody found"),
          t("The alive plugin gets to know those who write to the bot."),
        ),
      ),
  );

  /** A whole id finds anyone; a part of one finds those heard lately. @param {string} wanted */
  async function find(wanted) {
    const exact = wanted ? await ask("state", { plugin: "alive", sender_id: wanted }) : [];
    if (exact.length) return exact;
    const latest = await ask("state", { plugin: "alive", limit: READ });
    return latest.filter(
      ({ sender_id: id }) => id && id.toLowerCase().includes(wanted.toLowerCase()),
    );
  }

  return {
    title,
    node: h(
      "div",
      "page",
      heading(title, t("What the bot remembers of each person, in each conversation."), search),
      list,
      footer,
    ),
    async refresh() {
      const rows = await find(search.value.trim());
      show(rows.slice(0, SHOWN));
      footer.textContent =
        rows.length > SHOWN ? t("These are the latest {}. A whole id finds anyone.", SHOWN) : "";
    },
  };
}
