import { heading } from "../parts/widgets.js";

/** @returns {Page} */
export function setup() {
  return { title: "Set up", node: heading("Set up", ""), refresh() {} };
}
