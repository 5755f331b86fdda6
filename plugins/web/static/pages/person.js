import { heading } from "../parts/widgets.js";

/** @returns {Page} */
export function person() {
  return { title: "Person", node: heading("Person", ""), refresh() {} };
}
