// The dialog that starts a new section. The section is written when its first setting is saved.
import { fill, h } from "../../public/dom.js";
import { address } from "../widgets.js";
import { t } from "../words.js";

/** @type {Record<string, {label: string, hint: string, names?: string[]}>} */
const kinds = {
  persona: { label: t("Persona"), hint: t("A short name for it, such as cat.") },
  model: {
    label: t("Model"),
    hint: t(
      "vision describes pictures, speech transcribes voice, embedding searches by meaning and summary sums up old messages. Any other name can be chosen as a fallback or for a chat.",
    ),
    names: ["vision", "speech", "embedding", "summary"],
  },
  chat: {
    label: t("Chat"),
    hint: t("A conversation's id, in which * stands for any text, as in onebot:*:group:100."),
  },
};

/** @param {string} first The kind that is offered first. */
export function addSection(first) {
  const choices = Object.entries(kinds).map(([value, { label }]) =>
    h("option", { value, selected: value === first }, label),
  );
  const kind = h("select", { input: explainKind }, choices);
  const names = h("datalist", { id: "section-names" });
  const name = h("input", {
    required: true,
    autofocus: true,
    pattern: '\\s*[^\\s"]+\\s*',
    title: t("One word, with no quotation marks."),
    list: names.id,
    autocomplete: "off",
    autocapitalize: "off",
  });
  const hint = h("p", "faint small");

  function explainKind() {
    hint.textContent = kinds[kind.value].hint;
    fill(
      names,
      kinds[kind.value].names?.map((value) => h("option", { value })),
    );
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    dialog.close();
    location.hash = address("settings", { section: `${kind.value}.${name.value.trim()}` });
  }

  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": t("Add a section"), close: () => dialog.remove() },
    h(
      "form",
      { class: "item section-adder", submit },
      h("h2", "", t("Add a section")),
      h("label", "item", t("Kind of section"), kind),
      h("label", "item", t("Name"), name),
      names,
      hint,
      h(
        "div",
        "tools",
        h("button", { type: "button", click: () => dialog.close() }, t("Cancel")),
        h("button", "primary", t("Add")),
      ),
    ),
  );
  explainKind();
  document.body.append(dialog);
  dialog.showModal();
}
