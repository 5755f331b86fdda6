// Reads a listing of the host's to its end, a page at a time.

/** @typedef {import("../types/index.js").Host} Host */
/** @typedef {import("./call.js").Values} Row */

const PAGE_SIZE = 500;

/**
 * @param {Host} host
 * @param {string} method
 * @param {string} key The name of the cursor in a row.
 * @param {unknown} after The cursor that comes before every row.
 * @param {object} params
 */
export async function* byCursor(host, method, key, after, params) {
  for (;;) {
    /** @type {Row[]} */
    const page = await host.ask(method, { ...params, after, limit: PAGE_SIZE });
    if (page.length === 0 || page.at(-1)?.[key] === after) return;
    after = page.at(-1)?.[key];
    yield* page;
  }
}

/**
 * A message moves its conversation to the front, perhaps from a page that is yet to be read. So the
 * reading starts over for as long as some are missing and it finds more.
 * @param {Host} host
 */
export async function conversations(host) {
  /** @type {Map<unknown, Row>} */
  const found = new Map();
  for (;;) {
    const known = found.size;
    let total = 1;
    for (let offset = 0; offset < total; offset += PAGE_SIZE) {
      /** @type {{total: number, items: Row[]}} */
      const page = await host.conversations({ limit: PAGE_SIZE, offset });
      for (const row of page.items) found.set(row.stream_id, row);
      total = page.total;
    }
    if (found.size >= total || found.size === known) return [...found.values()];
  }
}
