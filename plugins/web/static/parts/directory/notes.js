// Notes, edited in place. An edit outlasts whatever happens to its note meanwhile.
import { fill, h } from "../../public/dom.js";
import { action, confirmed, toast } from "../actions.js";
import { keptEdits } from "../edits.js";
import { ask, change, freshly, Refusal } from "../host.js";
import { liveList } from "../live.js";
import { chatLink, personLink, platformOf } from "../who.js";
import { counter } from "../widgets.js";
import { ago, t } from "../words.js";

const MOST = 500; // more than a conversation can hold

/** @type {ReturnType<typeof keptEdits<{note: Note, text: string}>>} `note` is what `text` replaces. */
const edits = keptEdits("notes");
/** @type {ReturnType<typeof keptEdits<string>>} */
const newNotes = keptEdits("new notes");

/** @param {Note} note */
const keyOf = (note) => JSON.stringify([note.stream_id, note.name]);

/** @param {string} stream_id */
const notesOf = async (stream_id) => (await ask("notes", { stream_id, limit: MOST })).items;

/** @param {Note} note @param {boolean} namesStream @param {() => Promise<void>} changed */
function editor(note, namesStream, changed) {
  const { stream_id, name, sender_id } = note;
  const kept = edits.all()[keyOf(note)];
  let begunFrom = kept?.note.text ?? note.text;
  let stored = note.text; // empty once it has been deleted
  const label = t("Text of note {}", name);
  const field = h("textarea", { rows: 1, dir: "auto", "aria-label": label, input: draw });
  field.value = kept?.text ?? stored;
  const typed = () => field.value.trim();
  // A textarea gives every line break as \n.
  const isEdited = () => typed() !== begunFrom.replace(/\r\n?/g, "\n").trim();

  /** @param {string} text It is deleted if this is empty. @param {string} if_text */
  async function save(text, if_text) {
    try {
      await change("save_document", { stream_id, name, sender_id, parts: text ? [text] : [], if_text });
    } catch (error) {
      if (error instanceof Refusal) see((await notesOf(stream_id)).find((each) => each.name === name));
      throw error;
    }
    begunFrom = stored = text;
    if (text) toast(t("Saved."));
    else field.value = "";
    await finish();
  }

  async function remove() {
    const text = stored;
    const quote = h("blockquote", "text", text);
    if (await confirmed(t("Delete this note?"), t("Delete"), quote)) await save("", text);
  }

  function discard() {
    field.value = begunFrom = stored;
    return finish();
  }

  /** The button that was pressed goes away, and the keyboard must not lose its place. */
  function finish() {
    if (node.querySelector("button:focus")) node.focus({ preventScroll: true });
    draw();
    return changed();
  }

  const saver = action(t("Save"), "primary small", () => save(typed(), begunFrom));
  const replacer = action(t("Save mine anyway"), "small", () => save(typed(), stored));
  const discarder = action(t("Discard my edit"), "plain small", discard);
  const deleter = action(t("Delete"), "plain small", remove);
  deleter.ariaLabel = `${t("Delete")} ${name}`;
  const conflict = h("p", { class: "notice warning text", role: "status" });
  const time = h("span");

  function draw() {
    const edit = { note: { ...note, text: begunFrom }, text: field.value };
    edits.keep(keyOf(note), isEdited() ? edit : undefined);
    const hasConflict = isEdited() && stored !== begunFrom;
    const news = stored
      ? t("This note was changed meanwhile. It now says: {}", stored)
      : t("This note was deleted meanwhile.");
    conflict.textContent = hasConflict ? news : "";
    saver.hidden = discarder.hidden = !isEdited();
    replacer.hidden = !hasConflict;
    saver.disabled = hasConflict || !typed();
    replacer.disabled = !typed();
    deleter.disabled = !stored;
  }

  /** @param {Note} [latest] None if it has been deleted. */
  function see(latest) {
    stored = latest?.text ?? "";
    if (stored !== begunFrom && (!isEdited() || typed() === stored)) field.value = begunFrom = stored;
    if (latest) fill(time, ago(latest.time));
    draw();
  }

  const source = [namesStream && chatLink(stream_id), sender_id && personLink(stream_id, sender_id)];
  /** @type {HTMLElement} */
  const node = h(
    "article",
    { class: "row memo", tabindex: -1 },
    field,
    conflict,
    h("div", "byline", source, time),
    h("div", "tools", replacer, discarder, saver, deleter),
  );
  return { node, see, isEdited };
}

