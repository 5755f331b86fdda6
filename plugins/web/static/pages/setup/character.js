// The second step of the set-up: the bot's name, its language and its character.
import { fill, h } from "../../public/dom.js";
import { language } from "../../public/preferences.js";
import { field } from "../../parts/settings/field.js";
import { cardChooser, cardNotes, promptOf, readCard } from "../../parts/settings/persona-import.js";
import { changesOf } from "../../parts/settings/save-settings.js";
import { t } from "../../parts/words.js";
import { optionOf, readSettings, saver, stepCard } from "./form.js";
import { hasPlatform } from "./platform.js";

/** The section of the persona that usually answers. @param {Known} known */
const personaOf = ({ settings }) => `persona.${String(optionOf(settings, "bot", "persona").value)}`;

/** A bot that is on a platform has kept the shipped character by choice. @param {Known} known */
export function hasCharacter(known) {
  const own = ["name", "language"].map((key) => optionOf(known.settings, "bot", key));
  const prompts = ["prompt", "prompt_file"].map((key) => optionOf(known.settings, personaOf(known), key));
  return hasPlatform(known) || [...own, ...prompts].some(({ is_set }) => is_set);
}

/** @type {StepMaker} */
export function characterStep(known) {
  const persona = personaOf(known);
  /** The language is filled in unasked, and that alone is no edit to lose. */
  let isTouched = false;
  /** @param {string} section @param {string} key */
  const fieldFor = (section, key) => field(section, optionOf(known.settings, section, key), () => (isTouched = true));
  const name = fieldFor("bot", "name");
  const botLanguage = fieldFor("bot", "language");
  const prompt = fieldFor(persona, "prompt");
  const hasOwnName = persona !== "persona.default" || optionOf(known.settings, persona, "name").is_set;
  const shownName = hasOwnName ? [fieldFor(persona, "name")] : [];
  const file = String(optionOf(known.settings, persona, "prompt_file").value ?? "");
  const fields = [name, botLanguage, ...shownName, ...(file ? [] : [prompt])];
  const refusal = saver();
  const notes = h("div");

  const chooser = cardChooser(async (chosen) => {
    // The host words a card's prompt in the language that is saved.
    if (!(await refusal.save({ changes: changesOf([botLanguage]) }, fields))) return;
    botLanguage.update(optionOf(await readSettings(), "bot", "language"));
    const card = await readCard(chosen);
    (shownName[0] ?? name).set(card.name);
    prompt.set(promptOf(card));
    fill(notes, cardNotes(card));
  });

  if (!hasCharacter(known)) botLanguage.set(language);
  isTouched = false;
  const node = stepCard(
    t("Who is your bot?"),
    t("Describe its character in a few sentences, or import a card. With none, it is warm and curious."),
    fields.map((each) => each.node),
    h("div", "row", file ? h("p", "faint text", t("Its character is in the file {}, which is edited there.", file)) : [chooser, notes]),
  );
  return {
    node: [node, refusal.node],
    fields,
    save: () => refusal.save({ changes: changesOf(fields) }, fields),
    hasUnsavedEdits: () => isTouched && changesOf(fields).length > 0,
  };
}
