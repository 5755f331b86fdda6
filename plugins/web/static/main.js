// The frame around the pages: navigation, routing by the address's hash, and live updates.
import { fill, h } from "./public/dom.js";
import { otherLanguage, switchLanguage, switchTheme } from "./public/preferences.js";
import { action, explain, toasts } from "./parts/actions.js";
import { ask, call, isUnhealthy, Refusal, watch } from "./parts/host.js";
import { address, counter, empty, icon } from "./parts/widgets.js";
import { t, updateAges } from "./parts/words.js";
import { conversation } from "./pages/conversation.js";
import { conversations } from "./pages/conversations.js";
import { setup } from "./pages/setup.js";
import { memory } from "./pages/memory.js";
import { jobs } from "./pages/jobs.js";
import { costs } from "./pages/costs.js";
import { person } from "./pages/person.js";
import { outbox } from "./pages/outbox.js";
import { overview } from "./pages/overview.js";
import { people } from "./pages/people.js";
import { playground } from "./pages/playground.js";
import { plugins } from "./pages/plugins.js";
import { records } from "./pages/records.js";
import { settings } from "./pages/settings.js";
import { turn } from "./pages/turn.js";

/** @typedef {(query: URLSearchParams, refresh: () => Promise<void>) => Page} PageMaker */

/** @type {Map<string, PageMaker>} */
const pages = new Map(
  Object.entries({
    overview,
    playground,
    conversations,
    conversation,
    turn,
    people,
    outbox,
    records,
    plugins,
    settings,
    person,
    costs,
    jobs,
    memory,
    setup,
  }),
);

/** @type {[import("./parts/widgets.js").Icon, string, ((status: Status) => number)?][]} */
const menu = [
  ["overview", t("Overview")],
  ["playground", t("Playground")],
  ["conversations", t("Conversations")],
  ["people", t("People")],
  ["memory", t("Memory")],
  ["jobs", t("Jobs")],
  ["outbox", t("Outbox"), (status) => status.chat.replies?.draft ?? 0],
  ["records", t("Records"), (status) => status.chat.records?.FAIL ?? 0],
  ["costs", t("Costs")],
  ["plugins", t("Plugins"), (status) => status.plugins.filter(isUnhealthy).length],
  ["settings", t("Settings")],
];

const entries = menu.map(([name, label, tally]) => {
  const total = counter();
  const link = h(
    "a",
    { href: address(name), title: label },
    icon(name),
    h("span", "label", label),
    total.node,
  );
  return { name, link, total, tally };
});

const main = h("main", { tabindex: -1 });
const banner = h("p", { class: "notice bad banner", role: "alert" });

/** @type {Page} */
let page;
let shownHash = location.hash;
let lastRefresh = Promise.resolve();

async function load() {
  try {
    const status = await ask("status");
    for (const { total, tally } of entries) total.set(tally?.(status));
    await page.refresh(status);
    banner.textContent = status.chat.store_error ?? "";
  } catch (error) {
    if (!(error instanceof Refusal)) console.warn(error);
    banner.textContent = explain(error);
  }
  updateAges();
}

function refresh() {
  lastRefresh = lastRefresh.then(load);
  return lastRefresh;
}

/** @returns {Page} */
function notFound() {
  const title = t("There is no such page");
  return { title, node: empty("overview", title), refresh() {} };
}

function open() {
  const { pathname, searchParams } = new URL(location.hash.slice(1), location.origin);
  const name = pathname.slice(1) || "overview";
  const parent = name === "conversation" || name === "turn" ? "conversations" : name;
  for (const entry of entries) entry.link.ariaCurrent = entry.name === parent ? "page" : null;

  page = (pages.get(name) ?? notFound)(searchParams, refresh);
  shownHash = location.hash;
  document.title = `${page.title} · ndfc-host`;
  fill(main, page.node);
  scrollTo(0, 0);
  refresh();
}

addEventListener("hashchange", () => {
  if (page.hasUnsavedEdits?.() && !confirm(t("Leave this page and lose your edits?"))) {
    history.replaceState(null, "", shownHash);
    return;
  }
  open();
  main.focus({ preventScroll: true });
});

addEventListener("beforeunload", (event) => {
  if (page.hasUnsavedEdits?.()) event.preventDefault();
});

async function signOut() {
  await call("console/logout", {});
  location.replace("login");
}

/** @param {HTMLElement} button @param {string} label */
function named(button, label) {
  button.title = button.ariaLabel = label;
  return button;
}

const links = entries.map((entry) => entry.link);
document.body.append(
  h("button", { class: "skip", click: () => main.focus() }, t("Skip to the page")),
  h(
    "header",
    "side",
    h("div", "brand", h("img", { src: "public/icon.svg", alt: "" }), "ndfc-host"),
    h("nav", "", links),
    h(
      "div",
      "preferences",
      h("button", { class: "plain", click: switchLanguage }, otherLanguage),
      named(h("button", { class: "plain", click: switchTheme }, icon("theme")), t("Light or dark")),
      named(action(icon("leave"), "plain", signOut), t("Sign out")),
    ),
  ),
  h("div", "stage", banner, main),
  toasts,
);
open();
watch(refresh);
