// A field for a conversation, which offers them by any part of their names.
import { fill, h } from "../../public/dom.js";
import { ask, Refusal } from "../host.js";
import { asInId, chatName } from "../who.js";
import { t } from "../words.js";

export function chatField(stream_id = "") {
  const choices = h("datalist", { id: "chat-choices" });
  const label = t("Conversation: type a name or an id");
  const attributes = { list: choices.id, placeholder: label, "aria-label": label, required: true };
  const field = h("input", { ...attributes, value: stream_id, input: offer, focus: offer });
  const typed = () => field.value.trim();
  const search = () => ask("conversations", { find: asInId(typed()), limit: 12 });

  async function offer() {
    const words = typed();
    const found = await search().catch(() => null);
    if (!found || words !== typed()) return;
    fill(
      choices,
      found.items.map((chat) => h("option", { value: chat.stream_id }, chatName(chat))),
    );
  }

  /** Gives the id. A name that fits only one conversation is as good as that. */
  async function chosen() {
    const words = typed();
    if ((await ask("conversations", { stream_id: words })).total === 1) return words;
    const { total, items } = await search();
    if (total === 1) return (field.value = items[0].stream_id);
    field.focus();
    throw new Refusal(
      total
        ? t("Several conversations fit “{}”. Choose one from the list.", words)
        : t("No conversation fits “{}”.", words),
    );
  }

  return { node: h("div", "chat-field", field, choices), field, chosen };
}
