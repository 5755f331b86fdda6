// What a plugin declares, and which of its functions answers each call. types/index.d.ts says
// what each public member is for.
import { AsyncLocalStorage } from "node:async_hooks";
import process from "node:process";
import { setTimeout } from "node:timers";
import { types } from "node:util";

import { separate } from "./attachment.js";
import { Call, makeCall } from "./call.js";
import { makeHost } from "./control.js";
import { Imports } from "./imports.js";
import { findHost, follow, isProgram, serve } from "./session.js";
import { messageOf } from "./wire.js";

/** @typedef {import("./call.js").Values} Values */
/** @typedef {(call: Call) => unknown} Handler */
/** @typedef {(args: unknown, call: Call) => unknown} ToolFunction */
/** @typedef {{declaration: Values, handler: Handler, replies?: boolean}} Route */

const PROTOCOL = 1;
const ASYNC_IN_FLIGHT = 64;
const GRACE_MS = 2000; // for the stop functions
const CRON_MARK = "ndfc.cron"; // the data of a job that `cron` has set

export class Refusal extends Error {
  name = "Refusal";
}

/** @param {unknown} fallback */
function optionType(fallback) {
  if (typeof fallback === "number") return Number.isInteger(fallback) ? "int" : "float";
  if (typeof fallback === "boolean") return "bool";
  return Array.isArray(fallback) ? "list" : "text";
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

export class Plugin {
  host = makeHost();
  /** @type {Partial<import("../types/index.js").Init>} */
  setup = {};

  /** @type {Values} */
  #manifest;
  /** @type {Values[]} */
  #options = [];
  /** @type {Route[]} */
  #subscriptions = [];
  /** @type {Map<unknown, {declaration: import("../types/index.js").Tool, handler: ToolFunction}>} */
  #tools = new Map();
  /** @type {Map<unknown, Route>} */
  #commands = new Map();
  /** @type {Map<unknown, Route>} */
  #crons = new Map();
  /** @type {Handler | undefined} */
  #deliver;
  /** @type {(() => unknown)[]} */
  #starts = [];
  /** @type {(() => unknown)[]} */
  #stops = [];
  /** @type {((event: string, params: Values) => unknown)[]} */
  #watchers = [];
  #eventsPath = "";
  /** @type {Imports | undefined} */
  #imports;
  /** @type {AsyncLocalStorage<Values>} What a `[chat.PATTERN]` sets for the call in hand. */
  #chatValues = new AsyncLocalStorage();

  /**
   * @param {string} name
   * @param {Values} manifest
   */
  constructor(name, manifest = {}) {
    this.name = name;
    this.#manifest = { ...manifest };
  }

  /**
   * @param {string} event
   * @param {[Handler] | [Values, Handler]} rest
   */
  on(event, ...rest) {
    const [wishes, handler] = rest.length === 1 ? [{}, rest[0]] : rest;
    this.#subscriptions.push({ declaration: { ...wishes, event }, handler });
  }

  /**
   * @param {import("../types/index.js").Tool} declaration
   * @param {ToolFunction} handler
   */
  tool(declaration, handler) {
    this.#tools.set(declaration.name, { declaration, handler });
  }

  clearTools() {
    this.#tools.clear();
  }

  async announceTools() {
    await this.host.declare({ name: this.name, tools: this.#routes().tools });
  }

  /**
   * @param {string | Values} given
   * @param {Handler} handler
   */
  command(given, handler) {
    const declaration = typeof given === "string" ? { name: given } : given;
    this.#commands.set(declaration.name, { declaration, handler, replies: true });
  }

  /** @param {Handler} handler */
  onTimer(handler) {
    this.#subscriptions.push({ declaration: { event: "on_timer" }, handler, replies: true });
  }

  /**
   * @param {Values} job
   * @param {Handler} handler
   */
  cron(job, handler) {
    const declaration = { ...job, data: CRON_MARK };
    this.#crons.set(job.key, { declaration, handler, replies: true });
  }

  /** @param {Values} job */
  schedule(job) {
    return this.host.ask("schedule", { name: this.name, ...job });
  }

  /**
   * @param {string} platform
   * @param {Handler} deliver
   */
  adapter(platform, deliver) {
    this.#manifest.platform = platform;
    this.#deliver = deliver;
  }

  /**
   * @param {string} name
   * @param {unknown} fallback
   * @param {Values} limits
   */
  option(name, fallback, help = "", limits = {}) {
    this.#options.push({ name, type: optionType(fallback), default: fallback, help, ...limits });
    const read = () => this.config[name] ?? fallback;
    return {
      name,
      get value() {
        return read();
      },
    };
  }

  /** @param {() => unknown} start */
  onStart(start) {
    this.#starts.push(start);
  }

  /** @param {() => unknown} stop */
  onStop(stop) {
    this.#stops.push(stop);
  }

  /** @param {(event: string, params: Values) => unknown} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  get config() {
    const chats = this.#chatValues.getStore();
    return chats ? { ...this.setup.config, ...chats } : (this.setup.config ?? {});
  }

  /** @param {string} name */
  secret(name) {
    return String(this.setup.secrets?.[name] ?? "");
  }

  /** @param {string} key */
  phrase(key) {
    const phrases = /** @type {Record<string, Values | undefined>} */ (this.setup.phrases ?? {});
    return String(phrases[String(this.setup.bot?.language)]?.[key] ?? phrases.en?.[key] ?? "");
  }

  /** @param {{url: string}} meta */
  async main(meta) {
    if (isProgram(meta.url)) await this.run();
  }

  async run() {
    try {
      if (process.env.NDFC_WATCH) this.#imports = new Imports();
      const paths = await findHost(this.host);
      this.#eventsPath = paths.events;
      await serve(paths.socket, (frame) => this.#answer(frame));
    } catch (error) {
      console.error(messageOf(error));
      process.exitCode = 1;
    }
    setTimeout(() => process.exit(1), GRACE_MS);
    for (const stop of this.#stops) await stop();
    process.exit();
  }

  #routes() {
    return {
      subscribe: this.#subscriptions.map((route) => route.declaration),
      tools: [...this.#tools.values()].map((route) => route.declaration),
      commands: [...this.#commands.values()].map((route) => route.declaration),
    };
  }

  #pace() {
    const named = [...this.#tools.values(), ...this.#commands.values(), ...this.#crons.values()];
    const handlers = [...this.#subscriptions, ...named].map((each) => each.handler);
    const waits = [...handlers, this.#deliver].some(types.isAsyncFunction);
    return {
      batch: this.#manifest.batch ?? !waits,
      max_in_flight: this.#manifest.max_in_flight ?? (waits ? ASYNC_IN_FLIGHT : 1),
    };
  }

  #greet() {
    return {
      name: this.name,
      protocol: PROTOCOL,
      options: this.#options,
      ...this.#manifest,
      ...this.#pace(),
      ...this.#routes(),
    };
  }

  /** @param {Values} setup */
  async #start(setup) {
    this.setup = setup;
    for (const start of this.#starts) await start();
    for (const { declaration } of this.#crons.values()) {
      await this.schedule(declaration).catch((error) => {
        throw new Refusal(`the job ${String(declaration.key)} cannot be set: ${messageOf(error)}`);
      });
    }
    if (this.#watchers.length > 0) {
      await follow(this.#eventsPath, (event, params) => {
        for (const watcher of this.#watchers) {
          (async () => watcher(event, params))().catch(console.error);
        }
      });
    }
    return { decision: "pass", ...this.#pace(), ...this.#routes() };
  }

  /** @param {Call} call */
  async #runTool(call) {
    const tool = this.#tools.get(call.params.name);
    if (!tool) throw new Refusal(`there is no tool ${String(call.params.name)}`);
    call.change("result", attach(call, await tool.handler(call.params.args ?? {}, call)));
  }

  /** @param {Call} call */
  async #runCommand(call) {
    const command = this.#commands.get(call.params.name);
    if (!command) throw new Refusal(`there is no command ${String(call.params.name)}`);
    await runRoute(command, call);
  }

  /** @param {Call} call */
  async #runTimer(call) {
    const { key, data } = call.params;
    const isCron = data === CRON_MARK;
    const route = isCron
      ? this.#crons.get(key)
      : this.#subscriptions.find((each) => each.declaration.event === "on_timer");
    if (route) await runRoute(route, call);
    else if (isCron) await this.schedule({ key }); // An earlier version of the plugin has set it.
    else throw new Refusal("there is no handler for on_timer");
  }

  /** @param {import("./call.js").Frame} frame */
  async #dispatch(frame) {
    if (frame.event === "hello") return this.#greet();
    if (frame.event === "init") return this.#start(frame.params);
    const call = makeCall(frame);
    if (frame.event === "on_timer") {
      await this.#runTimer(call);
    } else if (frame.subscription !== undefined) {
      const route = this.#subscriptions[frame.subscription];
      if (route) await runRoute(route, call);
    } else if (frame.event === "deliver" && this.#deliver) {
      await this.#deliver(call);
      return Call.reply(call, "success");
    } else if (frame.event === "call_tool") {
      await this.#runTool(call);
    } else if (frame.event === "call_command") {
      await this.#runCommand(call);
    }
    return Call.reply(call, "pass");
  }

  /** @param {import("./call.js").Frame} frame */
  async #answer(frame) {
    try {
      if (!frame.config) return await this.#dispatch(frame);
      return await this.#chatValues.run(frame.config, () => this.#dispatch(frame));
    } catch (error) {
      if (error instanceof Refusal) return { error: error.message };
      console.error(error);
      return { error: String(error) };
    } finally {
      if (this.#imports && frame.event !== "hello") await this.#imports.tell(this.host, this.name);
    }
  }
}
