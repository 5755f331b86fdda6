import { h } from "../public/dom.js";
import { action, confirmed, explain, toast } from "../parts/actions.js";
import { currentSettings } from "../parts/settings/current-settings.js";
import { modelTest } from "../parts/settings/findings.js";
import { ask, pause } from "../parts/host.js";
import { pluginSummary, pluginTitle } from "../parts/settings/labels.js";
import { liveList } from "../parts/live.js";
import { switchPlugin } from "../parts/settings/save-settings.js";
import { fixedReasons } from "../parts/settings/section-form.js";
import { address, fact, heading } from "../parts/widgets.js";
import { ago, badge, compact, count, duration, said, t } from "../parts/words.js";

/** @typedef {{name: string, running?: PluginStatus, bundled?: BundledPlugin}} Entry */

/** @type {import("../parts/words.js").Terms} */
const states = {
  ready: [t("Ready"), "good"],
  starting: [t("Starting"), "warning"],
  restarting: [t("Restarting"), "warning"],
  stopping: [t("Stopping"), "warning"],
  down: [t("Down"), "bad"],
};

/** @type {import("../parts/words.js").Terms} */
const healths = {
  ok: [t("Healthy"), "good"],
  connecting: [t("Connecting"), "warning"],
  down: [t("Cut off"), "bad"],
  unauthorized: [t("Unauthorized"), "bad"],
};

/** Reloading the web plugin loses the answer, so this waits for its new process.
 * @param {number} pid */
async function reloadOurselves(pid) {
  const failure = await ask("reload", { name: "web" }).catch((error) => error);
  for (let tries = 0; tries < 100; tries++) {
    const status = await ask("status").catch(() => null);
    if (status?.plugins.some((each) => each.name === "web" && each.pid !== pid)) return;
    await pause(300);
  }
  throw failure;
}

/** Red only until the error is mended. @param {PluginStatus | ModelStatus} service */
const failureCount = ({ failures, last_error }) =>
  h("span", failures && last_error ? "problem" : "", count(failures));

/** The host keeps an error only until it is mended. @param {PluginStatus | ModelStatus} service */
function lastError({ last_error: error, last_error_time: time }) {
  return !!error && h("p", "problem", said(error), !!time && [" · ", ago(time)]);
}

/** @param {Entry} entry */
function aboutPlugin({ name, running, bundled }) {
  const isOwn = !!bundled && bundled.fixed !== "replaced";
  const title = isOwn ? pluginTitle(name) : name;
  const description = running?.description || bundled?.description || "";
  const isServing = running?.state === "ready";
  return h(
    "div",
    "item",
    h(
      "div",
      "tools",
      h("h3", "text", title),
      h("code", "faint text", [title !== name && name, running?.version].filter(Boolean).join(" ")),
      running ? badge(states, running.state) : h("span", "badge quiet", t("Switched off")),
      isServing && !!running.health && badge(healths, running.health),
      running?.required && h("span", "badge quiet", t("Required")),
      running?.attached && h("span", "badge quiet", t("Started by hand")),
    ),
    h("p", "small text", (isOwn && pluginSummary(name)) || said(description)),
    isServing && h("p", "faint small text", said(running.detail)),
    h("p", "faint small", fixedReasons[bundled?.fixed ?? ""]),
    running && lastError(running),
  );
}

/** @param {PluginStatus} plugin */
function pluginFacts(plugin) {
  return h(
    "dl",
    "facts",
    fact(t("Calls"), count(plugin.calls)),
    fact(t("Latency"), plugin.calls ? duration(plugin.latency_ms) : "–"),
    fact(t("Failures"), failureCount(plugin)),
    fact(t("Restarts"), count(plugin.restarts)),
  );
}

/**
 * It shows what the host says, and moves only when that changes.
 * @param {string} name @param {() => Promise<void>} refresh
 */
function pluginSwitch(name, refresh) {
  const title = pluginTitle(name);
  const node = h("input", { type: "checkbox", role: "switch", "aria-label": title, click: press });

  /** @param {Event} event */
  async function press(event) {
    const on = node.checked;
    event.preventDefault();
    if (node.ariaBusy) return;
    node.ariaBusy = "true";
    if (on || (await confirmed(t("Switch off {}? Its settings are kept.", title), t("Switch off"))))
      await switchPlugin(name, on).catch((error) => toast(explain(error), "bad"));
    await refresh();
    node.ariaBusy = null;
  }
  return node;
}

/** @param {string} name @param {string} href */
const settingsLink = (name, href) =>
  h("a", { class: "button", href, "aria-label": t("Settings of {}", name) }, t("Settings"));

