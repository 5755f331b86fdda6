// The article that a comment thread of the playground is under.
import { h } from "../../public/dom.js";
import { t } from "../words.js";

/** @typedef {import("./draft.js").Draft} Draft */

/** Shows the host's article, until the operator edits it. @param {Draft} draft */
export function articleEditor({ writing, save }) {
  /** @type {Article} */
  let stored = {};
  const [title, text] = [h("input", { input: edit }), h("textarea", { rows: 3, input: edit })];
  const named = h("span", "faint");
  const node = h(
    "details",
    "folded article",
    h("summary", "clip", t("The article"), " ", named),
    h("label", "", t("Title"), title),
    h("label", "", t("Text"), text),
  );

  function edit() {
    writing.article = { ...stored, title: title.value, text: text.value };
    named.textContent = title.value;
    save();
  }

  /** @param {Article | null} [page] */
  function show(page) {
    stored = page ?? {};
    const article = writing.article ?? stored;
    named.textContent = title.value = article.title ?? "";
    text.value = article.text ?? "";
  }
  show();
  return { node, show };
}
