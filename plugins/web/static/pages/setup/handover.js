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

/**
 * A client that needs a listener on every address is not on its loopback. So a page that was
 * opened by a loopback name does not know the client's way to the host, and gives compose.yaml's.
 * @param {string} listen
 */
function addressLines(listen) {
  const everywhere = /^(0\.0\.0\.0|\[::\])(?=:)/;
  const isGuess = everywhere.test(listen) && /^(127\.[\d.]+|localhost|\[::1\])$/.test(location.hostname);
  const place = listen.replace(everywhere, isGuess ? "bot" : location.hostname);
  const hint = t("In the project's compose.yaml this host is called bot. Anywhere else, replace bot with the name or address by which the client reaches it.");
  return [copyable(t("Address for the client"), `ws://${place}/ws`), isGuess && h("p", "faint small", hint)];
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
    const once = t("Copy it now. It is not shown again once you leave this step.");
    fill(
      node,
      addressLines(listen.control.value.trim()),
      shown
        ? [copyable(t("Token for the client"), shown), h("p", "faint small", once)]
        : renewal(token),
    );
  }

  return { node, makeToken, show, noteSaved: () => (saved = shown) };
}