/**
 * @param {{stream_id?: string, platform?: string, sender_id?: string}} scope Whose notes it lists.
 * @param {() => Promise<void>} changed @param {() => Child} [renderEmpty]
 */
export function noteList({ stream_id, platform, sender_id }, changed, renderEmpty) {
  /** @param {Note} note */
  const belongs = (note) =>
    sender_id
      ? note.sender_id === sender_id && platformOf(note.stream_id) === platform
      : !stream_id || note.stream_id === stream_id;
  /** @type {Map<string, ReturnType<typeof editor>>} */
  let editors = new Map();
  const node = h("div");
  const showKeys = liveList(
    node,
    (/** @type {string} */ key) => editors.get(key)?.node ?? h("div"),
    renderEmpty,
  );

  /** A note that is being edited keeps its place when the list no longer has it. @param {Note[]} all */
  function show(all) {
    const next = all.map((note) => {
      const kept = editors.get(keyOf(note)) ?? editor(note, !stream_id, changed);
      kept.see(note);
      return /** @type {const} */ ([keyOf(note), kept]);
    });
    [...editors].forEach(([key, kept], index) => {
      if (kept.isEdited() && !next.some(([other]) => other === key)) next.splice(index, 0, [key, kept]);
    });
    editors = new Map(next);
    showKeys([...editors.keys()]);
  }

  const unsaved = Object.values(edits.all()).map(({ note }) => note);
  if (unsaved.some(belongs)) show(unsaved.filter(belongs));
  return { node, show };
}

/**
 * @param {string} stream_id @param {() => Promise<void>} added
 * @param {{node: Child, chosen: () => Promise<string>}} [chooser] It may name another conversation.
 */
export function noteAdder(stream_id, added, chooser) {
  const label = t("A new note");
  const keep = () => newNotes.keep(stream_id, field.value || undefined);
  const attributes = { rows: 1, dir: "auto", required: true, input: keep };
  /** @type {HTMLTextAreaElement} */
  const field = h("textarea", { ...attributes, placeholder: label, "aria-label": label });
  field.value = newNotes.all()[stream_id] ?? "";
  const add = action(t("Add"), "", async () => {
    const text = field.value.trim();
    if (!form.reportValidity() || !text) return;
    const place = (await chooser?.chosen()) ?? stream_id;
    await ask("save_document", { stream_id: place, parts: [text], unique: true });
    if (field.value.trim() === text) field.value = "";
    keep();
    toast(t("Saved."));
    await added();
  });
  /** @type {HTMLFormElement} */
  const form = h("form", "asking", chooser?.node, field, add);
  form.addEventListener("submit", (event) => event.preventDefault());
  return form;
}

/** A conversation's notes, in a card that a button opens. @param {string} stream_id */
export function notes(stream_id) {
  const total = counter();
  const list = noteList({ stream_id }, update);
  const hint = t("Lasting facts, which the bot is shown when they bear on a question.");
  const node = h(
    "section",
    { class: "card notes", hidden: true },
    h("p", "faint", hint),
    noteAdder(stream_id, update),
    list.node,
  );
  const button = h("button", { "aria-expanded": "false", click: toggle }, `${t("Notes")} `, total.node);

  function toggle() {
    node.hidden = !node.hidden;
    button.ariaExpanded = `${!node.hidden}`;
  }

  async function update() {
    const all = stream_id ? await freshly(() => notesOf(stream_id)) : [];
    total.set(all.length);
    list.show(all);
  }

  return { button, node, update };
}
