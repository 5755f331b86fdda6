// One section of the settings, or chosen settings of it, as a card.
import { fill, h } from "../../public/dom.js";
import { action, confirmed, toast } from "../actions.js";
import { idFor } from "./chat-patterns.js";
import { chatRows } from "./chat-settings.js";
import { modelTest } from "./findings.js";
import { isUnhealthy } from "../host.js";
import { kindOf, ownName, sectionTitle } from "./labels.js";
import { changesOf, saveSettings } from "./save-settings.js";
import { listOf, lists, pluginBadge, summaryOf } from "./section-lists.js";
import { problemLine } from "./settings-form.js";
import { address } from "../widgets.js";
import { ago, said, t } from "../words.js";

/** Why a bundled plugin cannot be switched here. @type {Record<string, string>} */
export const fixedReasons = {
  console: t("It serves this console, so it cannot be switched off here."),
  command_line: t("The host's command line decides whether it runs."),
  owners: t("It runs for as long as the bot has owners."),
  required: t("It is marked as required, so it cannot be switched off."),
  replaced: t("The config file runs another program under its name."),
};

/** @param {PluginStatus | undefined} status */
function troubleNotice(status) {
  if (!status || !isUnhealthy(status)) return null;
  const isDown = status.state === "down";
  const title = isDown ? t("This plugin is down.") : t("This plugin is cut off.");
  const time = isDown && status.last_error_time;
  return h(
    "div",
    "notice bad",
    h("p", "", title, " ", !!time && ago(time)),
    h("p", "text", said(isDown ? status.last_error : status.detail)),
  );
}

/** @param {import("./settings-form.js").Form} form */
export function sectionForms(form) {
  /** @type {Map<string, ReturnType<typeof modelTest>>} */
  const tests = new Map();

  /** @param {string} name A model's section. */
  function testRow(name) {
    const changes = () =>
      changesOf(form.edited()).filter((each) => kindOf(each.section) === "model");
    const test = tests.get(name) ?? modelTest(ownName(name), changes);
    tests.set(name, test);
    const hint = t("Makes a few real calls with what is typed here. Nothing is saved.");
    return h("div", "row", h("div", "tools", test.button, h("p", "faint small", hint)), test.node);
  }

  /** @param {Section} section @param {string[]} keys */
  function rows({ name, bundled }, keys) {
    return keys.map((key) => {
      const field = form.fieldAt(name, key);
      if (field?.switches) field.annotate(fixedReasons[bundled?.fixed ?? ""]);
      return [field?.node, kindOf(name) === "model" && key === "api_key_env" && testRow(name)];
    });
  }

  /** @param {Section} section @param {HTMLElement} refusal Where a refusal is shown. */
  async function remove(section, refusal) {
    const { name, stamp } = section;
    const shownAt = location.hash;
    if (!(await confirmed(t("Remove [{}] with all its settings?", name), t("Remove")))) return;
    const { problems } = await saveSettings({ changes: [{ section: name, if_stamp: stamp }] });
    if (problems.some(({ conflict }) => conflict)) {
      await form.refresh();
      toast(t("Someone else has just changed [{}], so it was not removed.", name), "warning");
    } else if (problems.length) {
      fill(refusal, h("div", "notice bad", t("It was not removed."), problems.map(problemLine)));
    } else {
      form.discard(name);
      toast(t("[{}] was removed.", name));
      if (location.hash === shownAt)
        location.replace(address("settings", { list: listOf(section) }));
      await form.refresh();
    }
  }

  /** The whole section, under its heading. @param {Section} section @param {PluginStatus} [status] */
  function whole(section, status) {
    const { name, options } = section;
    const list = listOf(section);
    const refusal = h("div", { role: "alert" });
    const keys = options.map((option) => option.name);
    return [
      h(
        "header",
        "heading",
        h(
          "div",
          "",
          h(
            "h2",
            "tools",
            !!list && [h("a", { href: address("settings", { list }) }, lists[list].title), "›"],
            h("span", "text", sectionTitle(section)),
            pluginBadge(section, status),
          ),
          h(
            "p",
            "faint",
            h("code", "text", `[${name}]`),
            " ",
            !!section.plugin && summaryOf(section),
          ),
        ),
        !!section.removable && action(t("Remove"), "", () => remove(section, refusal)),
      ),
      refusal,
      troubleNotice(status),
      !form.sections().has(name) &&
        h("p", "notice accent", t("It is added when you save a setting in it.")),
      h(
        "section",
        "card flush",
        kindOf(name) === "chat" ? chatRows(form, name, idFor(ownName(name))) : rows(section, keys),
        !options.length && h("p", "row faint", t("It has no settings.")),
      ),
    ];
  }

  /**
   * Some of its settings, with a link to the rest.
   * @param {Section} section @param {string[]} keys @param {PluginStatus} [status]
   */
  function excerpt(section, keys, status) {
    const { name } = section;
    const kind = kindOf(name) && lists[kindOf(name)]?.title;
    return h(
      "section",
      "card flush",
      h(
        "header",
        "",
        h(
          "h2",
          "tools",
          h("span", "text", !!kind && `${kind} › `, sectionTitle(section)),
          pluginBadge(section, status),
        ),
        h(
          "a",
          { class: "small", href: address("settings", { section: name }) },
          t("All its settings"),
        ),
      ),
      rows(section, keys),
    );
  }

  return {
    whole,
    excerpt,
    /** @param {string} name */
    clearTest: (name) => tests.get(name)?.clear(),
  };
}
