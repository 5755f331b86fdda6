export { FakeHost } from "./fake-host.js";
export { PluginError } from "./shapes.js";
