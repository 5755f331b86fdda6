// What is being written in a chat of the playground, and its messages that the host has yet to take.
// The words outlast a reload and a session that expires. Files are lost with the page.
import { explain } from "../actions.js";
import { call, hasSessionEnded, Unreachable } from "../host.js";
import { mentionsIn } from "./mentions.js";
import { fieldsFor } from "./picker.js";
import { t } from "../words.js";

/** @typedef {ReturnType<typeof newDraft>} Draft */

/** @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {string} key @returns {Partial<Writing>} */
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}");
  } catch {
    return {};
  }
}

/** The words stay beside the message, so they must still be true once the host is back.
 * @param {unknown} error */
function problemOf(error) {
  if (error instanceof Unreachable || hasSessionEnded()) return t("It may not have arrived.");
  return error instanceof DOMException ? t("A file cannot be read.") : explain(error);
}

/** A message that was unsent when the page was left. JSON keeps only the number of its files.
 * @param {Unsent} unsent */
function revived(unsent) {
  const problem = unsent.files.length
    ? t("Its files were not kept. Edit it to attach them again.")
    : (unsent.problem ?? t("It may not have arrived."));
  return { ...unsent, problem, files: [] };
}

/** @param {string} conversation */
function newDraft(conversation) {
  const key = `playground.draft.${conversation}`;
  /** @type {Writing} */
  const writing = { text: "", unsent: [], ...stored(key), files: [] };
  writing.unsent = writing.unsent.map(revived);
  let lastPost = Promise.resolve();
  let isStored = true;

  function save() {
    const { text, quote, article, unsent } = writing;
    const json = JSON.stringify(writing);
    try {
      if (text || quote || article || unsent.length) localStorage.setItem(key, json);
      else localStorage.removeItem(key);
      isStored = true;
    } catch {
      isStored = false; // The browser's storage is full.
    }
    draft.changed();
  }

  /** @param {string} id */
  function discard(id) {
    writing.unsent = writing.unsent.filter((each) => each.message.id !== id);
    save();
  }

  /** The article goes only with the first message after it was edited. @param {Unsent} unsent */
  async function post({ chat_type, message, quote, files, people }) {
    const page = writing.article;
    const fields = [
      chat_type !== "private" && (await mentionsIn(message, people)),
      quote && { reply_to: quote.id, reply_to_bot: !!quote.from_bot },
      await fieldsFor(files),
    ];
    const whole = Object.assign({}, message, ...fields);
    await call("api/messages", { conversation, chat_type, message: whole, page, wait: 0 });
    if (writing.article === page) writing.article = undefined;
    discard(message.id);
  }

  /**
   * Messages go one by one, in order. One that is sent again keeps its id, so it arrives once.
   * @param {Unsent} unsent
   */
  function send(unsent) {
    if (!writing.unsent.includes(unsent)) writing.unsent.push(unsent);
    unsent.problem = undefined;
    save();
    lastPost = lastPost
      .then(() => post(unsent))
      .catch((error) => {
        unsent.problem = problemOf(error);
        save();
      });
  }

  const wouldBeLost = () =>
    !isStored || [writing, ...writing.unsent].some((each) => each.files.length > 0);
  const draft = { writing, save, send, discard, wouldBeLost, changed() {} };
  return draft;
}

/** After changing its `writing`, call `save`, which calls `changed`. @param {string} conversation */
export function draftOf(conversation) {
  const draft = drafts.get(conversation) ?? newDraft(conversation);
  drafts.set(conversation, draft);
  return draft;
}

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.wouldBeLost())) event.preventDefault();
});
