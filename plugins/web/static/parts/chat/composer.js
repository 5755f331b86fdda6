// Where a message is written in the playground.
import { fill, h } from "../../public/dom.js";
import { articleEditor } from "./article.js";
import { draftOf } from "./draft.js";
import { liveList } from "../live.js";
import { noticeButton } from "./notice-maker.js";
import { picker } from "./picker.js";
import { unsentLine } from "./unsent.js";
import { preview, t } from "../words.js";
import { randomWord } from "../text.js";

/** @typedef {import("./draft.js").Draft} Draft */

const NAME_KEY = "playground.name";

/** @param {Child} content @param {string} label @param {() => void} click */
function removable(content, label, click) {
  const words = h("span", "clip", content);
  return h("button", { class: "chip", "aria-label": label, click }, words, "×");
}

/** The quote and the files that go with the next message. @param {Draft} draft */
function extras({ writing, save }) {
  const { quote, files } = writing;
  /** @param {Partial<Writing>} change */
  const set = (change) => () => [Object.assign(writing, change), save()];
  return [
    quote && removable(preview(quote), t("Remove the quote"), set({ quote: undefined })),
    files.map((file) => {
      const others = files.filter((each) => each !== file);
      return removable(file.name, t("Remove {}", file.name), set({ files: others }));
    }),
  ];
}

/** @param {Message[]} messages @returns {Mention[]} */
function writersOf(messages) {
  const written = messages.filter((message) => !message.from_bot);
  const names = new Map(written.map((message) => [message.sender_id, message.sender_name]));
  return [...names].map(([id, name]) => ({ id, name }));
}

/**
 * @param {string} conversation @param {string} chat_type
 * @param {{messages(): Message[], toEnd(): void}} lines Its thread.
 */
export function composer(conversation, chat_type, lines) {
  const draft = draftOf(conversation);
  const { writing } = draft;
  const text = h("textarea", { rows: 1, placeholder: t("Message"), "aria-label": t("Message") });
  const name = h("input", { size: 10, value: localStorage.getItem(NAME_KEY) ?? t("Guest") });
  const [mention, admin] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const [chips, waiting] = [h("div", "chips"), h("div", "unsents")];
  const article = articleEditor(draft);
  const sender = () => name.value.trim() || t("Guest");

  const showUnsent = liveList(waiting, (/** @type {Unsent} */ unsent) => unsentLine(draft, unsent));
  draft.changed = () => {
    if (text.value !== writing.text) text.value = writing.text;
    fill(chips, extras(draft));
    showUnsent(writing.unsent);
  };
  draft.changed();

  /** @param {Partial<Writing>} change */
  function write(change) {
    Object.assign(writing, change);
    draft.save();
  }

  /** @param {Iterable<File>} files */
  const attach = (files) => write({ files: [...writing.files, ...files] });

  function send() {
    const { quote, files } = writing;
    if (!writing.text.trim() && !files.length) return;
    const message = {
      id: randomWord(8),
      text: writing.text,
      sender_id: sender(),
      sender_role: admin.checked ? "admin" : undefined,
      mentions_bot: mention.checked,
    };
    write({ text: "", quote: undefined, files: [] });
    draft.send({ chat_type, message, quote, files, people: writersOf(lines.messages()) });
    lines.toEnd();
  }

  name.addEventListener("input", () => localStorage.setItem(NAME_KEY, name.value));
  text.addEventListener("input", () => write({ text: text.value }));
  text.addEventListener("paste", (event) => attach(event.clipboardData?.files ?? []));
  text.addEventListener("keydown", (event) => {
    // While an input method composes, Enter chooses a word.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  });

  /** On a small screen the options are folded away. */
  const more = h(
    "button",
    { class: "more", "aria-label": t("Options"), "aria-expanded": "false" },
    "⋯",
  );
  more.addEventListener("click", () => (more.ariaExpanded = `${more.ariaExpanded !== "true"}`));

  const node = h(
    "div",
    "composer",
    waiting,
    chat_type === "comment" && article.node,
    chips,
    h("div", "entry", more, text, h("button", { class: "primary", click: send }, t("Send"))),
    h(
      "div",
      "tools small options",
      picker(attach),
      noticeButton(`web:${conversation}`, chat_type, sender, lines),
      h("label", "inline", t("Write as"), name),
      chat_type === "group" && h("label", "inline", mention, t("Mention the bot")),
      chat_type !== "private" && h("label", "inline", admin, t("As an admin")),
    ),
  );

  /** @param {Message} message */
  function quote(message) {
    write({ quote: message });
    text.focus();
  }

  /** @param {Article | null} [page] The article that the host has. */
  function update(page) {
    if (!writing.article) article.show(page);
    const arrived = new Set(lines.messages().map((message) => message.id));
    for (const { message } of writing.unsent) if (arrived.has(message.id)) draft.discard(message.id);
  }

  return { node, quote, update };
}
