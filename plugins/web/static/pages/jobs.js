import { heading } from "../parts/widgets.js";

/** @returns {Page} */
export function jobs() {
  return { title: "Jobs", node: heading("Jobs", ""), refresh() {} };
}
