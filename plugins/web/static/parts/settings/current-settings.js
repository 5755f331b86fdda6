// The host's settings. With hundreds of sections they are too long to ask for at each refresh, so
// they are kept until the config or a plugin changes.
import { ask } from "../host.js";

/** @type {Map<boolean, {version: string, settings: Answers["settings"]}>} */
const kept = new Map();

/**
 * It gives the same object for as long as nothing has changed.
 * @param {{bundled?: boolean, status?: Status}} wanted `bundled` adds the plugins that
 *   are off. `status` is for a caller that has just been given it.
 */
export async function currentSettings({ bundled = false, status } = {}) {
  const { pid, config_changes, plugins } = status ?? (await ask("status"));
  const processes = plugins.map((plugin) => [plugin.name, plugin.pid, plugin.state]);
  const version = JSON.stringify([pid, config_changes, processes]);
  let known = kept.get(bundled);
  if (known?.version !== version) known = { version, settings: await ask("settings", { bundled }) };
  kept.set(bundled, known);
  return known.settings;
}
