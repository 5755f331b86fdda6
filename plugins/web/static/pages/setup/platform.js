// The third step of the set-up: turning a platform on, and seeing its link come up.
import { fill, h } from "../../public/dom.js";
import { action, toast } from "../../parts/actions.js";
import { field } from "../../parts/field.js";
import { pluginSummary, pluginTitle } from "../../parts/labels.js";
import { changesOf } from "../../parts/save-settings.js";
import { address } from "../../parts/widgets.js";
import { said, t } from "../../parts/words.js";
import { saver, stepCard } from "./form.js";
import { guideFor } from "./guides.js";
import { link } from "./link.js";

/** @param {Answers["settings"]} settings */
export const adaptersOf = ({ bundled = [] }) =>
  bundled.filter(({ platform, fixed }) => platform && fixed !== "console");

/** @param {Known} known */
export const hasPlatform = ({ settings }) => adaptersOf(settings).some(({ on }) => on);

function randomToken() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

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
 * What to give a client that connects to the host. Only a token that this page made is shown, and
 * only until the page is left.
 */
function handover() {
  const node = h("div", "row");
  let made = "";

  /** @param {import("./form.js").Field} token */
  const makeToken = (token) => token.set((made = randomToken()));

  /** @param {import("./form.js").Field[]} fields */
  function show([listen, token]) {
    if (!listen || !token) return;
    if (token.isChanged() && token.control.value !== made) made = "";
    const place = listen.control.value.trim().replace(/^(0\.0\.0\.0|\[::\])(?=:)/, location.hostname);
    const renew = h("button", { type: "button", click: () => makeToken(token) }, t("Make a new token"));
    fill(
      node,
      copyable(t("Address for the client"), `ws://${place}/ws`),
      made
        ? [copyable(t("Token for the client"), made), h("p", "faint small", t("Copy it now. It is not shown again once you leave this step."))]
        : h("div", "inline", h("span", "faint", t("Give the client the same token. A saved one is not shown again.")), renew),
    );
  }

  return { node, makeToken, show };
}

/** @param {BundledPlugin} adapter @param {SetupFrame} frame @returns {SetupStep} */
function adapterForm(adapter, { next, refresh, readSettings }) {
  const { name, section } = adapter;
  const guide = guideFor(adapter);
  const [rows, refusal, state] = [h("div", "rows"), saver(), link(name, refresh)];
  const client = guide.listens ? handover() : null;
  const switcher = action("", "primary", turnOn);
  /** @type {import("./form.js").Field[]} */
  let fields = [];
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
    next.disabled = !adapter.on;
  }

  function missingToken() {
    const isSaved = adapter.options.some((each) => each.name === "token_env" && each.has_value);
    return fields.find((each) => each.key === "token_env" && !isSaved && !each.isChanged());
  }

  function showFields() {
    const options = guide.keys.flatMap((key) => adapter.options.filter((each) => each.name === key));
    fields = options.map((option) => field(section, option, edited));
    fill(rows, ...fields.map((each) => each.node));
    const token = missingToken();
    if (token && !adapter.on) client?.makeToken(token);
    edited();
    isTouched = false;
  }

  async function turnOn() {
    const token = guide.needsToken && missingToken();
    if (token) {
      token.showError(t("Paste the token first."));
      return token.focus();
    }
    const plugins = adapter.on ? undefined : { [name]: true };
    if (!(await refusal.save({ changes: changesOf(fields), plugins }, fields))) return;
    adapter = adaptersOf(await readSettings()).find((each) => each.name === name) ?? adapter;
    showFields();
    await refresh();
  }

  showFields();
  const more = h("a", { href: address("settings", { plugin: name }) }, t("All its settings"));
  const hasUnsavedEdits = () => isTouched && changesOf(fields).length > 0;
  return {
    node: [
      stepCard(
        pluginTitle(name),
        pluginSummary(name) ?? said(adapter.description),
        guide.steps.length > 0 && h("div", "row", h("ol", "guide", ...guide.steps.map((words) => h("li", "", words)))),
        rows,
        client?.node,
        h("div", "row", h("div", "inline", switcher, more), refusal.node, state.node),
      ),
    ],
    hasUnsavedEdits,
    save: async () => !hasUnsavedEdits() || refusal.save({ changes: changesOf(fields) }, fields),
    refresh: state.update,
  };
}

/** @type {StepMaker} */
export function platformStep({ settings }, frame) {
  const adapters = adaptersOf(settings);
  const chosen =
    adapters.find(({ name }) => name === frame.query.get("platform")) ?? adapters.find(({ on }) => on);
  const choices = adapters.map(({ name, on }) => {
    const label = [pluginTitle(name), on && h("span", "badge good", t("On"))];
    if (name === chosen?.name) return h("span", { class: "choice", "aria-current": "true" }, label);
    return frame.way(label, "choice", address("setup", { step: "platform", platform: name }));
  });
  const form = chosen && adapterForm(chosen, frame);
  frame.next.disabled ||= !chosen;
  const choosing = stepCard(
    t("Where should it chat?"),
    t("You can turn on more than one. The playground needs none."),
    h("div", "row", h("div", "choices", choices)),
  );
  return { ...form, node: [choosing, form?.node] };
}
