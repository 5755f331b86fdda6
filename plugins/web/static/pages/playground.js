import { fill, h } from "../public/dom.js";
import { explain } from "../parts/actions.js";
import { call } from "../parts/host.js";
import { fieldsFor, picker } from "../parts/picker.js";
import { activityBadge, thread } from "../parts/thread.js";
import { address, empty, heading, tabs } from "../parts/widgets.js";
import { chatTypes, t } from "../parts/words.js";

/** @type {Record<string, string>} */
const hints = {
  private: t("The bot answers as it would one person. Each turn links to its trace."),
  group: t("In a group it decides whether to speak. Change the name to be someone else."),
  comment: t("Write under an article, as a reader of a blog would."),
};

/** @param {number} size In bytes. */
function randomWord(size) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(size))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A field that keeps its text between visits.
 * @template {HTMLInputElement | HTMLTextAreaElement} T
 * @param {T} field
 * @param {string} key
 * @param {string} usual
 */
function remembered(field, key, usual) {
  field.value = localStorage.getItem(key) ?? usual;
  field.addEventListener("input", () => localStorage.setItem(key, field.value));
  return field;
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function playground(query, refresh) {
  const type = Object.keys(hints).find((name) => name === query.get("type")) ?? "private";
  const key = `playground.${type}`;
  const conversation = query.get("id") ?? localStorage.getItem(key) ?? `${type}-${randomWord(3)}`;
  localStorage.setItem(key, conversation);

  const title = t("Playground");
  const lines = thread(`web:${conversation}`, refresh, () =>
    empty("playground", t("Say something"), hints[type]),
  );
  const state = h("span");
  const problem = h("p", { class: "problem", role: "alert" });
  const name = remembered(h("input", { size: 10 }), "playground.name", t("Guest"));
  const mention = h("input", { type: "checkbox" });
  const admin = h("input", { type: "checkbox" });
  const pageTitle = remembered(h("input"), "playground.title", "");
  const pageText = remembered(h("textarea", { rows: 3 }), "playground.text", "");
  const text = h("textarea", { rows: 1, placeholder: t("Message"), "aria-label": t("Message") });

  const attached = picker();
  text.addEventListener("paste", (event) => attached.add(event.clipboardData?.files));

  // Sending the same again after a failure keeps its id, so it cannot arrive twice.
  let unsent = { id: "", content: "" };

  async function send() {
    const [words, files] = [text.value, attached.files()];
    if (!words.trim() && !files.length) return;
    const content = JSON.stringify([words, files.map(({ name, size }) => [name, size])]);
    if (unsent.content !== content) unsent = { id: randomWord(4), content };
    const sent = unsent;
    const sender_id = name.value.trim() || t("Guest");
    const plain = { id: sent.id, text: words, sender_id, mentions_bot: mention.checked };
    const role = admin.checked ? { sender_role: "admin" } : {};
    const page = type === "comment" ? { title: pageTitle.value, text: pageText.value } : null;
    text.value = problem.textContent = "";
    attached.set([]);
    lines.node.scrollTop = lines.node.scrollHeight;
    try {
      const message = { ...plain, ...role, ...(await fieldsFor(files)) };
      await call("api/messages", { conversation, chat_type: type, message, page, wait: 0 });
      if (unsent === sent) unsent = { id: "", content: "" };
    } catch (error) {
      const isUnreadable = error instanceof DOMException;
      problem.textContent = isUnreadable ? t("A file cannot be read.") : explain(error);
      text.value = words + text.value;
      attached.set([...files, ...attached.files()]);
    }
  }

  text.addEventListener("keydown", (event) => {
    // While an input method composes, Enter chooses a word.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  });

  const article = h(
    "details",
    "folded article",
    h("summary", "", t("The article")),
    h("label", "", t("Title"), pageTitle),
    h("label", "", t("Text"), pageText),
  );
  const composer = h(
    "div",
    "composer",
    type === "comment" && article,
    attached.list,
    h(
      "div",
      "entry",
      text,
      attached.button,
      h("button", { class: "primary", click: send }, t("Send")),
    ),
    problem,
    h(
      "div",
      "tools small",
      h("label", "inline", t("Write as"), name),
      type === "group" && h("label", "inline", mention, t("Mention the bot")),
      type !== "private" && h("label", "inline", admin, t("As an admin")),
      state,
    ),
  );
  const types = Object.entries(chatTypes);
  const fresh = address("playground", { type, id: `${type}-${randomWord(3)}` });
  return {
    title,
    node: h(
      "div",
      "page tall",
      heading(
        title,
        t("Real turns, with your plugins and your model."),
        tabs(
          types.map(([each, [label]]) => [
            label,
            address("playground", { type: each }),
            each === type,
          ]),
        ),
        h("a", { class: "button", href: fresh }, t("New chat")),
      ),
      h("section", "card chat playing", lines.node, composer),
    ),
    async refresh() {
      const now = await lines.update();
      fill(state, now && activityBadge(now));
    },
  };
}
