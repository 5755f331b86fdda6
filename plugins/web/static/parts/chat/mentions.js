// Whom a typed message mentions, which on a real platform the adapter would say.
import { currentSettings } from "../settings/current-settings.js";
import { folded } from "../text.js";

const WORD_LETTER = /\w/;

/**
 * In a script that uses spaces, @neo is not found in @neon or in me@neo.example.
 * @param {string} text @param {number} at Where the @ is. @param {string} name
 */
function standsAt(text, at, name) {
  const isWord = (/** @type {number} */ index) => WORD_LETTER.test(text[index] ?? "");
  const end = at + 1 + name.length;
  return text.startsWith(name, at + 1) && !isWord(at - 1) && !(isWord(end - 1) && isWord(end));
}

/** Its replies are signed by a persona, so each persona's name counts too. */
async function botNames() {
  const { sections } = await currentSettings();
  const own = sections.filter(({ name }) => name === "bot" || name.startsWith("persona."));
  const options = own.flatMap((section) => section.options);
  const names = options.filter(({ name }) => name === "name" || name === "aliases");
  return [...names.flatMap(({ value }) => value ?? []).map(String), "bot"];
}

/**
 * The fields for each @ in the message. The longest name that fits is the one that is meant.
 * @param {Message} message @param {Mention[]} people Those who have written in the chat.
 */
export async function mentionsIn(message, people) {
  const text = folded(message.text ?? "");
  if (!text.includes("@")) return {};
  const candidates = [
    ...(await botNames()).map((name) => ({ name: folded(name), person: undefined })),
    ...people.map((person) => ({ name: folded(person.name || person.id), person })),
  ].toSorted((a, b) => b.name.length - a.name.length);
  const meant = [...text.matchAll(/@/g)].flatMap(
    ({ index }) => candidates.find(({ name }) => name && standsAt(text, index, name)) ?? [],
  );
  const others = [...new Set(meant.flatMap(({ person }) => person ?? []))];
  return {
    mentions_bot: message.mentions_bot || meant.some(({ person }) => !person),
    mentions: others.length ? others : undefined,
  };
}
