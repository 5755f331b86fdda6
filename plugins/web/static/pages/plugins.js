import { h } from "../public/dom.js";
import { action, toast } from "../parts/actions.js";
import { ask, pause } from "../parts/host.js";
import { liveList } from "../parts/live.js";
import { fact, heading } from "../parts/widgets.js";
import { badge, compact, count, duration, t } from "../parts/words.js";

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

/** The process that would bring the answer is the one that ends. @param {number} pid */
async function reloadOurselves(pid) {
  const failure = await ask("reload", { name: "web" }).catch((error) => error);
  for (let tries = 0; tries < 100; tries++) {
    const status = await ask("status").catch(() => null);
    if (status?.plugins.some((each) => each.name === "web" && each.pid !== pid)) return;
    await pause(300);
  }
  throw failure;
}

/** @param {PluginStatus} plugin */
async function reload({ name, pid }) {
  await (name === "web" ? reloadOurselves(pid) : ask("reload", { name }));
  toast(t("{} was reloaded.", name));
}

/** @param {number} failures */
const failureCount = (failures) => h("span", failures ? "problem" : "", count(failures));

/** @param {PluginStatus} plugin */
function pluginRow(plugin) {
  const reloader = action(t("Reload"), "", () => reload(plugin));
  reloader.ariaLabel = `${t("Reload")} ${plugin.name}`;
  reloader.disabled = plugin.attached;
  return h(
    "article",
    "row service",
    h(
      "div",
      "item",
      h(
        "div",
        "tools",
        h("h3", "", plugin.name),
        !!plugin.version && h("code", "faint text", plugin.version),
        badge(states, plugin.state),
        !!plugin.health && badge(healths, plugin.health),
        plugin.required && h("span", "badge quiet", t("Required")),
        plugin.attached && h("span", "badge quiet", t("Started by hand")),
      ),
      h("p", "small text", plugin.description),
      h("p", "faint small text", plugin.detail),
      h("p", "problem", plugin.last_error),
    ),
    h(
      "dl",
      "facts",
      fact(t("Calls"), count(plugin.calls)),
      fact(t("Latency"), plugin.calls ? duration(plugin.latency_ms) : "–"),
      fact(t("Failures"), failureCount(plugin.failures)),
      fact(t("Restarts"), count(plugin.restarts)),
    ),
    reloader,
  );
}

/** @param {ModelStatus} model */
function modelRow(model) {
  const name = model.rehearsal ? t("Offline rehearsal") : model.model;
  return h(
    "article",
    "row service",
    h(
      "div",
      "item",
      h("div", "tools", h("h3", "", model.task), h("code", "faint text", name)),
      h("p", "problem", model.last_error),
    ),
    h(
      "dl",
      "facts",
      fact(t("Calls"), count(model.calls)),
      fact(t("Tokens in"), compact(model.prompt_tokens)),
      fact(t("Tokens out"), compact(model.completion_tokens)),
      fact(t("Failures"), failureCount(model.failures)),
    ),
  );
}

/** @returns {Page} */
export function plugins() {
  const title = t("Plugins");
  const [pluginList, modelList] = [h("div", "card flush"), h("div")];
  const showPlugins = liveList(pluginList, pluginRow);
  const showModels = liveList(modelList, modelRow);
  return {
    title,
    node: h(
      "div",
      "page",
      heading(title, t("Each is a process of its own. Latency is the mean of its calls.")),
      pluginList,
      h("section", "card flush", h("h2", "", t("Models")), modelList),
    ),
    refresh(status) {
      // A busy plugin's row is redrawn after each turn, which would lose a click in progress.
      if (!pluginList.matches(":active")) showPlugins(status.plugins);
      showModels(status.models);
    },
  };
}
