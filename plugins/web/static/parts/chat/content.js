// What a message holds besides its words: a quote, mentions, pictures, sounds and files.
import { h } from "../../public/dom.js";
import { kinds, senderOf, t } from "../words.js";

/** @param {{ref?: number, name?: string}} file */
const addressOf = ({ ref, name }) =>
  `console/file?${new URLSearchParams({ ref: `${ref}`, name: name ?? "" })}`;

/** A line that names the attachment, and offers it for download if it is stored.
 * @param {Attachment} attachment */
function label(attachment) {
  const { kind, name, ref } = attachment;
  const link = { href: addressOf(attachment), download: name ?? "" };
  return h(
    "div",
    "file-name",
    h("span", "badge quiet", kinds[kind] ?? kind),
    ref ? h("a", link, name || t("Download")) : name,
  );
}

/**
 * What the browser cannot show becomes a download, and what is no longer stored says so.
 * @param {Attachment} attachment @param {HTMLElement} shown
 */
async function replaceBroken(attachment, shown) {
  const response = await fetch(addressOf(attachment), { method: "HEAD" }).catch(() => null);
  const isGone = response?.status === 404;
  const line = label(isGone ? { ...attachment, ref: undefined } : attachment);
  if (isGone) line.append(h("span", "faint", t("No longer stored")));
  shown.replaceWith(line);
}

/** @param {Attachment} attachment */
function picture(attachment) {
  const src = addressOf(attachment);
  const alt = attachment.name || attachment.text || kinds[attachment.kind];
  const image = h("img", { src, alt, title: attachment.name, loading: "lazy" });
  const link = h("a", { class: attachment.kind, href: src, target: "_blank" }, image);
  // The styles reserve a height, which would enlarge a small picture.
  image.addEventListener("load", () => (image.style.maxHeight = `${image.naturalHeight}px`));
  image.addEventListener("error", () => replaceBroken(attachment, link));
  return link;
}

/** Nothing is fetched until it is played. @param {Attachment} attachment */
function player(attachment) {
  const tag = attachment.kind === "video" ? "video" : "audio";
  const media = h(tag, { src: addressOf(attachment), controls: true, preload: "none" });
  const both = h("div", "", label(attachment), media);
  media.ariaLabel = attachment.name || kinds[attachment.kind];
  media.addEventListener("error", () => replaceBroken(attachment, both));
  return both;
}

/** @type {Record<string, (attachment: Attachment) => HTMLElement>} */
const viewers = { image: picture, sticker: picture, audio: player, video: player };

/** Each with what the model can read of it. @param {Attachment[] | null} [attachments] */
export function attachmentList(attachments) {
  const items = attachments?.map((attachment) => {
    const view = (attachment.ref && viewers[attachment.kind]) || label;
    const { text, name } = attachment;
    const words = text !== name && text && h("p", { class: "text small faint", tabindex: 0 }, text);
    return h("div", "attachment", view(attachment), words);
  });
  return !!items?.length && h("div", "attachments", items);
}

/** @param {Quote} message */
export function filesOf({ images, attachments }) {
  const pictures = (images ?? []).map(({ ref, description }) => ({
    kind: "image",
    ref,
    text: description,
  }));
  return attachmentList([...pictures, ...(attachments ?? [])]);
}

/** @param {Quote} message */
export function quotation(message) {
  const sender = senderOf(message);
  const words = h("div", "text", !!sender && h("b", "", h("bdi", "", sender), ": "), message.text);
  return h("blockquote", "", words, filesOf(message));
}

/** @param {Message} message */
export function mentionsOf({ mentions }) {
  const chips = mentions?.map(({ id, name }) => h("span", { class: "chip", title: id }, `@${name || id}`));
  return !!chips?.length && h("div", "chips", chips);
}
