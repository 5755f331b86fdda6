// Choosing an earlier chat of the playground to go on with.
import { h } from "../../public/dom.js";
import { action } from "../actions.js";
import { openChooser } from "./chooser.js";
import { ask } from "../host.js";
import { address } from "../widgets.js";
import { ago, badge, chatTypes, preview, t } from "../words.js";
import { PAGE_SIZE } from "../paging.js";

const PLATFORM = "web:";

/** Where a conversation goes on, if it is one of the playground's.
 * @param {string} stream_id @param {string} type */
export function playgroundAddress(stream_id, type) {
  const id = stream_id.startsWith(PLATFORM) && stream_id.slice(PLATFORM.length);
  return !!id && address("playground", { type, id });
}

/** @param {Conversation} conversation */
function row({ stream_id, chat_type, title, time, last_message }) {
  const href = playgroundAddress(stream_id, chat_type);
  const name = h("b", "clip", title || stream_id.slice(PLATFORM.length));
  const about = h("span", "byline", name, badge(chatTypes, chat_type), ago(time));
  const last = h("span", "clip", last_message && preview(last_message));
  return href && h("a", { class: "row", href }, about, last);
}

async function open() {
  let offset = 0;
  const list = h("div", "rows");
  const older = action(t("Older"), "", readMore);
  async function readMore() {
    const { total, items } = await ask("conversations", { search: PLATFORM, limit: PAGE_SIZE, offset });
    offset += items.length;
    list.append(...items.flatMap((item) => row(item) || []));
    older.hidden = offset >= total;
  }
  await readMore();
  const none = !list.firstChild && h("p", "faint", t("There are none yet."));
  const dialog = openChooser(t("Earlier chats"), none, list, older);
  list.addEventListener("click", () => dialog.close());
}

export const oldChatsButton = () => action(t("Earlier chats"), "", open);
