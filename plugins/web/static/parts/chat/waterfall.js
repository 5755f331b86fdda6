// A turn's steps, each drawn as a bar on a timeline that expands to show its details.
import { h } from "../../public/dom.js";
import { difference } from "./difference.js";
import { count, duration, money, said, t } from "../words.js";

/** @typedef {{who: string, what?: string, says?: string, tone: string, details: Child}} Wording */

const LONGEST_QUOTE = 80;
const PROMPT_FIELDS = ["template", "values"];

const cuts = { length: t("The token limit"), filter: t("The provider's filter") };

/** @param {unknown} value @param {number} [indent] */
const toText = (value, indent) =>
  typeof value === "string" ? value : (JSON.stringify(value, null, indent) ?? "");

/** @param {string} label @param {unknown} value */
function detail(label, value) {
  return value != null && value !== "" && [h("h3", "", label), h("pre", "text", toText(value, 2))];
}

/** @param {[string, unknown]} change */
function describeChange([field, value]) {
  if (field === "proceed") return value ? t("said yes") : t("said no");
  if (field === "ignore" && value) return t("ignored the message");
  if (field === "parts" && Array.isArray(value)) return t("split the reply into {}", value.length);
  if (field === "values") return t("changed the prompt");
  const isShort = typeof value === "string" && value.length <= LONGEST_QUOTE;
  return isShort ? t("set {} to “{}”", field, value) : t("changed {}", field);
}

/** A trace from before `changes` has a prompt's values whole. @param {[string, unknown]} change */
function detailOfChange([field, value]) {
  if (field !== "values") return detail(field, field === "reason" ? said(toText(value)) : value);
  return Object.entries(value ?? {}).map(([part, text]) => detail(part, text));
}

/** @param {Step} step @returns {Wording} */
function describeHandler({ plugin = "", event, decision, failure, note, set = {}, changes }) {
  const prompt = changes && difference(changes);
  const fields = Object.entries(set).filter(([field]) => !prompt || !PROMPT_FIELDS.includes(field));
  const others = fields.filter(([field]) => field !== "reason").map(describeChange);
  const isNews = changes?.length || !others.length;
  const actions = [isNews && prompt?.says, ...others].filter(Boolean).join(", ");
  const stopped = !actions && decision === "stop" && t("let nothing run after it");
  const reason = toText(set.reason);
  const remark = note && !reason.includes(note) && said(note);
  return {
    who: plugin,
    what: event,
    says: [said(failure ?? ""), actions, stopped, said(reason), remark].filter(Boolean).join(" · "),
    tone: failure ? "bad" : "accent",
    details: [
      detail(t("Failure"), said(failure ?? "")),
      prompt?.details,
      detail(t("Decision"), decision),
      detail(t("Note"), said(note ?? "")),
      fields.map(detailOfChange),
    ],
  };
}

/** @param {PromptMessage} message */
function promptMessage({ role, content, tool_calls = [] }) {
  const texts = Array.isArray(content)
    ? content.map((part) => part.text ?? `[${t("Picture")}]`)
    : [content];
  const calls = tool_calls.map((call) => `${call.function.name}(${call.function.arguments})`);
  return detail(role, [...texts, ...calls].filter(Boolean).join("\n"));
}

/** @param {string} label @param {Child} content */
const folded = (label, content) => h("details", "folded", h("summary", "", label), content);

/** @param {Spent} spent */
function describeSpent({ usage, estimated, cost }) {
  if (!usage) return "";
  return [
    estimated && "≈ ",
    t("{} tokens in, {} out", count(usage.prompt_tokens), count(usage.completion_tokens)),
    usage.cached_tokens && t(", {} cached", count(usage.cached_tokens)),
    cost !== undefined && t(", cost {}", money(cost)),
  ]
    .filter(Boolean)
    .join("");
}

/** @param {Step} step @returns {Wording} */
function describeModel(step) {
  const { kind, name, model, text, written, calls = [], prompt, tools } = step;
  const error = said(step.error ?? "");
  const called = calls.length > 0 && t("called {}", calls.map((call) => call.name).join(", "));
  const answer = [text && `“${text}”`, called].filter(Boolean).join(" · ");
  const cost = (step.spent ?? [step]).map(describeSpent).join("; ");
  return {
    who: kind === "try" ? t("Search for what is refused") : t("Model"),
    what: kind === "complete" ? name?.split(":").at(-1) : model,
    says: [error || answer || t("gave an empty answer"), cost].filter(Boolean).join(" · "),
    tone: error ? "bad" : "model",
    details: [
      detail(t("Failure"), error),
      detail(t("Tokens"), cost),
      detail(t("Answer"), text),
      detail(t("As the model wrote it"), written),
      detail(t("Cut short by"), step.cut && cuts[step.cut]),
      calls.map((call) => detail(call.name, call.args)),
      prompt && folded(t("The exact prompt"), prompt.filter(Boolean).map(promptMessage)),
      !!tools && folded(t("The tools offered"), h("pre", "text", toText(tools, 2))),
    ],
  };
}

/** @param {Step} step @returns {Wording} */
function describeStep(step) {
  if (step.kind === "handler") return describeHandler(step);
  if (["model", "complete", "try"].includes(step.kind)) return describeModel(step);
  if (step.kind === "tool") {
    const isDuplicate = step.result_kind === "duplicate";
    return {
      who: t("Tool"),
      what: step.name,
      says: isDuplicate ? t("was a duplicate, and not run") : toText(step.args),
      tone: "good",
      details: [detail(t("Arguments"), step.args), detail(t("Result"), step.result)],
    };
  }
  const says = step.kind === "phase" ? `${step.from} → ${step.to}` : said(step.text ?? "");
  return { who: t("Host"), says, tone: "quiet", details: detail(t("Note"), says) };
}

/** @param {Step} step @param {number} endUs */
function row(step, endUs) {
  const { who, what, says, tone, details } = describeStep(step);
  const span = h("i", tone);
  span.style.left = `min(${(Math.max(step.at_us, 0) / endUs) * 100}%, 100% - 3px)`;
  span.style.width = `${((step.us ?? 0) / endUs) * 100}%`;
  return h(
    "details",
    step.kind === "phase" ? "step phase" : "step",
    h(
      "summary",
      "",
      h(
        "span",
        "about",
        h("span", "clip", h("b", "", who), " ", h("code", "faint", what)),
        says && h("span", tone === "bad" ? "says problem" : "says", says),
      ),
      h("span", "track", span),
      h("span", "cost", step.us !== undefined && duration(step.us / 1000)),
    ),
    h("div", "details", details),
  );
}

/** @param {Trace} trace */
export function waterfall({ steps, ms }) {
  const endUs = Math.max(ms * 1000, 1, ...steps.map((step) => step.at_us + (step.us ?? 0)));
  const marks = ["0", duration(endUs / 2000), duration(endUs / 1000)];
  const scale = marks.map((mark) => h("span", "", mark));
  const rows = steps.toSorted((a, b) => a.at_us - b.at_us).map((step) => row(step, endUs));
  return h("div", "waterfall", h("div", "scale", h("div", "axis", scale)), rows);
}
