// One setting as a form field, made from its declaration.
import { h } from "../public/dom.js";
import { language } from "../public/preferences.js";
import { t } from "./words.js";

/** @type {Record<string, string>} */
const translatedHelp = language === "zh" ? (await import("../chinese/help.js")).help : {};

/** Keys that are likely to hold several lines. */
const PROSE = /prompt$|^extra_body$|^(private|group|comment)$/;

let fieldCount = 0;

/** In quotes where the host would otherwise cut or trim it. @param {unknown} item */
const quoteItem = (item) => (/[,，、\n"'[]|^\s|\s$/.test(`${item}`) ? JSON.stringify(item) : item);

/** @param {unknown} value */
function toText(value) {
  return Array.isArray(value) ? value.map(quoteItem).join(", ") : String(value ?? "");
}

/**
 * @param {Setting} option
 * @param {boolean} inherits Where it is not set, another section's value holds.
 */
function controlOf({ name, type, choices, secret, is_set, value }, inherits) {
  const unset = inherits && h("option", { value: "" }, t("Not set"));
  if (secret) {
    const placeholder = is_set ? t("Set, and never shown") : t("Not set");
    return h("input", { type: "password", autocomplete: "new-password", placeholder });
  }
  if (type === "bool" && inherits) {
    const on = h("option", { value: "true" }, t("On"));
    return h("select", "", unset, on, h("option", { value: "false" }, t("Off")));
  }
  if (type === "bool") return h("input", { type: "checkbox", role: "switch" });
  if (choices?.length && type === "text") {
    return h("select", "", unset, ...choices.map((choice) => h("option", "", choice)));
  }
  if (PROSE.test(name) || /[\r\n]/.test(toText(value))) return h("textarea", { rows: 3 });
  const inputmode = type === "int" || type === "float" ? "decimal" : null;
  const placeholder = inherits && !is_set ? t("Not set") : null;
  return h("input", { inputmode, placeholder, autocomplete: "off", spellcheck: "false" });
}

/**
 * What is wrong with a number, or "". The host checks it again on saving.
 * @param {Setting} option
 * @param {string} text
 */
function errorOf({ type, min = -Infinity, max = Infinity }, text) {
  const number = Number(text);
  if ((type !== "int" && type !== "float") || !text.trim()) return "";
  if (!Number.isFinite(number)) return t("This must be a number.");
  if (type === "int" && !Number.isInteger(number)) return t("This must be a whole number.");
  if (number < min) return t("This must be at least {}.", min);
  return number > max ? t("This must be at most {}.", max) : "";
}

/** @param {string} section @param {Setting} option @param {() => void} changed */
export function field(section, option, changed) {
  const id = `setting-${++fieldCount}`;
  const inherits = /^chat\./i.test(section);
  const control = controlOf(option, inherits);
  const toggle =
    control instanceof HTMLInputElement && control.type === "checkbox" ? control : null;
  const isNumber = option.type === "int" || option.type === "float";
  const read = () => (toggle ? String(toggle.checked) : control.value);
  /** @param {unknown} value */
  const write = (value) => (toggle ? (toggle.checked = !!value) : (control.value = toText(value)));

  write(option.value);
  const saved = read();
  let isReset = false;

  const help =
    translatedHelp[`${section}.${option.name}`] ??
    translatedHelp[`${section.split(".")[0]}.*.${option.name}`] ??
    translatedHelp[`${option.section ?? ""}.${option.name.replace(/^.*?\./, "")}`] ??
    option.help;
  const problem = h("p", { class: "problem", id: `${id}-problem`, role: "alert" });
  const resetter = h(
    "button",
    { class: "plain small", type: "button", click: reset },
    t("Use the default"),
  );
  control.id = id;
  control.name = `${section}.${option.name}`;
  control.disabled = !!option.locked;
  control.setAttribute("aria-describedby", `${id}-help ${problem.id}`);
  control.addEventListener("input", () => {
    isReset = false;
    update();
  });
  const node = h(
    "div",
    "row setting",
    h(
      "div",
      "",
      h("label", { for: id }, h("code", "", option.name)),
      h("p", { class: "faint small", id: `${id}-help` }, help),
    ),
    h(
      "div",
      "control",
      control,
      problem,
      option.locked
        ? h("p", "faint small", t("Can be changed only in the file."))
        : !!option.is_set && resetter,
    ),
  );

  const isChanged = () => isReset || read() !== saved;

  /** @param {string} text */
  function showError(text) {
    problem.textContent = text;
    control.ariaInvalid = text ? "true" : null;
  }

  function update() {
    node.classList.toggle("changed", isChanged());
    showError(errorOf(option, read()));
    changed();
  }

  function reset() {
    write(option.default);
    isReset = true;
    update();
  }

  /** Text is written as typed, for the host to read as it reads the file. Nil removes the key. */
  function value() {
    if (isReset || (isNumber && !read().trim())) return null;
    if (inherits && option.type !== "list" && !read().trim()) return null;
    if (option.type === "bool") return read() === "true";
    return isNumber ? Number(read()) : read();
  }

  return {
    node,
    control,
    isChanged,
    showError,
    isFaulty: () => !!errorOf(option, read()),
    words: `${control.name} ${help}`.toLowerCase(),
    change: () => ({ section, key: option.name, value: value() }),
  };
}
