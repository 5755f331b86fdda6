// Action buttons, their confirmation dialogs, and the toasts that report their results.
import { h } from "../public/dom.js";
import { Refusal } from "./host.js";
import { said, t } from "./words.js";

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} text @param {Tone} tone */
export function toast(text, tone = "good") {
  const note = h("p", `notice ${tone}`, text);
  toasts.append(note);
  setTimeout(() => note.remove(), tone === "good" ? 4000 : 12000);
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? said(error.message) : t("The host cannot be reached.");
}

/**
 * A button that ignores further presses while its action runs, and shows a toast if it fails.
 * @param {Child} label @param {string} style @param {() => Promise<unknown>} work
 */
export function action(label, style, work) {
  const button = h("button", { class: style, type: "button", click: press }, label);
  async function press() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await work().catch((error) => toast(explain(error), "bad"));
    button.ariaBusy = null;
  }
  return button;
}

/** @param {string} question @param {string} verb @returns {Promise<boolean>} */
export function confirmed(question, verb) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": question },
    h("p", "", question),
    h(
      "div",
      "tools",
      h("button", { click: () => dialog.close() }, t("Cancel")),
      h("button", { class: "danger", click: () => dialog.close("yes") }, verb),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}
