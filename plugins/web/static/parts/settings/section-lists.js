// The lists that lead to the sections of one kind.
import { h } from "../../public/dom.js";
import { isUnhealthy } from "../host.js";
import { kindOf, pluginSummary, sectionTitle, wordsFor } from "./labels.js";
import { sectionTitles } from "./names.js";
import { offsetPager, PAGE_SIZE } from "../paging.js";
import { toText, toWords } from "./setting-values.js";
import { address } from "../widgets.js";
import { said, t } from "../words.js";

/** @type {Record<string, {title: string, about: string, adder?: string}>} */
export const lists = {
  model: {
    title: t("Models"),
    about: t("The main model holds the conversation. Others can see pictures, hear or stand in."),
    adder: t("Add a model"),
  },
  persona: {
    title: t("Personas"),
    about: t("Who the bot is. A wake word calls a persona other than the usual one."),
    adder: t("Add a persona"),
  },
  platform: { title: t("Platforms"), about: t("Where the bot talks to people.") },
  chat: {
    title: t("Chats"),
    about: t("Settings for some chats alone. All that match apply, later ones over earlier."),
    adder: t("Add a chat"),
  },
  plugin: { title: t("Plugins"), about: t("What the bot does besides answering.") },
};

/** Which list has the section, or "" for one of the host's own. @param {Section} section */
export function listOf({ name, bundled }) {
  if (Object.hasOwn(sectionTitles, name)) return "";
  if (bundled?.platform && bundled.name !== "web") return "platform";
  return Object.hasOwn(lists, kindOf(name)) ? kindOf(name) : "plugin";
}

/** One line on what the section holds. @param {Section} section */
export function summaryOf({ name, plugin, bundled, options }) {
  if (plugin) return pluginSummary(plugin) ?? said(bundled?.description ?? "");
  if (kindOf(name) === "chat") {
    const set = options.filter((option) => option.is_set);
    return set.map((option) => `${wordsFor(name, option).label}: ${toWords(option.value)}`).join(" · ");
  }
  const telling = ["model", "base_url", "name", "wake_word", "prompt"];
  const texts = telling.map((key) => toText(options.find((each) => each.name === key)?.value));
  return texts.filter(Boolean).join(" · ");
}

/** @param {Section} section @param {PluginStatus | undefined} status */
export function pluginBadge({ bundled }, status) {
  if (status && isUnhealthy(status)) return h("span", "badge bad", t("Not working"));
  if (!bundled) return null;
  return bundled.on ? h("span", "badge good", t("On")) : h("span", "badge quiet", t("Off"));
}

/**
 * @param {string} list @param {Section[]} sections All of that list. @param {number} offset
 * @param {(section: Section) => PluginStatus | undefined} statusOf
 */
export function sectionList(list, sections, offset, statusOf) {
  const rows = sections
    .slice(offset, offset + PAGE_SIZE)
    .map((section) =>
      h(
        "a",
        { class: "row section-link", href: address("settings", { section: section.name }) },
        h(
          "div",
          "",
          h("b", "text", sectionTitle(section)),
          !!section.bundled && [" ", h("code", "faint", section.plugin)],
          h("p", "faint small says", summaryOf(section)),
        ),
        pluginBadge(section, statusOf(section)),
      ),
    );
  /** @param {number} from */
  const page = (from) => address("settings", { list, offset: from });
  return [
    rows.length > 0 && h("div", "card flush", rows),
    sections.length > PAGE_SIZE && offsetPager({ offset, total: sections.length }, page),
  ];
}
