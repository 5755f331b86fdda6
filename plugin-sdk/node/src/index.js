export { HostError } from "./control.js";
export { Plugin, Refusal } from "./plugin.js";
