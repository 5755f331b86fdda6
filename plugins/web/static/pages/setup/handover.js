// The address and the token to give a client that connects to the host.
import { fill, h } from "../../public/dom.js";
import { action, toast } from "../../parts/actions.js";
import { t } from "../../parts/words.js";
import { randomWord } from "../../parts/text.js";

/** @typedef {import("../../parts/settings/field.js").Field} Field */

/** @param {string} label @param {string} text */
function copyable(label, text) {
  const box = h("input", { readonly: true, value: text, "aria-label": label });
  const copy = action(t("Copy"), "", async () => {
    box.select();
    // A page that is not on localhost or HTTPS has no clipboard; the selection remains.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text);
    toast(t("Copied."));
  });
  copy.ariaLabel = t("Copy: {}", label);
  return h("div", "copyable", h("b", "", label), box, copy);
}

/** Only a token that this page made is shown, and only until the page is left. */
export function handover() {
  const node = h("div", "row");
  let [made, shown, saved] = ["", "", ""];

  /** @param {Field} token */
  function makeToken(token) {
    made = randomWord(16);
    token.set(made);
  }

  /** @param {Field} token */
  function renewal(token) {
    function click() {
      makeToken(token);
      [...node.querySelectorAll("input")].at(-1)?.select();
    }
    return h(
      "div",
      "inline",
      h("span", "faint", t("Give the client the same token. A saved one is not shown again.")),
      h("button", { type: "button", click }, t("Make a new token")),
    );
  }

  /** @param {Field[]} fields */
  function show([listen, token]) {
    if (!listen || !token) return;
    if (!token.isChanged()) shown = saved;
    else shown = token.control.value === made ? made : "";
    const everywhere = /^(0\.0\.0\.0|\[::\])(?=:)/;
    const place = listen.control.value.trim().replace(everywhere, location.hostname);
    const once = t("Copy it now. It is not shown again once you leave this step.");
    fill(
      node,
      copyable(t("Address for the client"), `ws://${place}/ws`),
      shown
        ? [copyable(t("Token for the client"), shown), h("p", "faint small", once)]
        : renewal(token),
    );
  }

  return { node, makeToken, show, noteSaved: () => (saved = shown) };
}
