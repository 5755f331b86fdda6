// One setting as a form field, made from its declaration. An edit is kept with the setting that it
// began from, so that a change made elsewhere meanwhile is seen as a conflict.
import { fill, h } from "../../public/dom.js";
import { kindOf, namesVariable, wordsFor } from "./labels.js";
import { controlFor, readControl, writeControl } from "./setting-controls.js";
import { errorOf, isNumber, mergeLists, toText, toWords } from "./setting-values.js";
import { t } from "../words.js";

/**
 * @typedef {ReturnType<typeof field>} Field
 * @typedef {{text: string, removes?: boolean, from: Setting}} Edit `removes` takes the key away.
 */

let fieldCount = 0;

/** @param {string} label @param {() => void} click @param {string} style */
const button = (label, click, style = "plain small") =>
  h("button", { class: style, type: "button", click }, label);

/** Whether the secret is set, and where. @param {Setting} option */
function secretState({ secret, is_set, value, has_value }) {
  if (has_value && value) return t("It is set, in the variable {}.", value);
  if (has_value || (secret && is_set)) return t("It is set.");
  return is_set && value ? t("The variable {} has no value.", value) : t("It is not set.");
}

/** @param {string} section @param {Setting} option @param {() => void} changed */
export function field(section, option, changed) {
  const id = `setting-${++fieldCount}`;
  const key = option.name;
  const inherits = kindOf(section) === "chat";
  const words = wordsFor(section, option);
  const control = controlFor(option, inherits);
  const help = h("p", { class: "faint small", id: `${id}-help` });
  const state = h("p", { class: "faint small", id: `${id}-state` });
  const problem = h("p", { class: "problem", id: `${id}-problem`, role: "alert" });
  const conflict = h("div", { class: "notice warning conflict", role: "alert" });
  const buttons = h("div", "tools");

  /** @type {Edit | null} */
  let edit = null;
  /** For a key that ends in _env: the control holds the variable's name and not the secret. */
  let isNaming = false;
  /** @type {Child} */
  let note = null;
  /** For a chat: the value that it has from another section. @type {unknown} */
  let inherited = null;

  const takesSecret = () => (namesVariable(option) ? !isNaming : !!option.secret);
  /** @param {Setting} setting */
  const textOf = (setting) => (takesSecret() ? "" : toText(setting.value));
  const hasConflict = () => !!edit && edit.from.stamp !== option.stamp;
  /** @param {string} text */
  const write = (text) => writeControl(control, option, inherits, text);

  /** @param {string} text */
  function showError(text) {
    problem.textContent = text;
    control.ariaInvalid = text ? "true" : null;
  }

  /** @param {Edit | null} next */
  function take(next) {
    edit = next;
    write(edit?.text ?? textOf(option));
    showError(edit ? errorOf(option, edit.text) : "");
    draw();
    changed();
  }

  /** @param {string} text @param {Setting} from */
  function type(text, from = edit?.from ?? option) {
    take(text === textOf(option) ? null : { text, from });
  }

  /** A button that is pressed may go, so the focus moves to the control. @param {() => void} act */
  const thenFocus = (act) => () => {
    act();
    control.focus();
  };

  function remove() {
    const text = takesSecret() ? "" : toText(option.default);
    take({ text, removes: true, from: edit?.from ?? option });
  }

  function switchNaming() {
    isNaming = !isNaming;
    take(null);
  }

  const undoer = button(
    t("Undo"),
    thenFocus(() => take(null)),
    "plain small undo",
  );
  const remover = button("", thenFocus(remove));
  const emptier = button(
    t("Make it empty"),
    thenFocus(() => take({ text: "", from: option })),
  );
  const namer = button("", thenFocus(switchNaming));
  buttons.append(remover, emptier, namer);

  /** Which are shown does not depend on the edit, so that typing moves nothing. */
  function drawButtons() {
    const isSet = namesVariable(option) && !isNaming ? option.has_value : option.is_set;
    const inheritsItems = option.type === "list" && !!toText(inherited);
    const reset = inherits ? t("Inherit") : t("Use the default");
    remover.textContent = takesSecret() ? t("Remove it") : reset;
    namer.textContent = isNaming ? t("Paste the secret instead") : t("Name a variable instead");
    buttons.hidden = !!option.locked || !!option.switches;
    remover.hidden = !isSet || (inherits && control instanceof HTMLSelectElement);
    emptier.hidden = !!isSet || !inheritsItems;
    namer.hidden = !namesVariable(option);
  }

  /** @param {Edit} mine */
  function conflictChoices(mine) {
    const merged = () => mergeLists(textOf(mine.from), mine.text, textOf(option));
    const theirs = inherits && !option.is_set ? t("Inherited") : toWords(option.value);
    return [
      takesSecret()
        ? h("p", "", t("Someone else has changed this meanwhile."))
        : h("p", "", t("Someone else has changed this to:"), " ", h("b", "text", theirs)),
      h(
        "div",
        "tools",
        option.type === "list" &&
          button(
            t("Keep both"),
            thenFocus(() => type(merged(), option)),
            "small",
          ),
        button(
          t("Keep mine"),
          thenFocus(() => take({ ...mine, from: option })),
          "small",
        ),
        button(
          t("Take theirs"),
          thenFocus(() => take(null)),
          "small",
        ),
      ),
    ];
  }

  /** @returns {Child} */
  function stateOf() {
    if (edit && takesSecret()) return edit.removes ? t("Saving removes it.") : t("It is not saved yet.");
    return option.secret || namesVariable(option) ? secretState(option) : note;
  }

  function draw() {
    node.classList.toggle("changed", !!edit);
    control.disabled = !!option.locked;
    const isPasting = namesVariable(option) && !isNaming;
    const pasteHelp = words.secretHint ?? t("It is never shown again.");
    help.textContent = (isPasting ? pasteHelp : words.help) ?? "";
    if (option.secret || namesVariable(option)) {
      control.setAttribute("type", takesSecret() ? "password" : "text");
      control.setAttribute("autocomplete", takesSecret() ? "new-password" : "off");
      control.setAttribute("placeholder", isNaming ? "MY_VARIABLE" : t("Paste it here"));
    } else if (inherits) {
      const isOwn = edit ? !edit.removes && option.type === "list" : option.is_set;
      control.setAttribute("placeholder", isOwn ? "" : t("Inherited"));
    }
    const isInFileOnly = option.locked && !option.switches;
    fill(state, stateOf(), isInFileOnly && [" ", t("Can be changed only in the file.")]);
    conflict.hidden = !hasConflict();
    fill(conflict, edit && hasConflict() && conflictChoices(edit));
    drawButtons();
  }

  /** Spaces around one line come from pasting, unless the setting had them before. */
  function typed() {
    const keepsSpaces = control instanceof HTMLTextAreaElement || /^\s|\s$/.test(textOf(option));
    return keepsSpaces ? readControl(control) : readControl(control).trim();
  }

  /** The host reads a text as it reads the file. Nil removes the key. */
  function value() {
    const text = typed();
    const blankIsUnset = isNumber(option) || (inherits && option.type !== "list");
    if (edit?.removes || (blankIsUnset && !text.trim())) return null;
    if (option.type === "bool") return text === "true";
    return isNumber(option) ? Number(text) : text;
  }

  /** @returns {SettingChange} */
  function change() {
    const place = { section, key, if_stamp: (edit?.from ?? option).stamp };
    if (namesVariable(option) && !isNaming) return { ...place, secret: control.value.trim() };
    return { ...place, value: value() };
  }

  /** Takes what the host now says of the setting. An edit stays. @param {Setting} fresh */
  function update(fresh) {
    if (JSON.stringify(fresh) === JSON.stringify(option)) return;
    option = fresh;
    const isAlreadySo = !takesSecret() && edit?.text === textOf(option);
    if (isAlreadySo && (hasConflict() || option.switches)) edit = null;
    write(edit?.text ?? textOf(option));
    draw();
  }

  const node = h(
    "div",
    "row setting",
    h(
      "div",
      "",
      h("label", { for: id }, words.label),
      words.label !== key && [" ", h("code", "faint key", key)],
      undoer,
      help,
    ),
    h("div", "control", control, problem, conflict, state, buttons),
  );
  control.id = id;
  control.name = `${section}.${key}`;
  control.setAttribute("aria-describedby", `${help.id} ${state.id} ${problem.id}`);
  control.addEventListener("input", () => type(readControl(control)));
  write(textOf(option));
  draw();

  return {
    node,
    control,
    section,
    key,
    switches: option.switches,
    change,
    update,
    showError,
    isChanged: () => !!edit,
    saved: () => option,
    /** Whether the operator must see to it before it can be saved. */
    isFaulty: () => hasConflict() || !!errorOf(option, edit?.text ?? ""),
    /** @param {unknown} value */
    set: (value) => type(toText(value)),
    undo: () => take(null),
    focus() {
      node.scrollIntoView({ block: "center" });
      control.focus({ preventScroll: true });
    },
    /** @param {SettingProblem} refusal */
    showConflict({ stamp, value, is_set, has_value }) {
      update({ ...option, stamp, value, is_set, has_value });
    },
    /**
     * Ends the edit that was saved. What was typed since then goes on from the saved setting.
     * @param {SettingChange} sent @param {Setting} fresh
     */
    settle(sent, fresh) {
      const isAllSaved = JSON.stringify(sent) === JSON.stringify(change());
      const text = readControl(control);
      option = fresh;
      if (isAllSaved) take(null);
      else type(text, fresh);
    },
    /** @param {Child} text Stands below the control. @param {unknown} [value] What it inherits. */
    annotate(text, value) {
      note = text;
      inherited = value;
      draw();
    },
    /** The edit, unless it may hold a secret. */
    draft: () => (option.secret || namesVariable(option) ? null : edit),
    restore: take,
  };
}
