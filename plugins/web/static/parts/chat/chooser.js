// A dialog that offers several things to choose from.
import { h } from "../../public/dom.js";
import { t } from "../words.js";

/** Opens it, and gives it to be closed. @param {string} title @param {...Child} content */
export function openChooser(title, ...content) {
  const close = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card chooser", "aria-label": title, close: () => dialog.remove() },
    h("header", "", h("h2", "", title), h("button", { class: "plain", click: close }, t("Cancel"))),
    content,
  );
  addEventListener("hashchange", close, { once: true });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
