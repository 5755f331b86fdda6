// The frame around the pages: routing by the address's hash, and live updates.
import { fill, h } from "./public/dom.js";
import { explain, noteHostIsBack, toasts } from "./parts/actions.js";
import { ask, watch } from "./parts/host.js";
import { countInMenu, markInMenu, menu } from "./parts/menu.js";
import { empty } from "./parts/widgets.js";
import { said, t, updateAges } from "./parts/words.js";
import { conversation } from "./pages/conversation.js";
import { conversations } from "./pages/conversations.js";
import { costs } from "./pages/costs.js";
import { jobs } from "./pages/jobs.js";
import { memory } from "./pages/memory.js";
import { outbox } from "./pages/outbox.js";
import { overview } from "./pages/overview.js";
import { people } from "./pages/people.js";
import { person } from "./pages/person.js";
import { playground } from "./pages/playground.js";
import { plugins } from "./pages/plugins.js";
import { records } from "./pages/records.js";
import { settings } from "./pages/settings.js";
import { setup } from "./pages/setup.js";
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

const main = h("main", { tabindex: -1 });
const banner = h("p", { class: "notice bad banner", role: "alert" });

/** @type {Page} */
let page;
let shownHash = location.hash;
let lastRefresh = Promise.resolve();

async function load() {
  try {
    const status = await ask("status");
    noteHostIsBack();
    countInMenu(status);
    await page.refresh(status);
    banner.textContent = said(status.chat.store_error ?? "");
  } catch (error) {
    banner.textContent = explain(error);
  }
  document.title = `${page.title} · ndfc-host`;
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

/** @param {string} hash */
const parse = (hash) => new URL(hash.slice(1), location.origin);

const pageStays = () => !!page?.follow && parse(location.hash).pathname === parse(shownHash).pathname;

/** Back and a reload return to where the page was scrolled, once it has its contents. */
async function open() {
  const scrolled = history.state?.scrollY;
  const { pathname, searchParams } = parse(location.hash);
  const name = pathname.slice(1) || "overview";
  markInMenu(name);
  if (pageStays()) page.follow?.(searchParams);
  else page = (pages.get(name) ?? notFound)(searchParams, refresh);
  shownHash = location.hash;
  fill(main, page.node);
  scrollTo(0, 0);
  const opened = page;
  await refresh();
  if (page !== opened) return;
  main.dataset.loaded = name;
  if (scrolled) scrollTo(0, scrolled);
}

addEventListener("hashchange", () => {
  const losesEdits = !pageStays() && page.hasUnsavedEdits?.();
  if (losesEdits && !confirm(t("Leave this page and lose your edits?"))) {
    history.replaceState(null, "", shownHash);
    return;
  }
  open();
  main.focus({ preventScroll: true });
});

addEventListener("beforeunload", (event) => {
  if (page.hasUnsavedEdits?.()) event.preventDefault();
});

addEventListener("scrollend", () => history.replaceState({ ...history.state, scrollY }, ""));

history.scrollRestoration = "manual";
document.body.append(
  h("button", { class: "skip", click: () => main.focus() }, t("Skip to the page")),
  menu,
  h("div", "stage", banner, main),
  toasts,
);
open();
watch(refresh);
