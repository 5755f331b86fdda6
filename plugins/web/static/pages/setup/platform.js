// The third step of the set-up: turning a platform on, and seeing its link come up.
import { h } from "../../public/dom.js";
import { action } from "../../parts/actions.js";
import { field } from "../../parts/settings/field.js";
import { pluginSummary, pluginTitle } from "../../parts/settings/labels.js";
import { changesOf } from "../../parts/settings/save-settings.js";
import { address } from "../../parts/widgets.js";
import { said, t } from "../../parts/words.js";
import { readSettings, saver, stepCard } from "./form.js";
import { guideFor, rankOf } from "./guides.js";
import { handover } from "./handover.js";
import { link } from "./link.js";
import { modelAddressOf } from "./model.js";

/** @param {Answers["settings"]} settings */
export const adaptersOf = ({ bundled = [] }) =>
  bundled
    .filter(({ platform, fixed }) => platform && fixed !== "console")
    .toSorted((one, other) => rankOf(one) - rankOf(other));

/** @param {Known} known */
export const hasPlatform = ({ settings }) => adaptersOf(settings).some(({ on }) => on);

/** llama.cpp's usual port is also OneBot's.
 * @param {import("../../parts/settings/field.js").Field} listen @param {Known} known */
function avoidModelsPort(listen, known) {
  const port = /:(\d+)(\/|$)/.exec(modelAddressOf(known))?.[1];
  if (listen.control.value === `127.0.0.1:${port}`) listen.set(`127.0.0.1:${Number(port) + 1}`);
}

/** @param {BundledPlugin} adapter @param {Known} known @param {SetupFrame} frame
 * @param {HTMLElement} onBadge @returns {SetupStep} */
function adapterForm(adapter, known, { next, refresh }, onBadge) {
  const { name, section } = adapter;
  const guide = guideFor(adapter);
  const [refusal, state] = [saver(), link(name, refresh)];
  const client = guide.listens ? handover() : null;
  const switcher = action("", "primary", turnOn);
  /** @param {string} key */
  const settingOf = (key) => /** @type {Setting} */ (adapter.options.find((each) => each.name === key));
  const fields = guide.keys.filter(settingOf).map((key) => field(section, settingOf(key), edited));
  /** What was filled in unasked is not saved unasked. */
  let isTouched = false;

  function edited() {
    isTouched = true;
    client?.show(fields);
    showButtons();
  }

  function showButtons() {
    switcher.textContent = adapter.on ? t("Save") : t("Turn it on");
    switcher.ariaDisabled = adapter.on && !changesOf(fields).length ? "true" : null;
    switcher.classList.toggle("primary", !switcher.ariaDisabled);
    next.disabled = onBadge.hidden = !adapter.on;
  }

  function missingToken() {
    return fields.find((each) => each.key === "token_env" && !settingOf(each.key).has_value && !each.isChanged());
  }

  async function turnOn() {
    const token = !client && !guide.mayLackToken && missingToken();
    if (token) {
      token.showError(t("Paste the token first."));
      return token.focus();
    }
    const plugins = adapter.on ? undefined : { [name]: true };
    const changes = changesOf(fields);
    if (!(await refusal.save({ changes, plugins }, fields))) return;
    client?.noteSaved();
    adapter = adaptersOf(await readSettings()).find((each) => each.name === name) ?? adapter;
    for (const each of fields) {
      const sent = changes.find(({ key }) => key === each.key);
      if (sent) each.settle(sent, settingOf(each.key));
      else each.update(settingOf(each.key));
    }
    edited();
    await refresh();
  }

  if (client && !adapter.on) {
    const token = missingToken();
    if (token) client.makeToken(token);
    if (fields[0]) avoidModelsPort(fields[0], known);
  }
  edited();
  isTouched = false;
  const more = h("a", { href: address("settings", { plugin: name }) }, t("All its settings"));
  const hasUnsavedEdits = () => isTouched && changesOf(fields).length > 0;
  return {
    node: [
      stepCard(
        pluginTitle(name),
        pluginSummary(name) ?? said(adapter.description),
        guide.steps.length > 0 && h("div", "row", h("ol", "guide", ...guide.steps.map((words) => h("li", "", words)))),
        fields.map((each) => each.node),
        client?.node,
        h("div", "row", h("div", "inline", switcher, more), refusal.node, state.node),
      ),
    ],
    fields,
    hasUnsavedEdits,
    save: async () => !hasUnsavedEdits() || refusal.save({ changes: changesOf(fields) }, fields),
    refresh: state.update,
  };
}

/** @type {StepMaker} */
export function platformStep(known, frame) {
  const adapters = adaptersOf(known.settings);
  const chosen =
    adapters.find(({ name }) => name === frame.query.get("platform")) ?? adapters.find(({ on }) => on);
  const onBadge = () => h("span", "badge good", t("On"));
  const chosenBadge = onBadge();
  const choices = adapters.map(({ name, on }) => {
    if (name === chosen?.name) return h("span", { class: "choice", "aria-current": "true" }, pluginTitle(name), chosenBadge);
    const label = [pluginTitle(name), on && onBadge()];
    return frame.way(label, "choice", address("setup", { step: "platform", platform: name }));
  });
  const form = chosen && adapterForm(chosen, known, frame, chosenBadge);
  frame.next.disabled ||= !chosen;
  const choosing = stepCard(
    t("Where should it chat?"),
    t("You can turn on more than one. The playground needs none."),
    h("div", "row", h("div", "choices", choices)),
  );
  return { ...form, node: [choosing, form?.node] };
}
