// The settings: the common ones, a list of sections, one section, or what a search finds. The
// address says which. Edits stay while the operator moves between them, and are saved together.
import { fill, h } from "../public/dom.js";
import { isUnhealthy } from "../parts/host.js";
import { fitOf, kindOf, sectionTitle } from "../parts/settings/labels.js";
import { sectionTitles } from "../parts/settings/names.js";
import { personaImport } from "../parts/settings/persona-import.js";
import { addSection } from "../parts/settings/section-adder.js";
import { sectionForms } from "../parts/settings/section-form.js";
import { listOf, lists, sectionList } from "../parts/settings/section-lists.js";
import { refill, settingsForm } from "../parts/settings/settings-form.js";
import { address, empty, heading, searchBox } from "../parts/widgets.js";
import { t } from "../parts/words.js";

const MAX_FOUND = 40;

const READ_ONLY = t(
  "The host runs on the shipped config, which cannot be changed. Make your own with ndfc-host init, and restart it.",
);

/** @param {import("../parts/settings/sections.js").Sections} sections @returns {[string, string[]][]} */
const commonSettings = (sections) => [
  ["bot", ["name", "language", "timezone", "owners"]],
  [`persona.${sections.option("bot", "persona")?.value}`, ["prompt"]],
  [
    `model.${sections.option("plugin", "actor_task_name")?.value}`,
    ["base_url", "model", "api_key_env"],
  ],
  ["reply", ["auto_publish"]],
  ["plugin.preprocess_probability_bypass", ["base_bypass_probability"]],
  ["plugin.guard", ["blacklist", "blocked_words", "daily_tokens", "daily_cost"]],
];

/** The ways into the settings: links beside them, or a menu above them where the page is narrow. */
function index() {
  const places = [
    [t("Common"), address("settings")],
    ...Object.entries(lists).map(([list, { title }]) => [title, address("settings", { list })]),
    ...Object.keys(sectionTitles).map((name) => [
      sectionTitle({ name }),
      address("settings", { section: name }),
    ]),
  ];
  const links = places.map(([label, href]) => h("a", { href }, label));
  const choices = places.map(([label, value]) => h("option", { value }, label));
  const blank = h("option", { value: "", hidden: true }, t("Go to…"));
  /** @type {HTMLSelectElement} */
  const menu = h(
    "select",
    { "aria-label": t("Go to…"), change: () => (location.hash = menu.value) },
    blank,
    choices,
  );
  /** @param {string} href */
  function mark(href) {
    for (const link of links) link.ariaCurrent = link.hash === href ? "true" : null;
    menu.value = href;
  }
  return { node: h("div", "index", links, menu), mark };
}

