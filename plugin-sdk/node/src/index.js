export { audio, file, image } from "./attachment.js";
export { HostError } from "./control.js";
export { Plugin, Refusal } from "./plugin.js";
