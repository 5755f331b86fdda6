// The files that go with the playground's next message.
import { h } from "../../public/dom.js";
import { t } from "../words.js";

const PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** The fields of a message that holds these. @param {File[]} files */
export async function fieldsFor(files) {
  const [images, attachments] = /** @type {object[][]} */ ([[], []]);
  for (const file of files) {
    const data = (await base64Of(file)) || undefined;
    const kind = ["audio", "video"].find((each) => file.type.startsWith(each)) ?? "file";
    if (PICTURES.includes(file.type)) images.push({ data });
    else attachments.push({ kind, name: file.name, data });
  }
  return files.length ? { images, attachments } : {};
}

/** A button that chooses files. @param {(files: File[]) => void} chosen */
export function picker(chosen) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    chosen([...(input.files ?? [])]);
    input.value = "";
  });
  return [h("button", { type: "button", click: () => input.click() }, t("Attach")), input];
}
