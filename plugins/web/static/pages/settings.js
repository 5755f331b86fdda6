import { fill, h } from "../public/dom.js";
import { action, explain, toast } from "../parts/actions.js";
import { field } from "../parts/field.js";
import { ask, withRetries } from "../parts/host.js";
import { empty, heading, searchBox } from "../parts/widgets.js";
import { t } from "../parts/words.js";

/** @typedef {ReturnType<typeof field>} Field */

/**
 * The field that the host's refusal is about: it names the section and the key.
 * @param {Field[]} fields
 * @param {string} refusal
 */
function fieldNamedBy(fields, refusal) {
  const words = refusal.split(/[^\w.-]+/);
  const named = fields.filter((each) => words.includes(each.change().key));
  const placed = named.filter((each) => refusal.includes(`[${each.change().section}]`));
  return (
    placed.find((each) => each.isChanged()) ?? placed[0] ?? named.find((each) => each.isChanged())
  );
}

/** @param {URLSearchParams} query @returns {Page} */
export function settings(query) {
  /** @type {{node: HTMLElement, link: HTMLElement, name: string, fields: Field[]}[]} */
  let sections = [];
  /** @type {Section[]} */
  let templates = [];
  let shown = "";

  const fields = () => sections.flatMap((section) => section.fields);
  const edited = () => fields().filter((each) => each.isChanged());

  const search = searchBox(t("Find a setting"), query.get("find"), filter);
  const [file, index, form, tally] = [
    h("code", "text"),
    h("div", "index"),
    h("div", "page"),
    h("b"),
  ];
  const nothing = h(
    "div",
    { class: "card", hidden: true },
    empty("settings", t("No such setting")),
  );
  const problem = h("p", { class: "problem", role: "alert" });
  const saver = action(t("Save"), "primary", save);
  const discarder = action(t("Discard"), "", () => load(true));
  const saveBar = h(
    "div",
    { class: "card save-bar", hidden: true },
    h("div", "", tally, problem),
    h("div", "tools", discarder, saver),
  );

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    for (const section of sections) {
      for (const each of section.fields) each.node.hidden = !each.words.includes(wanted);
      section.node.hidden = section.link.hidden = section.fields.every((each) => each.node.hidden);
    }
    nothing.hidden = sections.some((section) => !section.node.hidden);
  }

  function countEdits() {
    saveBar.hidden = !edited().length;
    tally.textContent = t("Unsaved changes: {}", edited().length);
    problem.textContent = "";
  }

  /** @param {string} kind */
  const optionsOf = (kind) => templates.find((each) => each.name.startsWith(`${kind}.`))?.options ?? [];

  /**
   * A menu of the settings that a chat's section may hold besides its fields, to which it adds.
   * @param {string} section
   * @param {Field[]} own
   */
  function settingAdder(section, own) {
    const label = t("Add a plugin's setting");
    const others = optionsOf("chat").filter(({ name }) => !own.some((each) => each.change().key === name));
    const choices = others.map(({ name }) => h("option", "", name));
    const menu = h("select", { "aria-label": label }, choices);
    const row = h("div", "row", h("div", "tools", menu, h("button", { type: "button", click }, label)));
    function click() {
      const option = others.find(({ name }) => name === menu.value);
      if (!option) return;
      const added = field(section, option, countEdits);
      menu.selectedOptions[0]?.remove();
      own.push(added);
      row.before(added.node);
      added.control.focus();
    }
    return others.length > 0 && row;
  }

  /** @param {Section} section */
  function addSection({ name, plugin, options }) {
    const own = options.map((option) => field(name, option, countEdits));
    const owner = plugin && name !== `plugin.${plugin}` && h("span", "badge quiet", plugin);
    const node = h(
      "section",
      "card flush",
      h("h2", "", h("code", "text", `[${name}] `), owner),
      own.map((each) => each.node),
      /^chat\./i.test(name) && settingAdder(name, own),
    );
    const go = () => {
      node.scrollIntoView();
      own[0]?.control.focus({ preventScroll: true });
    };
    const link = h("button", { class: "plain clip", click: go }, plugin ?? name);
    sections.push({ node, link, name, fields: own });
    form.append(node);
    index.append(link);
    return go;
  }

  /** Leaves the form alone while it is being edited, unless forced. @param {boolean} isForced */
  async function load(isForced) {
    const answer = await ask("settings");
    const fresh = JSON.stringify(answer);
    if (!isForced && (fresh === shown || edited().length)) return;
    const { activeElement } = document;
    const focused = fields().find((each) => each.control === activeElement)?.control.name;
    const scrolled = scrollY;
    [shown, sections, templates] = [fresh, [], answer.templates];
    file.textContent = answer.file;
    fill(form);
    fill(index);
    answer.sections.forEach(addSection);
    filter();
    countEdits();
    scrollTo(0, scrolled);
    fields()
      .find((each) => each.control.name === focused)
      ?.control.focus();
  }

  /** @param {Field} faulty */
  function focusField(faulty) {
    if (faulty.node.hidden) search.value = "";
    filter();
    faulty.node.scrollIntoView({ block: "center" });
    faulty.control.focus({ preventScroll: true });
  }

  async function save() {
    const faulty = edited().find((each) => each.isFaulty());
    if (faulty) return focusField(faulty);
    try {
      const changes = edited().map((each) => each.change());
      // A change to the bot or a persona restarts every plugin, the one that serves this page too.
      const { warnings } = await withRetries(() => ask("set_settings", { changes }));
      toast(t("Saved, and in effect."));
      for (const warning of warnings) toast(warning, "warning");
    } catch (error) {
      const faulty = fieldNamedBy(fields(), explain(error));
      problem.textContent = faulty ? t("Nothing was saved.") : explain(error);
      // The error's line number refers to text that was never saved, so it is left out.
      faulty?.showError(explain(error).replace(/^.*?:\d+: /, ""));
      return faulty && focusField(faulty);
    }
    await withRetries(() => load(true));
  }

  const kind = h(
    "select",
    { "aria-label": t("Kind of section") },
    h("option", { value: "persona" }, t("Persona")),
    h("option", { value: "model" }, t("Model")),
    h("option", { value: "chat" }, t("Chat")),
  );
  const name = h("input", {
    required: true,
    pattern: '[^\\s"]+',
    placeholder: t("Name"),
    "aria-label": t("Name"),
  });

  /** @param {Event} event */
  function add(event) {
    event.preventDefault();
    const section = `${kind.value}.${name.value}`;
    const options = optionsOf(kind.value)
      .filter((option) => !option.section)
      .map((option) => ({ ...option, value: option.default }));
    const there = sections.find((each) => each.name === section);
    search.value = name.value = "";
    filter();
    if (there) there.link.click();
    else addSection({ name: section, options })();
  }

  form.addEventListener("keydown", ({ key, target, isComposing, ctrlKey, metaKey }) => {
    const submits = target instanceof HTMLInputElement || ctrlKey || metaKey;
    if (key === "Enter" && !isComposing && submits && edited().length) saver.click();
  });

  const title = t("Settings");
  const adder = h(
    "form",
    { class: "tools", submit: add },
    kind,
    name,
    h("button", "", t("Add a section")),
  );
  return {
    title,
    node: h(
      "div",
      "page",
      heading(title, file, search),
      h("div", "settings", index, h("div", "page", form, nothing, adder, saveBar)),
    ),
    hasUnsavedEdits: () => edited().length > 0,
    refresh: () => load(false),
  };
}
