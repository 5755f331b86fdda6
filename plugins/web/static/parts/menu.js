// The menu: a column beside the page, or on a small screen a bar that opens into one.
import { h } from "../public/dom.js";
import { keepOnlyPreferences, otherLanguage, switchLanguage, switchTheme } from "../public/preferences.js";
import { action } from "./actions.js";
import { call, hasSessionEnded, isUnhealthy } from "./host.js";
import { address, counter, icon } from "./widgets.js";
import { t } from "./words.js";

/** @type {[import("./widgets.js").Icon, string, ((status: Status) => number)?][]} */
const places = [
  ["overview", t("Overview")],
  ["playground", t("Playground")],
  ["conversations", t("Conversations")],
  ["people", t("People")],
  ["memory", t("Memory")],
  ["jobs", t("Jobs")],
  ["outbox", t("Outbox"), (status) => status.chat.replies?.draft ?? 0],
  ["records", t("Records"), (status) => status.chat.unanswered ?? 0],
  ["costs", t("Costs")],
  ["plugins", t("Plugins"), (status) => status.plugins.filter(isUnhealthy).length],
  ["settings", t("Settings")],
];

const entries = places.map(([name, label, tally]) => {
  const total = counter();
  const link = h(
    "a",
    { href: address(name) },
    icon(name),
    label,
    total.node,
  );
  return { name, link, total, tally };
});

/** Pages that have no entry, and the entry that they are found under. */
const parents = new Map([
  ["conversation", "conversations"],
  ["turn", "conversations"],
  ["person", "people"],
  ["setup", "settings"],
]);

async function signOut() {
  // Forms store their edits as the page is left, so this must come after them. Another request may
  // find the session ended, and leave the page, before this one is answered.
  addEventListener("pagehide", keepOnlyPreferences);
  await call("console/logout", {}).catch((error) => {
    if (!hasSessionEnded()) removeEventListener("pagehide", keepOnlyPreferences);
    throw error;
  });
  location.replace("login");
}

/** @param {HTMLElement} button @param {string} label */
function named(button, label) {
  button.title = button.ariaLabel = label;
  return button;
}

const grandTotal = counter();
/** @type {HTMLButtonElement} */
const opener = h(
  "button",
  { class: "plain opener", "aria-expanded": "false", click: () => setOpen(!isOpen()) },
  icon("menu"),
  t("Menu"),
  grandTotal.node,
);
const isOpen = () => opener.ariaExpanded === "true";

/** @param {boolean} open */
function setOpen(open) {
  opener.ariaExpanded = String(open);
}

export const menu = h(
  "header",
  "side",
  h("div", "brand", h("img", { src: "public/icon.svg", alt: "" }), "ndfc-host"),
  opener,
  h(
    "div",
    "drawer",
    h("nav", { click: () => setOpen(false) }, ...entries.map((entry) => entry.link)),
    h(
      "div",
      "preferences",
      h("button", { class: "plain", click: switchLanguage }, otherLanguage),
      named(h("button", { class: "plain", click: switchTheme }, icon("theme")), t("Light or dark")),
      named(action(icon("leave"), "plain", signOut), t("Sign out")),
    ),
  ),
);

addEventListener("pointerdown", (event) => event.composedPath().includes(menu) || setOpen(false));
menu.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  setOpen(false);
  opener.focus();
});

/** @param {string} page */
export function markInMenu(page) {
  const current = parents.get(page) ?? page;
  for (const { link, name } of entries) link.ariaCurrent = name === current ? "page" : null;
}

/** Shows how many things wait for the operator on each page. @param {Status} status */
export function countInMenu(status) {
  let all = 0;
  for (const { total, tally } of entries) {
    const number = tally?.(status) ?? 0;
    total.set(number);
    all += number;
  }
  grandTotal.set(all);
}
