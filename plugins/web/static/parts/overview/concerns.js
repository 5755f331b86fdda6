// What is wrong, what to do about it and where: the host's status, put into words.
import { budgetName, amountOf } from "./budgets.js";
import { pluginTitle } from "../settings/labels.js";
import { address } from "../widgets.js";
import { count, t } from "../words.js";

/**
 * @typedef {object} Concern
 * @property {"bad" | "warning"} tone
 * @property {string} title
 * @property {string} [advice]
 * @property {string} [detail] The cause, in the words of the host or a plugin.
 * @property {number} [since]
 * @property {[label: string, href: string][]} links
 * @property {string} [test] A task whose model can be tested.
 */

/** @typedef {(troubles: Trouble[], status: Status) => Concern} Wording */

/** @param {Status} status @param {string} task */
const modelOf = (status, task) => status.models.find((model) => model.task === task);

/** @type {Wording} */
function ofModel(troubles, status) {
  const { subject: task, state, detail } = troubles[0];
  const model = modelOf(status, task);
  const name = `${model?.model} (${troubles.map((each) => each.subject).join(", ")})`;
  /** @type {Record<string, string[]>} */
  const words = {
    down: [
      t("The model {} is not answering", name),
      t("Check that its server is running and that its address is right, then test it."),
    ],
    unauthorized: [t("The key for the model {} is refused", name), t("Paste a valid key.")],
    quota: [
      t("The credit or quota for the model {} is used up", name),
      t("Top it up with the provider and test it, or choose another model."),
    ],
  };
  const [title, advice] = words[state] ?? words.down;
  const key = state === "unauthorized" ? "api_key_env" : undefined;
  const href = address("settings", { section: `model.${task}`, key });
  return { tone: "bad", title, advice, detail, test: task, links: [[t("Model settings"), href]] };
}

/** @param {string} plugin @returns {Concern["links"]} */
const pluginLinks = (plugin) => [
  [t("Its settings"), address("settings", { plugin })],
  [t("Plugins"), address("plugins")],
];

/** A platform or any other plugin. @type {Wording} */
function ofPlugin([{ kind, subject, state, detail }]) {
  const name = pluginTitle(subject);
  /** @type {Record<string, string[]>} */
  const words = {
    exited: [t("{} is not running", name), t("Correct its settings, reload it or switch it off.")],
    unauthorized: [t("The token for {} is refused", name), t("Paste a valid token.")],
    connecting: [
      t("{} is not connected yet", name),
      t("Check that the other side is running and has the right address."),
    ],
    down:
      kind === "platform"
        ? [
            t("{} is cut off", name),
            t("Check its client or server, and the network. Replies wait in the outbox."),
          ]
        : [
            t("{} cannot do its work", name),
            t("Correct its settings, reload it or switch it off."),
          ],
  };
  const [title, advice] = words[state] ?? words.down;
  const isMild = state === "connecting" || (state === "down" && kind !== "platform");
  return { tone: isMild ? "warning" : "bad", title, advice, detail, links: pluginLinks(subject) };
}

/** @param {string} task @returns {Concern} */
function ofMissingPrice(task) {
  const href = address("settings", { section: `model.${task}`, key: "price_in" });
  return {
    tone: "warning",
    title: t("The model for {} has no price", task),
    advice: t("No budget in money counts its calls."),
    links: [[t("Set prices"), href]],
  };
}

/** One budget, in all or in each of several conversations. @type {Wording} */
function ofBudget(troubles) {
  const { state, data = {} } = troubles[0];
  const { option = "", stream_id: stream, task = "", percent } = data;
  if (state === "unpriced") return ofMissingPrice(task);
  const budget = `${budgetName(option)} (${amountOf(option, Number(data.limit))})`;
  const where = troubles.length > 1 ? t("{} conversations", count(troubles.length)) : stream;
  /** @type {Record<string, string[]>} */
  const words = {
    nearly: [
      t("A budget is nearly spent: {}", budget),
      t("About {}% or more is used. At 100% the bot falls silent.", percent),
    ],
    cheaper: [
      t("A budget is nearly spent: {}", budget),
      t("The cheaper model {} answers now. At 100% the bot falls silent.", task),
    ],
    spent: [
      t("A budget is spent: {}", budget),
      t("The bot is silent until you raise it, or enough of the spending is 24 hours old."),
    ],
  };
  const [title, ...advice] = words[state] ?? words.nearly;
  return {
    tone: state === "spent" ? "bad" : "warning",
    title: where ? `${title} · ${where}` : title,
    advice: advice.join(" "),
    links: [
      [t("Change the budget"), settingOfBudget(troubles)],
      [t("Costs"), address("costs", { days: 1 })],
    ],
  };
}

/**
 * A limit over all that holds for one conversation was set in a chat's section.
 * @param {Trouble[]} troubles
 */
function settingOfBudget([{ data: { option = "", stream_id: stream } = {} }]) {
  return stream && !option.endsWith("_per_conversation")
    ? address("settings", { find: `guard.${option}` })
    : address("settings", { section: "plugin.guard", key: option });
}

/** @param {Trouble} trouble */
const countOf = ({ data: { count: number = 0 } = {} }) =>
  `${count(number)}${number < 1000 ? "" : "+"}`;

