// A message of the playground that is on its way, or that failed and waits for the operator.
import { h } from "../../public/dom.js";
import { confirmed, toast } from "../actions.js";
import { t } from "../words.js";

/** @typedef {import("./draft.js").Draft} Draft */

/** @param {Draft} draft @param {Unsent} unsent */
export function unsentLine(draft, unsent) {
  const { writing } = draft;
  const { message, quote, files, problem } = unsent;
  const words = h("span", "clip", message.text, ...files.map(({ name }) => ` [${name}]`));
  if (!problem) return h("div", "unsent waiting", words, h("span", "faint", t("Sending…")));

  function edit() {
    if (writing.text || writing.files.length) {
      toast(t("First send or clear what you are writing."), "warning");
      return;
    }
    Object.assign(writing, { text: message.text, quote, files });
    draft.discard(message.id);
  }

  /** It asks first, since the next message's button takes the place of this one. */
  async function discard() {
    if (await confirmed(t("Discard this message?"), t("Discard"), words.cloneNode(true))) {
      draft.discard(message.id);
    }
  }

  return h(
    "div",
    "unsent",
    words,
    h("button", { class: "small", click: () => draft.send(unsent) }, t("Send again")),
    h("button", { class: "small plain", click: edit }, t("Edit")),
    h("button", { class: "small plain", click: discard }, t("Discard")),
    h("p", { class: "problem", role: "alert" }, problem),
  );
}
