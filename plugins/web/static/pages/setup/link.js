// Whether an adapter has reached its platform.
import { fill, h } from "../../public/dom.js";
import { action } from "../../parts/actions.js";
import { ask, isUnhealthy } from "../../parts/host.js";
import { said, t } from "../../parts/words.js";

/** No event tells of a link that comes up, so it is looked at this often until it has. */
const LOOK_MS = 1000;

/** @param {PluginStatus} plugin @returns {[string, Tone]} */
function verdictOf(plugin) {
  if (plugin.state === "ready" && plugin.health === "ok") return [t("Connected"), "good"];
  if (plugin.health === "unauthorized") return [t("Wrong token"), "bad"];
  return isUnhealthy(plugin) ? [t("Not connected"), "bad"] : [t("Waiting"), "warning"];
}

/** @param {string} name The adapter. @param {() => Promise<void>} refresh */
export function link(name, refresh) {
  const node = h("p", { class: "link inline", role: "status" });
  let shown = "";
  let timer = 0;
  // After some refusals an adapter stops trying, and the remedy lies on the other side.
  const reloader = action(t("Reload"), "small", async () => {
    await ask("reload", { name });
    await refresh();
  });

  /** @param {Status} status */
  function update({ plugins }) {
    const plugin = plugins.find((each) => each.name === name);
    if (!plugin) return;
    const [label, tone] = verdictOf(plugin);
    const detail = plugin.state === "down" ? plugin.last_error : plugin.detail;
    if (shown !== label + detail) {
      fill(node, h("span", `badge ${tone}`, label), h("span", "text", said(detail ?? "")), tone === "bad" && reloader);
    }
    shown = label + detail;
    clearTimeout(timer);
    if (tone !== "good") timer = setTimeout(() => node.isConnected && !document.hidden && refresh(), LOOK_MS);
  }

  return { node, update };
}
