// Making a persona of a character card: choosing the file, what to know of it, and saving it.
import { fill, h } from "../../public/dom.js";
import { action, confirmed, explain } from "../actions.js";
import { currentSettings } from "./current-settings.js";
import { ask, Refusal, withRetries } from "../host.js";
import { announceSaved, saveSettings } from "./save-settings.js";
import { count, said, t } from "../words.js";

const LARGEST_MIB = 32;

/** @param {Card} card */
export const promptOf = (card) => card.changes.find(({ key }) => key === "prompt")?.value ?? "";

/** @param {File} file */
export function readCard(file) {
  if (file.size >= LARGEST_MIB * 2 ** 20) {
    throw new Refusal(t("A card must be under {} MiB.", LARGEST_MIB));
  }
  return withRetries(() => ask("read_card", file));
}

/** A button that has a file chosen, and the place for why that failed.
 * @param {(file: File) => Promise<void>} use */
export function cardChooser(use) {
  const input = h("input", { type: "file", accept: ".png,.json", hidden: true, change: take });
  const click = () => button.ariaBusy || input.click();
  const button = h("button", { type: "button", click }, t("Import a character card"));
  const problem = h("p", { class: "problem", role: "alert" });

  async function take() {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    button.ariaBusy = "true";
    problem.textContent = "";
    await use(file).catch((error) => (problem.textContent = `${file.name}: ${explain(error)}`));
    button.ariaBusy = null;
  }

  const hint = h("span", "faint small", t("A SillyTavern card, as PNG or JSON."));
  return h("div", "item", h("div", "inline", button, input, hint), problem);
}

/** What its importer should know of a card. @param {Card} card */
export function cardNotes({ notes }) {
  /** @param {string} label @param {string} text */
  const line = (label, text) => !!text && [h("dt", "faint", label), h("dd", "text", text)];
  const caution = t("A card is a stranger's instructions to your model. Read it before you save.");
  return h(
    "div",
    "card-notes",
    [caution, ...notes.warnings.map(said)].map((text) => h("p", "notice warning", text)),
    h(
      "dl",
      "small",
      line(t("Size"), t("About {} tokens in every request", count(notes.tokens))),
      line(t("Made by"), notes.creator),
      line(t("Its maker's notes"), notes.creator_notes),
      line(t("Left out"), notes.left_out.map(said).join("; ")),
      line(t("Macros that stay as written"), notes.macros.join(" ")),
    ),
  );
}

/** The sections of the personas, by their ids in lower case. */
async function readPersonas() {
  const { sections } = await withRetries(currentSettings);
  const personas = sections.filter(({ name }) => /^persona\./i.test(name));
  return new Map(personas.map((each) => [each.name.slice("persona.".length).toLowerCase(), each]));
}

/** @param {string} id @param {Map<string, Section>} personas */
function freeId(id, personas) {
  let free = id;
  for (let number = 2; personas.has(free); number++) free = `${id}-${number}`;
  return free;
}

/** Why no card can be saved under this id, or "". @param {string} id @param {Section} [existing] */
function obstacle(id, existing) {
  if (!/^[\p{L}\p{M}\p{N}_-]+$/u.test(id)) return t("An id has only letters, digits, - and _.");
  const hasFile = existing?.options.some(({ name, value }) => name === "prompt_file" && value);
  return hasFile ? t("The prompt of {} is in a file, which the console cannot change.", id) : "";
}

/** @param {string} label @param {HTMLElement} control */
const labelled = (label, control) => h("label", "item", h("b", "", label), control);

/**
 * @param {Card} card @param {string} freeId
 * @param {() => void} close @param {() => unknown} imported
 */
function preview(card, freeId, close, imported) {
  const plain = { autocomplete: "off", spellcheck: "false" };
  const name = h("input", { value: card.name, ...plain });
  const idBox = h("input", { value: freeId, ...plain });
  const wakeWord = h("input", { placeholder: t("None"), ...plain });
  const prompt = h("textarea", "", promptOf(card));
  const problem = h("p", { class: "problem", role: "alert" });

  async function save() {
    const id = idBox.value.trim().toLowerCase();
    const existing = (await readPersonas()).get(id);
    problem.textContent = obstacle(id, existing);
    if (problem.textContent) return idBox.focus();
    if (existing && !(await confirmed(t("Replace the persona {}?", id), t("Replace")))) return;
    const values = { name: name.value.trim(), prompt: prompt.value, wake_word: wakeWord.value.trim() };
    const changes = Object.entries(values)
      .filter(([, value]) => value)
      .map(([key, value]) => ({ section: `persona.${id}`, key, value }));
    const { problems, warnings } = await saveSettings({ changes });
    problem.textContent = problems.map(({ text }) => said(text)).join(" ");
    if (problems.length) return;
    announceSaved(warnings);
    close();
    await imported();
  }

  const clash = t("There is a persona {} already. Give that id to replace it.", card.id);
  return h(
    "section",
    { class: "card card-preview", "aria-label": card.name, tabindex: -1 },
    cardNotes(card),
    h(
      "div",
      "card-names",
      labelled(t("Name"), name),
      labelled(t("Id"), idBox),
      labelled(t("Wake word"), wakeWord),
    ),
    freeId !== card.id && h("p", "faint small text", clash),
    labelled(t("Prompt"), prompt),
    problem,
    h(
      "div",
      "tools",
      action(t("Add the persona"), "primary", save),
      h("button", { type: "button", click: close }, t("Cancel")),
    ),
  );
}

/** @param {() => unknown} imported Runs once a persona has been saved. */
export function personaImport(imported) {
  const place = h("div");
  const chooser = cardChooser(async (file) => {
    const card = await readCard(file);
    const shown = preview(card, freeId(card.id, await readPersonas()), close, imported);
    fill(place, shown);
    shown.focus();
  });

  function close() {
    fill(place);
    chooser.querySelector("button")?.focus();
  }

  return { node: h("div", "page", chooser, place), hasUnsavedEdits: () => place.hasChildNodes() };
}