/** @param {URLSearchParams} query @returns {Page} */
export function settings(query) {
  /** @type {PluginStatus[]} */
  let plugins = [];
  let shownTroubles = "";
  let isArriving = true;

  const node = h("div", "page settings-page");
  const view = h("div", "page");
  const file = h("code", "text");
  const readOnly = h("p", { class: "notice warning", hidden: true }, READ_ONLY);
  const places = index();
  const search = searchBox(t("Find a setting"), query.get("find"), find);
  const form = settingsForm(node, {
    name: "settings",
    bundled: true,
    draw,
    reveal,
    edited: (field) => forms.clearTest(field.section),
    editsAddress: address("settings", { list: "edits" }),
  });
  const forms = sectionForms(form);
  const importer = personaImport(form.refresh);

  /** @param {Section} section */
  const statusOf = ({ plugin }) => plugins.find(({ name }) => name === plugin);

  /** @param {[section: string, keys: string[]][]} wanted */
  function excerpts(wanted) {
    return wanted.map(([name, keys]) => {
      const section = form.sections().section(name);
      return section && forms.excerpt(section, keys, statusOf(section));
    });
  }

  /** @param {{section: string, key: string}[]} settings */
  function bySection(settings) {
    const keys = new Map(settings.map(({ section }) => [section, /** @type {string[]} */ ([])]));
    for (const { section, key } of settings) keys.get(section)?.push(key);
    return excerpts([...keys]);
  }

  /** @param {string} title */
  const nothing = (title) => h("div", "card", empty("settings", title));

  /** @param {string} words */
  function foundView(words) {
    const fits = form.sections().all.flatMap((section) =>
      section.options.map((option) => ({
        section: section.name,
        key: option.name,
        fit: fitOf(words, section, option),
      })),
    );
    // Every chat's section has the same keys, and many of them would crowd out the rest.
    const isOfChat = (/** @type {{section: string}} */ { section }) => Number(kindOf(section) === "chat");
    const found = fits.filter(({ fit }) => fit > 0).sort((a, b) => isOfChat(a) - isOfChat(b) || b.fit - a.fit);
    if (!found.length) return nothing(t("No such setting"));
    const more = found.length - MAX_FOUND;
    return [
      bySection(found.slice(0, MAX_FOUND)),
      more > 0 && h("p", "faint", t("{} more were found. Add a word to narrow the search.", more)),
    ];
  }

  /** @param {string} list */
  function listView(list) {
    const { title, about, adder } = lists[list];
    const sections = form.sections().all.filter((section) => listOf(section) === list);
    if (list === "plugin" || list === "platform") {
      sections.sort((a, b) => (a.plugin ?? a.name).localeCompare(b.plugin ?? b.name));
    }
    return [
      h(
        "header",
        "heading",
        h("div", "", h("h2", "", title), h("p", "faint", about)),
        !!adder && h("button", { click: () => addSection(list) }, adder),
      ),
      list === "persona" && importer.node,
      sectionList(list, sections, Number(query.get("offset")) || 0, statusOf),
    ];
  }

  function wantedSection() {
    const sections = form.sections();
    const plugin = query.get("plugin");
    if (plugin) return sections.all.find((section) => section.plugin === plugin);
    return sections.section(query.get("section") ?? "");
  }

  /** The view that the address asks for, and its place in the index. @returns {[Child, string]} */
  function wantedView() {
    const words = query.get("find")?.trim();
    const list = query.get("list") ?? "";
    if (words) return [foundView(words), ""];
    if (Object.hasOwn(lists, list)) return [listView(list), address("settings", { list })];
    if (list === "edits" && form.edited().length) return [bySection(form.edited()), ""];
    if (!query.has("section") && !query.has("plugin")) {
      return [excerpts(commonSettings(form.sections())), address("settings")];
    }
    const section = wantedSection();
    if (!section) return [nothing(t("No such section")), ""];
    const place = listOf(section) ? { list: listOf(section) } : { section: section.name };
    return [forms.whole(section, statusOf(section)), address("settings", place)];
  }

  function draw() {
    if (!form.isLoaded()) return;
    const sections = form.sections();
    file.textContent = sections.file;
    readOnly.hidden = sections.writable;
    refill(view, () => {
      const [contents, place] = wantedView();
      places.mark(place);
      return contents;
    });
  }

  function find() {
    query.set("find", search.value);
    history.replaceState(history.state, "", address("settings", Object.fromEntries(query)));
    draw();
  }

  /** @param {import("../parts/settings/field.js").Field} field */
  function reveal(field) {
    const { section, key } = field;
    if (field.node.isConnected) field.focus();
    else if (node.isConnected) location.hash = address("settings", { section, key });
  }

  const adder = h(
    "button",
    { click: () => addSection(query.get("list") ?? "") },
    t("Add a section"),
  );
  const title = t("Settings");
  fill(
    node,
    heading(title, file, search, adder),
    readOnly,
    h("div", "settings", places.node, h("div", "page", view, form.bar)),
  );
  return {
    title,
    node,
    hasUnsavedEdits: () => form.hasUnsavedEdits() || importer.hasUnsavedEdits(),
    follow(next) {
      query = next;
      search.value = query.get("find") ?? "";
      isArriving = true;
      draw();
    },
    async refresh(status) {
      plugins = status.plugins;
      await form.refresh();
      const troubles = JSON.stringify(
        plugins.filter(isUnhealthy).map((each) => [each.name, each.detail, each.last_error]),
      );
      if (troubles !== shownTroubles) draw();
      shownTroubles = troubles;
      if (isArriving) form.fieldAt(wantedSection()?.name ?? "", query.get("key") ?? "")?.focus();
      isArriving = false;
    },
  };
}
