export { audio, file, image } from "./attachment.js";
export { HostError } from "./control.js";
export { Plugin } from "./plugin.js";
export { Refusal } from "./routes.js";