/** @param {string} name @param {() => Promise<void>} refresh */
function pluginRow(name, refresh) {
  let pid = 0;
  const reloader = action(t("Reload"), "", async () => {
    await (name === "web" ? reloadOurselves(pid) : ask("reload", { name }));
    toast(t("{} was reloaded.", name));
  });
  reloader.ariaLabel = `${t("Reload")} ${name}`;
  const [about, facts, toggle] = [h("div"), h("div", "numbers"), pluginSwitch(name, refresh)];
  const [showAbout, showFacts] = [liveList(about, aboutPlugin), liveList(facts, pluginFacts)];
  const tools = h(
    "div",
    "tools",
    settingsLink(name, address("settings", { plugin: name })),
    reloader,
    toggle,
  );
  return {
    node: h("article", "row service", about, facts, tools),
    /** @param {Entry} entry */
    show(entry) {
      const { running, bundled } = entry;
      pid = running?.pid ?? 0;
      showAbout([entry]);
      showFacts(running ? [running] : []);
      reloader.disabled = !running || running.attached;
      toggle.hidden = !bundled;
      toggle.disabled = !!bundled?.fixed;
      toggle.checked = !!bundled?.on;
    },
  };
}

/** @param {ModelStatus} model */
function aboutModel(model) {
  return h(
    "div",
    "item",
    h(
      "div",
      "tools",
      h("h3", "text", model.task),
      h("code", "faint text", model.rehearsal ? t("Offline rehearsal") : model.model),
      model.holds_conversation && h("span", "badge accent", t("Holds the conversation")),
    ),
    h("p", "faint small text", model.base_url),
    lastError(model),
  );
}

/** @param {ModelStatus} model */
function modelFacts(model) {
  return h(
    "dl",
    "facts",
    fact(t("Calls"), count(model.calls)),
    fact(t("Tokens in"), compact(model.prompt_tokens)),
    fact(t("Tokens out"), compact(model.completion_tokens)),
    fact(t("Failures"), failureCount(model)),
  );
}

/** @param {string} task @param {() => Promise<void>} refresh */
function modelRow(task, refresh) {
  const [about, facts, test] = [h("div"), h("div", "numbers"), modelTest(task, () => [], refresh)];
  test.button.ariaLabel = `${t("Test")} ${task}`;
  const [showAbout, showFacts] = [liveList(about, aboutModel), liveList(facts, modelFacts)];
  const link = settingsLink(task, address("settings", { section: `model.${task}` }));
  return {
    node: h(
      "article",
      "row service",
      about,
      facts,
      h("div", "tools", link, test.button),
      test.node,
    ),
    /** @param {ModelStatus} model */
    show(model) {
      showAbout([model]);
      showFacts([model]);
      test.button.disabled = model.rehearsal;
    },
  };
}

/**
 * A card whose rows keep their buttons while their figures change, so that no press is lost.
 * @template Item
 * @param {string} title @param {(item: Item) => string} nameOf
 * @param {(name: string) => {node: HTMLElement, show(item: Item): void}} makeRow
 */
function services(title, nameOf, makeRow) {
  /** @type {Map<string, ReturnType<typeof makeRow>>} */
  const rows = new Map();
  /** @param {string} name */
  function rowOf(name) {
    const row = rows.get(name) ?? makeRow(name);
    rows.set(name, row);
    return row;
  }
  const list = h("div");
  const showNames = liveList(list, (/** @type {string} */ name) => rowOf(name).node);
  const node = h("section", { class: "card flush", hidden: true }, h("h2", "", title), list);
  /** @param {Item[]} items */
  function show(items) {
    for (const item of items) rowOf(nameOf(item)).show(item);
    showNames(items.map(nameOf));
    node.hidden = !items.length;
  }
  return { node, show };
}

/**
 * By name, so that a switch never moves its row.
 * @param {PluginStatus[]} running @param {BundledPlugin[]} bundled @returns {Entry[]}
 */
function entriesOf(running, bundled) {
  const names = new Set([...running, ...bundled].map(({ name }) => name));
  return [...names].sort().map((name) => ({
    name,
    running: running.find((each) => each.name === name),
    bundled: bundled.find((each) => each.name === name),
  }));
}

/** @param {URLSearchParams} _ @param {() => Promise<void>} refresh @returns {Page} */
export function plugins(_, refresh) {
  const title = t("Plugins");
  /** @param {string} title */
  const pluginCard = (title) =>
    services(
      title,
      (/** @type {Entry} */ { name }) => name,
      (name) => pluginRow(name, refresh),
    );
  const [platforms, others] = [pluginCard(t("Platforms")), pluginCard(t("Other plugins"))];
  const models = services(
    t("Models"),
    (/** @type {ModelStatus} */ { task }) => task,
    (task) => modelRow(task, refresh),
  );
  return {
    title,
    node: h(
      "div",
      "page",
      heading(title, t("Each is a process of its own. Latency is the mean of its calls.")),
      models.node,
      platforms.node,
      others.node,
    ),
    async refresh(status) {
      const { bundled = [] } = await currentSettings({ bundled: true, status });
      const entries = entriesOf(status.plugins, bundled);
      models.show(status.models);
      platforms.show(entries.filter((entry) => entry.bundled?.platform));
      others.show(entries.filter((entry) => !entry.bundled?.platform));
    },
  };
}
