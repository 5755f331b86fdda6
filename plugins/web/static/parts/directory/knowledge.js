// The knowledge files that the memory plugin has stored, and those that it has left out.
import { h } from "../../public/dom.js";
import { finder } from "./finder.js";
import { ask } from "../host.js";
import { liveList } from "../live.js";
import { marked } from "./marks.js";
import { resting } from "./rest.js";
import { address, empty } from "../widgets.js";
import { ago, count, said, t } from "../words.js";

const SHELF_PREFIX = "memory:";
const AT_ONCE = 500;

/** @typedef {{path: string, start: string, time: number}} KnowledgeFile */

/** A long file is several documents, named `guide.md`, `guide.md#2` and so on. */
async function readFiles() {
  /** @type {KnowledgeFile[]} */
  const files = [];
  const wanted = { shelf: SHELF_PREFIX, prefix: true, first_parts: true, limit: AT_ONCE };
  for (let after = 0; ; ) {
    const documents = await ask("documents", { ...wanted, after });
    for (const { shelf, name, text, time } of documents) {
      const path = `${shelf.slice(SHELF_PREFIX.length)}/${name}`;
      if (!/#\d+$/.test(name)) files.push({ path, start: text, time });
    }
    if (documents.length < AT_ONCE) break;
    after = documents[AT_ONCE - 1].id;
  }
  const order = new Intl.Collator(undefined, { numeric: true });
  return files.sort((a, b) => order.compare(a.path, b.path));
}

/** @param {KnowledgeFile & {find: string}} file */
function fileRow({ path, start, time, find }) {
  return h(
    "article",
    "row place",
    h("span", "stream", marked(path, find)),
    h("span", "faint clip", start),
    ago(time),
  );
}

/** @param {MemoryTrouble} trouble */
function leftOut({ detail, data }) {
  const problems = data?.problems?.length ? data.problems : [detail];
  const others = (data?.count ?? 0) - problems.length;
  return h(
    "section",
    "notice warning item",
    h("h2", "", t("Left out, and so never recalled")),
    problems.map((problem) => h("p", "", said(problem))),
    others > 0 && h("p", "", t("The log names {} more.", count(others))),
  );
}

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Omit<Page, "title">} */
export function knowledge(query, refresh) {
  const place = finder("memory", query, refresh);
  const [list, troubles] = [h("div", "card flush"), h("div")];
  const href = address("settings", { section: "plugin.memory" });
  const show = liveList(list, fileRow, () =>
    empty(
      "memory",
      t("No files found"),
      t("Knowledge is a folder of your own Markdown or text files."),
      " ",
      h("a", { href }, t("Name the folder in the settings")),
    ),
  );
  const box = h("div", "", place.box(t("Find a file by its name")));
  const showTroubles = liveList(troubles, leftOut);
  const read = resting(readFiles);
  return {
    node: h("div", "page", troubles, box, list, place.pages),
    async refresh(status) {
      const all = /** @type {MemoryStatus} */ (status).troubles;
      showTroubles(all.filter(({ name, kind }) => name === "memory" && kind === "knowledge"));
      const files = await read();
      const { find, offset, limit } = place.params();
      const found = files.filter(({ path }) => path.toLowerCase().includes(find.toLowerCase()));
      show(found.slice(offset, offset + limit).map((file) => ({ ...file, find })));
      place.showPages(found.length);
    },
  };
}
