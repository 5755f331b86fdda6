// Which of a plugin's functions answers each call.
import { types } from "node:util";

import { separate } from "./attachment.js";
import { Call, makeCall } from "./call.js";

/** @typedef {import("./call.js").Values} Values */
/** @typedef {import("../types/index.js").Tool} Tool */
/** @typedef {(call: Call) => unknown} Handler */
/** @typedef {(args: unknown, call: Call) => unknown} ToolFunction */
/** @typedef {{declaration: Values, handler: Handler, replies?: boolean}} Route */

export const CRON_MARK = "ndfc.cron"; // the data of a job that `cron` has set

export class Refusal extends Error {
  name = "Refusal";
}

/**
 * Adds the attachments among what a function returned to its call, and gives the rest.
 * @param {Call} call
 * @param {unknown} returned
 */
function attach(call, returned) {
  const { result, attachments } = separate(returned);
  const assigned = /** @type {unknown[] | undefined} */ (call.params.attachments) ?? [];
  if (attachments.length > 0) call.change("attachments", [...assigned, ...attachments]);
  return result;
}

/**
 * @param {Route} route
 * @param {Call} call
 */
async function runRoute(route, call) {
  const returned = await route.handler(call);
  const reply = route.replies ? attach(call, returned) : undefined;
  if (reply != null) call.change("reply", reply);
}

export class Routes {
  /** @type {Route[]} */
  subscriptions = [];
  /** @type {Map<unknown, {declaration: Tool, handler: ToolFunction}>} */
  tools = new Map();
  /** @type {Map<unknown, Route>} */
  commands = new Map();
  /** @type {Map<unknown, Route>} */
  crons = new Map();
  /** @type {Handler | undefined} */
  deliver;
  #cancelJob;

  /** @param {(key: unknown) => Promise<unknown>} cancelJob */
  constructor(cancelJob) {
    this.#cancelJob = cancelJob;
  }

  copy() {
    return Object.assign(new Routes(this.#cancelJob), {
      subscriptions: [...this.subscriptions],
      tools: new Map(this.tools),
      commands: new Map(this.commands),
      crons: new Map(this.crons),
      deliver: this.deliver,
    });
  }

  declarations() {
    return {
      subscribe: this.subscriptions.map((route) => route.declaration),
      tools: [...this.tools.values()].map((route) => route.declaration),
      commands: [...this.commands.values()].map((route) => route.declaration),
    };
  }

  hasAsync() {
    const named = [...this.tools.values(), ...this.commands.values(), ...this.crons.values()];
    const handlers = [...this.subscriptions, ...named].map((each) => each.handler);
    return [...handlers, this.deliver].some(types.isAsyncFunction);
  }

  /** @param {import("./call.js").Frame} frame */
  async answer(frame) {
    const call = makeCall(frame);
    if (frame.event === "on_timer" && call.params.data === CRON_MARK) {
      await this.#runCron(call);
    } else if (frame.subscription !== undefined) {
      const route = this.subscriptions[frame.subscription];
      if (route) await runRoute(route, call);
    } else if (frame.event === "deliver" && this.deliver) {
      await this.deliver(call);
      return Call.reply(call, "success");
    } else if (frame.event === "call_tool") {
      await this.#runTool(call);
    } else if (frame.event === "call_command") {
      await this.#runCommand(call);
    } else if (frame.event === "on_timer") {
      throw new Refusal(`there is no handler of on_timer for the job ${String(call.params.key)}`);
    }
    return Call.reply(call, "pass");
  }

  /** @param {Call} call */
  async #runTool(call) {
    const tool = this.tools.get(call.params.name);
    if (!tool) throw new Refusal(`there is no tool ${String(call.params.name)}`);
    call.change("result", attach(call, await tool.handler(call.params.args ?? {}, call)));
  }

  /** @param {Call} call */
  async #runCommand(call) {
    const command = this.commands.get(call.params.name);
    if (!command) throw new Refusal(`there is no command ${String(call.params.name)}`);
    await runRoute(command, call);
  }

  /** @param {Call} call */
  async #runCron(call) {
    const cron = this.crons.get(call.params.key);
    if (cron) await runRoute(cron, call);
    else await this.#cancelJob(call.params.key); // An earlier version of the plugin has set it.
  }
}
