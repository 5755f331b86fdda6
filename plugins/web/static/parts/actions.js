// Action buttons, their confirmation dialogs, and the toasts that report their results.
import { h } from "../public/dom.js";
import { Refusal, Unreachable } from "./host.js";
import { said, t } from "./words.js";

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} text @param {Tone} tone */
export function toast(text, tone = "good") {
  const note = h("p", `notice ${tone}`, text);
  for (const older of [...toasts.children]) if (older.textContent === text) older.remove();
  toasts.append(note);
  setTimeout(() => note.remove(), tone === "good" ? 4000 : 12000);
}

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof Refusal) return said(error.message);
  if (error instanceof Unreachable) return t("The host cannot be reached.");
  console.error(error);
  return t("This page has a fault: {}", error);
}

/** Takes back the toasts that say that the host cannot be reached. */
export function noteHostIsBack() {
  const outdated = explain(new Unreachable());
  for (const note of [...toasts.children]) if (note.textContent === outdated) note.remove();
}

/**
 * The second half of a double click, or a key that is held down, would press whatever button or
 * link has taken the place of the first.
 * @param {MouseEvent | KeyboardEvent} event
 */
function ignoreRepeat(event) {
  const repeats = event instanceof MouseEvent ? event.detail > 1 : event.repeat && event.key === "Enter";
  if (!repeats || !(event.target instanceof Element) || !event.target.closest("button, a")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreRepeat, { capture: true });
addEventListener("keydown", ignoreRepeat, { capture: true });

/**
 * A button that shows a toast if its action fails. It ignores presses while the action runs, and
 * while it is `ariaDisabled`.
 * @param {Child} label @param {string} style @param {() => Promise<unknown>} work
 */
export function action(label, style, work) {
  const button = h("button", { class: style, type: "button", click: press }, label);
  async function press() {
    if (button.ariaBusy || button.ariaDisabled) return;
    button.ariaBusy = "true";
    await work().catch((error) => toast(explain(error), "bad"));
    button.ariaBusy = null;
  }
  return button;
}

/**
 * @param {string} question @param {string} verb @param {Child} [details] Shown under the question.
 * @param {string} refusal The other button's label. @returns {Promise<boolean>}
 */
export function confirmed(question, verb, details, refusal = t("Cancel")) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": question },
    h("div", "item", h("p", "", question), details),
    h(
      "div",
      "tools",
      h("button", { click: () => dialog.close() }, refusal),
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