/** @type {Wording} */
function ofReplies([trouble]) {
  const number = countOf(trouble);
  const decide = t("Send them again, or give them up.");
  /** @type {Record<string, string[]>} */
  const words = {
    queued: [
      t("Replies that cannot be sent for now: {}", number),
      t("They go out when their platform takes them."),
    ],
    unknown: [t("Replies that may not have arrived: {}", number), decide],
    failed: [t("Replies that a platform refused: {}", number), decide],
    expired: [t("Replies that expired unsent: {}", number), decide],
  };
  const [title, advice] = words[trouble.subject] ?? words.unknown;
  const href = address("outbox", { state: trouble.subject });
  return { tone: "warning", title, advice, links: [[t("Outbox"), href]] };
}

/** @type {Record<string, Wording>} */
const hostsKinds = {
  model: ofModel,
  platform: ofPlugin,
  plugin: ofPlugin,
  replies: ofReplies,
  drafts: ([trouble]) => ({
    tone: "warning",
    title: t("Drafts that wait for you: {}", countOf(trouble)),
    advice: t("They are not sent until you approve them."),
    links: [[t("Outbox"), address("outbox")]],
  }),
};

/** @type {Wording} */
const ofKnowledge = ([{ detail }]) => ({
  tone: "warning",
  title: t("Some of the knowledge is left out"),
  advice: t("Mend or remove the file, or correct the folder's name."),
  detail,
  links: [
    [t("Memory"), address("memory")],
    [t("Its settings"), address("settings", { plugin: "memory" })],
  ],
});

/** @type {Wording} */
const ofOther = ([{ name = "", kind, subject, state, detail }]) => ({
  tone: "warning",
  title: t("{} reports: {}", pluginTitle(name), [kind, subject, state].filter(Boolean).join(" · ")),
  detail,
  links: pluginLinks(name),
});

/** @param {Trouble} trouble */
function wordingOf({ kind, name, data }) {
  if (name === "guard" && kind === "budget" && data) return ofBudget;
  if (name === "memory" && kind === "knowledge") return ofKnowledge;
  return (!name && hostsKinds[kind]) || ofOther;
}

/**
 * What the troubles that are told as one have in common: tasks that share a model, and
 * conversations that have reached the same limit.
 * @param {Trouble} trouble @param {Status} status
 */
function causeOf(trouble, status) {
  const { kind, state, subject, data } = trouble;
  const model = kind === "model" && modelOf(status, subject);
  if (model) return [kind, state, model.base_url, model.model];
  const isOfChat = wordingOf(trouble) === ofBudget && data?.stream_id;
  return isOfChat ? [kind, state, data.option, data.limit] : [kind, subject];
}

/**
 * guard learns of a task's new price only with its next call.
 * @param {Trouble} trouble @param {Status} status
 */
function isOutdated({ name, state, data }, status) {
  const model = modelOf(status, data?.task ?? "");
  return name === "guard" && state === "unpriced" && (!model || model.has_price);
}

/** @param {Status} status @returns {Concern[]} */
function ofTroubles(status) {
  /** @type {Map<string, Trouble[]>} */
  const groups = new Map();
  for (const trouble of status.troubles ?? []) {
    if (isOutdated(trouble, status)) continue;
    const cause = JSON.stringify(causeOf(trouble, status));
    groups.set(cause, [...(groups.get(cause) ?? []), trouble]);
  }
  return [...groups.values()].map((troubles) => ({
    ...wordingOf(troubles[0])(troubles, status),
    since: troubles[0].since,
  }));
}

/**
 * A section with no address matters only once something has used it.
 * @param {Status} status @returns {Concern[]}
 */
function ofRehearsals({ models }) {
  return models
    .filter((model) => model.rehearsal && (model.holds_conversation || model.calls))
    .map(({ task, holds_conversation: isMain }) => ({
      tone: "warning",
      title: isMain ? t("No model is set") : t("The task {} has no model", task),
      advice: isMain
        ? t("Until there is one, an offline rehearsal answers with stock lines.")
        : t("Give its section an address, or remove the section."),
      links: [
        isMain
          ? [t("Set up the bot"), address("setup")]
          : [t("Model settings"), address("settings", { section: `model.${task}` })],
      ],
    }));
}

/**
 * The worst first.
 * @param {Status} status
 * @param {{lastError?: string, isOff: boolean}} more Why the latest message went unanswered, and
 * whether the settings have switched the bot off.
 */
export function concernsOf(status, { lastError, isOff }) {
  const { store_error: storeError, unanswered, behind_retries: behind } = status.chat;
  const all = [...ofRehearsals(status), ...ofTroubles(status)];
  if (storeError)
    all.unshift({
      tone: "bad",
      title: t("The store is failing"),
      advice: t(
        "Nothing is answered until it works. Check the free space on its disk, and the host's log.",
      ),
      detail: storeError,
      links: [],
    });
  if (unanswered)
    all.push({
      tone: "bad",
      title: behind
        ? t("Unanswered messages: {}, and {} more that wait behind them", count(unanswered), count(behind))
        : t("Unanswered messages: {}", count(unanswered)),
      advice: t("Once the cause is mended, you can answer them all or dismiss them."),
      detail: lastError,
      links: [[t("See them"), address("records")]],
    });
  if (isOff)
    all.unshift({
      tone: "warning",
      title: t("The bot is switched off"),
      advice: t("It stores messages, and answers none."),
      links: [[t("Settings"), address("settings", { section: "plugin", key: "enabled" })]],
    });
  return all.sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
}
