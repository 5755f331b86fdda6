import { heading } from "../parts/widgets.js";

/** @returns {Page} */
export function costs() {
  return { title: "Costs", node: heading("Costs", ""), refresh() {} };
}
