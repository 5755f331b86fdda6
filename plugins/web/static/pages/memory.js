import { heading } from "../parts/widgets.js";

/** @returns {Page} */
export function memory() {
  return { title: "Memory", node: heading("Memory", ""), refresh() {} };
}
