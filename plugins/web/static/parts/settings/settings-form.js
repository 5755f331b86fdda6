// The fields of any sections as one form: it loads them, keeps their edits and saves them together.
import { fill, h } from "../../public/dom.js";
import { action, explain } from "../actions.js";
import { currentSettings } from "./current-settings.js";
import { field } from "./field.js";
import { freshly, hasSessionEnded, Refusal, withRetries } from "../host.js";
import { announceSaved, changesOf, fieldOf, saveSettings } from "./save-settings.js";
import { arrange } from "./sections.js";
import { storedEdits } from "./stored-edits.js";
import { address } from "../widgets.js";
import { said, t } from "../words.js";

/**
 * @typedef {import("./field.js").Field} Field
 * @typedef {ReturnType<typeof settingsForm>} Form
 */

/** A problem, with a link to the setting that it is about. @param {SettingProblem} problem */
export function problemLine({ text, section, key }) {
  const place = h("a", { href: address("settings", { section, key }) }, `[${section}] ${key}`);
  return h("p", "problem", said(text), !!section && [" ", place]);
}

/**
 * @param {HTMLElement} node Where the fields and the bar are put.
 * @param {object} owner
 * @param {string} owner.name Tells its stored edits from those of other forms.
 * @param {boolean} owner.bundled Whether it has the plugins that are off too.
 * @param {() => void} owner.draw Is called when the settings have changed.
 * @param {(field: Field) => void} owner.reveal Brings a field into view.
 * @param {(field: Field) => void} [owner.edited]
 * @param {string} [owner.editsAddress] Where all the edits are listed.
 */
export function settingsForm(node, owner) {
  /** @type {Map<string, Field>} */
  const made = new Map();
  let sections = arrange({ file: "", writable: true, sections: [], templates: [] });
  /** @type {Answers["settings"] | undefined} */
  let lastAnswer;
  let isSaving = false;

  const fields = () => [...made.values()];
  const edited = () => fields().filter((each) => each.isChanged());

  const tally = h("a", { href: owner.editsAddress });
  const outcome = h("div", { role: "alert" });
  const saver = action(t("Save"), "primary", save);
  const discarder = h("button", { type: "button", click: () => discard() }, t("Discard"));
  const bar = h(
    "div",
    { class: "card save-bar", hidden: true },
    h("div", "", h("b", "", tally), outcome),
    h("div", "tools", discarder, saver),
  );

  function countEdits() {
    bar.hidden = !edited().length;
    tally.textContent = t("Unsaved changes: {}", edited().length);
  }

  /** @param {string} section @param {Setting} option */
  function add(section, option) {
    const added = field(section, option, () => {
      if (!isSaving) fill(outcome);
      countEdits();
      if (lastAnswer) owner.edited?.(added);
    });
    made.set(added.control.name, added);
    return added;
  }

  /** It is made when it is first wanted. @param {string} section @param {string} key */
  function fieldAt(section, key) {
    const there = made.get(`${section}.${key}`);
    const option = there ? undefined : sections.option(section, key);
    return option ? add(section, option) : there;
  }

  /** @param {string} [section] Only that one's edits. */
  function discard(section) {
    for (const each of fields()) if (!section || each.section === section) each.undo();
  }

  /** @param {Map<Field, SettingChange>} [saved] @param {Answers["settings"]} answer */
  function take(answer, saved) {
    if (answer === lastAnswer && !saved) return;
    lastAnswer = answer;
    sections = arrange(answer);
    for (const each of fields()) {
      const fresh = sections.option(each.section, each.key);
      const sent = saved?.get(each);
      if (fresh && sent) each.settle(sent, fresh);
      else if (fresh) each.update(fresh);
      else if (sent) each.undo();
    }
    countEdits();
    owner.draw();
  }

  const askSettings = () => currentSettings({ bundled: owner.bundled });

  /** An answer that overlaps a save may show that save as someone else's change. */
  async function refresh() {
    const answer = isSaving ? null : await freshly(askSettings);
    if (answer && !isSaving) take(answer);
  }

  /** @param {Field[]} sending */
  async function send(sending) {
    const sent = new Map(sending.map((each) => [each, each.change()]));
    const switches = sending.flatMap((each) =>
      each.switches ? [[each.switches, each.change().value]] : [],
    );
    const wanted = { changes: changesOf(sending), plugins: Object.fromEntries(switches) };
    const { problems, warnings } = await saveSettings(wanted, fields());
    if (problems.length) {
      const others = problems.filter(({ isShown }) => !isShown).map(problemLine);
      fill(outcome, h("p", "problem", t("Nothing was saved.")), others);
      const faulty = problems.map((problem) => fieldOf(problem, fields())).find(Boolean);
      return faulty && owner.reveal(faulty);
    }
    const off = sections.all.flatMap(({ name, bundled }) => {
      const isChanged = wanted.changes.some(({ section }) => section === name);
      return bundled && isChanged && !(wanted.plugins[bundled.name] ?? bundled.on)
        ? [bundled.name]
        : [];
    });
    announceSaved(warnings, off);
    take(await withRetries(askSettings), sent);
    fill(outcome);
  }

  async function save() {
    const faulty = edited().find((each) => each.isFaulty());
    if (faulty) return owner.reveal(faulty);
    isSaving = discarder.disabled = true;
    fill(outcome, h("p", "faint small", t("Checking…")));
    await send(edited()).catch((error) => {
      const doubt = !(error instanceof Refusal) && t("It is not known whether this was saved.");
      fill(outcome, h("p", "problem", explain(error), " ", doubt));
    });
    isSaving = discarder.disabled = false;
  }

  node.addEventListener("keydown", ({ key, target, isComposing, ctrlKey, metaKey }) => {
    const isInField = fields().some((each) => each.control === target);
    const submits = target instanceof HTMLInputElement || ctrlKey || metaKey;
    if (key === "Enter" && !isComposing && isInField && submits && edited().length) saver.click();
  });

  for (const [section, edit] of storedEdits(owner.name, node, fields)) {
    add(section, edit.from).restore(edit);
  }

  return {
    bar,
    refresh,
    fieldAt,
    edited,
    discard,
    sections: () => sections,
    isLoaded: () => !!lastAnswer,
    /** The way to the login is not barred, since the edits are there again after it. */
    hasUnsavedEdits: () => edited().length > 0 && !hasSessionEnded(),
  };
}

/**
 * Fills `node` with rows of which it may hold some already, and leaves the focus where it is.
 * @param {HTMLElement} node @param {() => Child} contents
 */
export function refill(node, contents) {
  const focused = document.activeElement;
  const scrolled = scrollY;
  fill(node, contents());
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  scrollTo(0, scrolled);
}
