// What to call a conversation or a person, where an answer gives only an id.
import { fill, h } from "../public/dom.js";
import { ask } from "./host.js";
import { address } from "./widgets.js";
import { count, t } from "./words.js";

const KEPT_MS = 60_000;

/** @param {string} stream_id */
export const platformOf = (stream_id) => stream_id.split(":")[0];

/** @type {Record<string, string>} */
const platformNames = {
  discord: "Discord",
  halo: "Halo",
  irc: "IRC",
  onebot: "QQ",
  satori: "Satori",
  telegram: "Telegram",
  web: t("Playground"),
};

/** One that is not bundled goes by its own name. @param {string} platform */
export const platformName = (platform) => platformNames[platform] ?? platform;

/** No platform tells the host a group's name, so this reads it from the id. @param {string} stream_id */
function groupName(stream_id) {
  const [platform, ...parts] = stream_id.split(":");
  if (platform === "irc") return parts.join(":");
  if (platform === "onebot") return t("QQ group {}", parts.at(-1));
  if (platform === "discord" && parts[3]) return t("Discord thread {}", parts[3]);
  if (platform === "discord") return t("Discord channel {}", parts.at(-1));
  if (platform === "satori") return t("Satori group {} ({})", parts.slice(2).join(":"), parts[0]?.split("/")[0]);
  if (platform === "web") return `${platformName(platform)} ${parts.join(":")}`;
  if (platform !== "telegram" || parts.length < 2) return stream_id;
  const group = t("Telegram group {}", parts[1]);
  return parts[2] ? t("{}, topic {}", group, parts[2]) : group;
}

/** The host searches ids, so a group's name is turned back into one. @param {string} words */
export const asInId = (words) =>
  words
    .replace(/^QQ ?(group|群) ?/i, ":group:")
    .replace(/^Satori ?(group|群) ?([^ （]*).*/i, ":group:$2")
    .replace(/^Discord ?(channel|thread|频道|子区) ?(?=\d)/i, ":")
    .replace(/^Telegram ?(group|群) ?(?=-)/i, ":");

/** Who has written there, as far as a line has room. @param {Conversation} chat */
export function chatPeople({ names = [], people = 0 }) {
  const listed = names.join(t(", "));
  const others = people - names.length;
  return others > 0 ? t("{} and {} more", listed, count(others)) : listed;
}

/** A group's name, an article's title, or else who writes there. @param {Conversation} chat */
export function chatName(chat) {
  if (chat.chat_type === "group") return groupName(chat.stream_id);
  return chat.title || chatPeople(chat) || chat.stream_id;
}

/** Among people's names, a private chat must not read as one more. @param {Conversation} chat */
function placeName(chat) {
  const isWithSomebody = chat.chat_type === "private" && chat.people;
  return isWithSomebody ? t("Chat with {}", chatName(chat)) : chatName(chat);
}

/** @type {Map<string, Promise<string | undefined>>} */
const asked = new Map();

/** After an erasure, no name may be shown from before it. */
export const dropNames = () => asked.clear();

/**
 * Asks once for all the rows that need a name. If that fails, they go on showing the id.
 * @param {string[]} key @param {() => Promise<string | undefined>} find
 */
function nameFor(key, find) {
  const text = JSON.stringify(key);
  const name = asked.get(text) ?? find().catch(() => undefined);
  if (!asked.has(text)) setTimeout(() => asked.delete(text), KEPT_MS);
  asked.set(text, name);
  return name;
}

/** Its id, and then its name once that is known. @param {string} stream_id */
export function chatLabel(stream_id) {
  const label = h("bdi", { class: "named clip", title: stream_id }, stream_id);
  nameFor([stream_id], async () => {
    const [chat] = (await ask("conversations", { stream_id })).items;
    return chat && placeName(chat);
  }).then((name) => name && fill(label, name));
  return label;
}

/** @param {string} id */
export function chatLink(id) {
  return h("a", { class: "clip", href: address("conversation", { id }) }, chatLabel(id));
}

/** For a page that shows only one conversation's part. @param {string} page @param {string} [stream_id] */
export function scopeBar(page, stream_id) {
  const all = h("a", { href: address(page) }, t("All conversations"));
  return stream_id && h("p", "scope", chatLink(stream_id), all);
}

/** @param {string} stream_id @param {string} sender_id */
export function personName(stream_id, sender_id) {
  return nameFor([stream_id, sender_id], async () => {
    const who = { platform: platformOf(stream_id), sender_id, stream_id };
    return (await ask("people", who)).items[0]?.sender_name;
  }).then((name) => name || sender_id);
}

/** It shows the name that they have in that conversation. @param {string} stream_id @param {string} id */
export function personLink(stream_id, id) {
  const href = address("person", { platform: platformOf(stream_id), id });
  const link = h("a", { class: "clip", href, title: id, dir: "auto" }, id);
  personName(stream_id, id).then((name) => fill(link, name));
  return link;
}
