// A conversation's notes, in a card that a button opens.
import { h } from "../public/dom.js";
import { action, confirmed, toast } from "./actions.js";
import { ask, ifMissing } from "./host.js";
import { liveList } from "./live.js";
import { counter } from "./widgets.js";
import { ago, t } from "./words.js";

const MOST = 500; // more than a conversation can hold

/** The parts of one note are edited as one text. @param {Note[]} parts */
function wholeNotes(parts) {
  /** @type {Map<string, Note>} */
  const named = new Map();
  for (const part of parts) {
    const start = named.get(part.name);
    named.set(part.name, start ? { ...start, text: `${start.text}\n${part.text}` } : part);
  }
  return [...named.values()];
}

/** @param {string} stream_id */
export function notes(stream_id) {
  const [list, total] = [h("div"), counter()];
  const show = liveList(list, row);
  const hint = t("Lasting facts, which the bot is shown when they bear on a question.");
  const node = h(
    "section",
    { class: "card notes", hidden: true },
    h("p", "faint", hint),
    adder(),
    list,
  );
  const button = h("button", { "aria-expanded": "false", click: toggle }, `${t("Notes")} `, total.node);

  function toggle() {
    node.hidden = !node.hidden;
    button.ariaExpanded = `${!node.hidden}`;
  }

  async function update() {
    const parts = await ask("documents", { stream_id, limit: MOST }).catch(ifMissing);
    const all = wholeNotes(parts ?? []);
    total.set(all.length);
    show(all.toReversed());
  }

  /** @param {string | undefined} name @param {string[]} parts With none it is deleted. */
  async function save(name, parts) {
    await ask("save_document", { stream_id, name, parts });
    await update();
  }

  function adder() {
    const label = t("A new note");
    const field = h("textarea", { rows: 1, placeholder: label, "aria-label": label });
    const add = action(t("Add"), "", async () => {
      if (field.value.trim()) await save(undefined, [field.value.trim()]);
      field.value = "";
    });
    return h("div", "note", field, add);
  }

  /** @param {Note} note */
  function row({ name, text, time, sender_id }) {
    const field = h("textarea", { rows: 1, "aria-label": t("Text of note {}", name) }, text);
    const saver = action(t("Save"), "", async () => {
      await save(name, [field.value.trim()]);
      toast(t("Saved."));
    });
    const deleter = action(t("Delete"), "plain", async () => {
      if (await confirmed(t("Delete note {}?", name), t("Delete"))) await save(name, []);
    });
    deleter.ariaLabel = `${t("Delete")} ${name}`;
    saver.hidden = true;
    field.addEventListener("input", () => {
      saver.hidden = [text, ""].includes(field.value.trim());
    });
    const source = h("small", "faint", `${name} · `, sender_id && `${sender_id} · `, ago(time));
    return h("div", "note", field, saver, deleter, source);
  }

  return { button, node, update };
}
