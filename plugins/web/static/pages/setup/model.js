// The first step of the set-up: a provider, its key, and a test.
import { h } from "../../public/dom.js";
import { confirmed } from "../../parts/actions.js";
import { field } from "../../parts/settings/field.js";
import { modelTest } from "../../parts/settings/findings.js";
import { changesOf } from "../../parts/settings/save-settings.js";
import { t } from "../../parts/words.js";
import { optionOf, saver, stepCard } from "./form.js";

/** A model's name is only a suggestion, since providers retire them.
 * @type {[label: string, base_url: string, api: string, model: string][]} */
const providers = [
  ["OpenAI", "https://api.openai.com/v1", "responses", "gpt-5.6-terra"],
  ["Anthropic", "https://api.anthropic.com", "anthropic", "claude-sonnet-5"],
  ["Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "chat", "gemini-flash-latest"],
  ["DeepSeek", "https://api.deepseek.com/v1", "chat", "deepseek-flash"],
  [t("Qwen (China)"), "https://dashscope.aliyuncs.com/compatible-mode/v1", "chat", "qwen-plus"],
  [t("Qwen (global)"), "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "chat", "qwen-plus"],
  ["OpenRouter", "https://openrouter.ai/api/v1", "chat", "openrouter/auto"],
  [t("Local llama.cpp"), "http://127.0.0.1:8080/v1", "chat", "local"],
  [t("Local Ollama"), "http://127.0.0.1:11434/v1", "chat", ""],
  [t("Another address"), "", "chat", ""],
];

/** The task that holds the conversation. @param {Known} known */
const taskOf = ({ settings }) => String(optionOf(settings, "plugin", "actor_task_name").value);

/** @param {Known} known */
export const modelAddressOf = (known) =>
  String(optionOf(known.settings, `model.${taskOf(known)}`, "base_url").value ?? "");

/** @param {Known} known */
export const hasModel = (known) =>
  known.status.models.some(({ task, rehearsal }) => task === taskOf(known) && !rehearsal);

/** @param {unknown} url */
const serverOf = (url) => /^\s*\w+:\/\/([^/?#\s]*)/.exec(String(url))?.[1]?.toLowerCase();

/** @type {StepMaker} */
export function modelStep(known) {
  const section = `model.${taskOf(known)}`;
  /** @param {string} key */
  const saved = (key) => optionOf(known.settings, section, key);
  /** @param {string} key */
  const fieldFor = (key) => field(section, saved(key), edited);
  const [url, model, key, api] = [fieldFor("base_url"), fieldFor("model"), fieldFor("api_key_env"), fieldFor("api")];
  const tools = fieldFor("tools");
  const fields = [url, model, key, api, tools];
  const refusal = saver();
  const keyNote = h("p", "notice warning");
  /** What the test said of the present edits, if it was run. @type {boolean | undefined} */
  let hasPassed;

  /** One provider's key is never sent to another. */
  const dropsKey = () =>
    !!saved("api_key_env").has_value &&
    !key.isChanged() &&
    serverOf(url.control.value) !== serverOf(saved("base_url").value);

  const changes = () => [
    ...changesOf(fields),
    ...(dropsKey() ? [{ section, key: "api_key_env", value: null, if_stamp: saved("api_key_env").stamp }] : []),
  ];

  const test = modelTest(taskOf(known), changes, ({ works, findings }) => {
    hasPassed = works;
    // The advice for a model that calls no tool is to switch them off, so that is offered then.
    tools.node.hidden &&= !findings.some(({ check, result }) => check === "tools" && result === "failed");
    test.node.scrollIntoView({ block: "nearest" });
  });
  tools.node.hidden = !saved("tools").is_set;

  const choices = providers.map(([label, base_url, apiName, modelName]) => {
    const radio = h("input", { type: "radio", name: "provider", value: base_url, change: choose });
    function choose() {
      const isSavedOne = base_url === saved("base_url").value;
      url.set(base_url);
      api.set(isSavedOne ? saved("api").value : apiName);
      model.set(isSavedOne ? saved("model").value : modelName);
    }
    return { radio, node: h("label", "choice", radio, label) };
  });

  function markProvider() {
    const typed = url.control.value.trim();
    const chosen = choices.find(({ radio }) => radio.value === typed) ?? choices.at(-1);
    if (typed && chosen) chosen.radio.checked = true;
  }

  function edited() {
    hasPassed = undefined;
    test.clear();
    markProvider();
    keyNote.textContent = dropsKey() ? t("The saved key belongs to the earlier address, and is not sent to this one.") : "";
  }

  /** @param {boolean} isSkipping */
  async function save(isSkipping) {
    if (!changes().length) return true;
    if (!hasPassed && isSkipping) {
      return confirmed(t("This model has not passed the test. Skip without saving it?"), t("Skip"));
    }
    if (hasPassed === undefined) await test.run();
    if (!node.isConnected) return false;
    const question = t("This model has not passed the test. Save it anyway?");
    if (!hasPassed && !(await confirmed(question, t("Save anyway")))) return false;
    return refusal.save({ changes: changes() }, fields);
  }

  markProvider();
  const lead =
    hasModel(known) && !saved("base_url").value
      ? t("The host's environment names a model already. Go on to keep it, or choose another.")
      : t("Choose who runs it, paste your key, and test it. The key is kept on the host, and never shown again.");
  const group = { class: "choices", role: "radiogroup", "aria-label": t("Provider") };
  const node = stepCard(
    t("Which model does the talking?"),
    lead,
    h("div", "row", h("div", group, ...choices.map((choice) => choice.node))),
    fields.map((each) => each.node),
    h(
      "div",
      "row",
      keyNote,
      h("div", "inline", test.button, h("span", "faint small", t("Makes a few real calls, of up to about 11,000 tokens in all."))),
      test.node,
    ),
  );
  return { node: [node, refusal.node], fields, save, hasUnsavedEdits: () => changes().length > 0 };
}
