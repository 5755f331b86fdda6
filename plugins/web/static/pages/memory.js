// What the bot can recall: notes, knowledge files, and a trial of one question.
import { fill, h } from "../public/dom.js";
import { action } from "../parts/actions.js";
import { chatField } from "../parts/directory/chat-field.js";
import { finder } from "../parts/directory/finder.js";
import { ask, freshly } from "../parts/host.js";
import { knowledge } from "../parts/directory/knowledge.js";
import { liveList } from "../parts/live.js";
import { scopeBar } from "../parts/who.js";
import { noteAdder, noteList } from "../parts/directory/notes.js";
import { address, empty, heading, tabs } from "../parts/widgets.js";
import { count, said, t } from "../parts/words.js";

/** @typedef {Omit<Page, "title">} Tab */

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Tab} */
function allNotes(query, refresh) {
  const stream_id = query.get("stream") || undefined;
  const place = finder("memory", query, refresh);
  const hint = t("Lasting facts, which the bot is shown when they bear on a question.");
  const list = noteList({ stream_id }, refresh, () => empty("memory", t("No notes found"), hint));
  list.node.className = "card flush";
  const chooser = chatField(stream_id);
  const adder = noteAdder(stream_id ?? "", refresh, chooser);
  const scope = scopeBar("memory", stream_id);
  const box = h("div", "", place.box(t("Find in the notes")));
  return {
    node: h("div", "page", h("div", "card", adder), scope, box, list.node, place.pages),
    async refresh() {
      const { total, items } = await freshly(() => ask("notes", { ...place.params(), stream_id }));
      list.show(items);
      place.showPages(total);
    },
  };
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Tab} */
function trial(query, refresh) {
  const { remember } = finder("memory", query, refresh);
  const chooser = chatField(query.get("stream") ?? "");
  const label = t("A question");
  const attributes = { placeholder: label, "aria-label": label, required: true };
  const question = h("input", { ...attributes, value: query.get("question") });
  const result = h("section", { class: "card item", role: "status" });
  const nothing = t(
    "Nothing would be recalled. Small talk is not looked up, and what the model's context still holds is left out.",
  );

  const button = action(t("Try it"), "primary", async () => {
    if (!form.reportValidity()) return;
    fill(result);
    const params = { name: "memory", stream_id: await chooser.chosen(), text: question.value };
    const { recalled, note } = await ask("try_recall", params);
    fill(
      result,
      h("h2", "", recalled ? t("The model would be shown this") : nothing),
      recalled && h("pre", "text", recalled),
      h("p", "faint", note && said(note)),
    );
  });
  button.type = "submit";
  /** @type {HTMLFormElement} */
  const form = h("form", "asking", chooser.node, question, button);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => remember({ stream: chooser.field.value, question: question.value }));
  const hint = t("What would the bot recall for this question in this chat? Nothing is sent, and no chat model is asked.");
  return {
    node: h("div", "page", h("div", "card item", h("p", "faint", hint), form), result),
    refresh() {},
  };
}

/** @param {MemoryStatus["chat"]["vectors"]} vectors @returns {[Tone, string]} */
function vectorState(vectors) {
  if (!vectors) return ["quiet", t("By words only: no embedding model is set")];
  if (vectors.state === "down") return ["bad", t("By words only: the embedding model is down")];
  if (vectors.state === "slow") return ["warning", t("By words only: the embedding model is slow")];
  if (vectors.waiting) return ["accent", t("Texts left to embed: {}", count(vectors.waiting))];
  return ["good", t("Search by meaning is up to date")];
}

/** @param {MemoryStatus} status @returns {[Tone, string][]} */
function indexStates({ chat: { unindexed, vectors } }) {
  /** @type {[Tone, string][]} */
  const states = [
    unindexed
      ? ["accent", t("Texts left to index: {}", count(unindexed))]
      : ["good", t("The word index is up to date")],
    vectorState(vectors),
  ];
  if (vectors?.passed_over) {
    states.push(["warning", t("Texts that could not be embedded: {}", count(vectors.passed_over))]);
  }
  return states;
}

/** @param {"off" | "down"} state */
function whyNothingIsRecalled(state) {
  const [text, link, href] =
    state === "off"
      ? [
          t("Memory is off: the bot recalls no notes, knowledge or old messages."),
          t("Switch it on in the settings"),
          address("settings", { section: "plugin.memory" }),
        ]
      : [t("The memory plugin is down, so nothing is recalled."), t("See why"), address("plugins")];
  return h("p", "notice warning", text, " ", h("a", { href }, link));
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function memory(query, refresh) {
  const title = t("Memory");
  const stream = query.get("stream") ?? undefined;
  /** @type {[string, string, typeof allNotes][]} */
  const all = [
    ["", t("Notes"), allNotes],
    ["knowledge", t("Knowledge"), knowledge],
    ["recall", t("Try a question"), trial],
  ];
  const [current, , open] = all.find(([name]) => name === query.get("tab")) ?? all[0];
  const choices = tabs(
    all.map(([tab, label]) => [label, address("memory", { tab, stream }), tab === current]),
  );
  const tab = open(query, refresh);
  const [warning, states] = [h("div"), h("div", "tools")];
  const showWarning = liveList(warning, whyNothingIsRecalled);
  const showStates = liveList(states, (/** @type {[Tone, string]} */ [tone, text]) =>
    h("span", `badge clip ${tone}`, text),
  );
  const head = heading(title, t("What the bot can recall beyond the latest messages."), choices);
  return {
    title,
    node: h("div", "page", head, warning, states, tab.node),
    refresh(status) {
      const plugin = status.plugins.find(({ name }) => name === "memory");
      showWarning(!plugin ? ["off"] : plugin.state === "down" ? ["down"] : []);
      showStates(indexStates(/** @type {MemoryStatus} */ (status)));
      return tab.refresh(status);
    },
  };
}
