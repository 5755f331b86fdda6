// Tells a host under `--watch` which files of the author's own the plugin has imported.
import { createRequire } from "node:module";
import { isAbsolute, sep } from "node:path";
import { fileURLToPath, URL } from "node:url";

import { messageOf } from "./wire.js";

const require = createRequire(import.meta.url);

export class Imports {
  #sdk = fileURLToPath(new URL(".", import.meta.url));
  /** @type {Set<string>} */
  #files = new Set();
  #toldCount = 0;

  // Only the inspector knows of ES modules. It lists those that are loaded, and then each new one.
  constructor() {
    const { Session } = /** @type {typeof import("node:inspector")} */ (require("node:inspector"));
    const session = new Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params: { url } }) => {
      this.#add(url.startsWith("file:///") ? fileURLToPath(url) : url);
    });
    session.post("Debugger.enable");
    session.post("Debugger.setSkipAllPauses", { skip: true });
  }

  /** @param {string} path */
  #add(path) {
    const isForeign = path.startsWith(this.#sdk) || path.split(sep).includes("node_modules");
    if (isAbsolute(path) && !isForeign) this.#files.add(path);
  }

  /**
   * Does nothing unless something was imported since the last time.
   * @param {import("../types/index.js").Host} host
   * @param {string} name
   */
  async tell(host, name) {
    for (const path of Object.keys(require.cache)) this.#add(path); // JSON files are no scripts.
    if (this.#files.size === this.#toldCount) return;
    this.#toldCount = this.#files.size;
    await host
      .watch_files({ name, files: [...this.#files] })
      .catch((error) => console.error(`its imports are not watched: ${messageOf(error)}`));
  }
}
