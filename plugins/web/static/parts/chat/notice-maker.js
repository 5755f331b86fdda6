// Making a notice happen in a chat of the playground, as a platform's adapter would report it.
import { h } from "../../public/dom.js";
import { action, explain } from "../actions.js";
import { openChooser } from "./chooser.js";
import { randomWord } from "../text.js";
import { ask } from "../host.js";
import { noticeWords } from "./lines.js";
import { t } from "../words.js";

const MUTE_SECONDS = 600;

/** @param {Message | undefined} last @returns {[kind: string, data: Notice["data"]][]} */
const choices = (last) => [
  ["joined", {}],
  ["left", {}],
  ["poke", { to_bot: true }],
  ["reaction", { emoji: "👍", message_id: last?.id }],
  ["request", {}],
  ["muted", { seconds: MUTE_SECONDS }],
  ["unmuted", {}],
];

/**
 * @param {string} stream_id @param {string} chat_type @param {() => string} sender
 * @param {{messages(): Message[], toEnd(): void}} lines
 */
export function noticeButton(stream_id, chat_type, sender, lines) {
  function open() {
    const sender_id = sender();
    const id = randomWord(8); // so that a second press is a duplicate
    const problem = h("p", { class: "problem", role: "alert" });
    const buttons = choices(lines.messages().at(-1)).map(([kind, data]) =>
      action(noticeWords({ kind, sender_id, data }), "clip", async () => {
        try {
          await ask("notify", { stream_id, chat_type, kind, sender_id, data, id });
          dialog.close();
          lines.toEnd();
        } catch (error) {
          problem.textContent = explain(error);
        }
      }),
    );
    const dialog = openChooser(
      t("Make a notice happen"),
      h("p", "faint small", t("Plugins hear of it, and may reply. The model is not told.")),
      problem,
      h("div", "choices", buttons),
    );
  }
  return h("button", { click: open }, t("Notice…"));
}
