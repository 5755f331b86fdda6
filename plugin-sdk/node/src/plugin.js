// What a plugin declares, and its life from the handshake to the end. types/index.d.ts says what
// each public member is for.
import { AsyncLocalStorage } from "node:async_hooks";
import process from "node:process";
import { setTimeout } from "node:timers";

import { makeHost } from "./control.js";
import { Imports } from "./imports.js";
import * as pages from "./pages.js";
import { CRON_MARK, Refusal, Routes } from "./routes.js";
import { findHost, follow, isProgram, serve } from "./session.js";
import { messageOf } from "./wire.js";

/** @typedef {import("./call.js").Values} Values */
/** @typedef {import("./routes.js").Handler} Handler */

const PROTOCOL = 1;
const ASYNC_IN_FLIGHT = 64;
const GRACE_MS = 2000; // for the stop functions

/** @param {unknown} fallback */
function optionType(fallback) {
  if (typeof fallback === "number") return Number.isInteger(fallback) ? "int" : "float";
  if (typeof fallback === "boolean") return "bool";
  return Array.isArray(fallback) ? "list" : "text";
}

/**
 * @param {unknown} holds
 * @param {string} usage
 */
function checkArguments(holds, usage) {
  if (!holds) throw new TypeError(`write ${usage}`);
}

export class Plugin {
  host = makeHost();
  /** @type {Partial<import("../types/index.js").Init>} */
  setup = {};

  /** @type {Values} */
  #manifest;
  /** @type {Values[]} */
  #options = [];
  #routes = new Routes((key) => this.schedule({ key }));
  /** @type {Routes | undefined} What it had declared when a test first started it. */
  #firstRoutes;
  /** @type {(() => unknown)[]} */
  #starts = [];
  /** @type {(() => unknown)[]} */
  #stops = [];
  /** @type {((event: string, params: Values) => unknown)[]} */
  #watchers = [];
  /** @type {string | undefined} A fake host has none. */
  #eventsPath;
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
    this.#routes.subscriptions.push({ declaration: { ...wishes, event }, handler });
  }

  /**
   * @param {import("../types/index.js").Tool} declaration
   * @param {import("./routes.js").ToolFunction} handler
   */
  tool(declaration, handler) {
    this.#routes.tools.set(declaration.name, { declaration, handler });
  }

  clearTools() {
    this.#routes.tools.clear();
  }

  async announceTools() {
    await this.host.declare({ name: this.name, tools: this.#routes.declarations().tools });
  }

  /**
   * @param {string | Values} given
   * @param {Handler} handler
   */
  command(given, handler) {
    const declaration = typeof given === "string" ? { name: given } : given;
    checkArguments(typeof handler === "function", "command({name, help, role}, handler)");
    if (this.#routes.commands.has(declaration.name)) {
      throw new Error(`two commands are named ${String(declaration.name)}`);
    }
    this.#routes.commands.set(declaration.name, { declaration, handler, replies: true });
  }

  /** @param {Handler} handler */
  onTimer(handler) {
    checkArguments(typeof handler === "function", "onTimer(handler)");
    this.#routes.subscriptions.push({ declaration: { event: "on_timer" }, handler, replies: true });
  }

  /**
   * @param {Values} job
   * @param {Handler} handler
   */
  cron(job, handler) {
    const isWhole = job.key && job.cron && typeof handler === "function";
    checkArguments(isWhole, 'cron({key, cron: "0 9 * * *"}, handler)');
    if (this.#routes.crons.has(job.key)) {
      throw new Error(`two cron jobs have the key ${String(job.key)}`);
    }
    const declaration = { ...job, data: CRON_MARK };
    this.#routes.crons.set(job.key, { declaration, handler, replies: true });
  }

  /** @param {Values} job */
  schedule(job) {
    checkArguments(typeof job === "object", "schedule({key, at})");
    return this.host.ask("schedule", { name: this.name, ...job });
  }

  /**
   * @param {string} platform
   * @param {Handler} deliver
   */
  adapter(platform, deliver) {
    this.#manifest.platform = platform;
    this.#routes.deliver = deliver;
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

  /** @param {{stream_id?: string, sender_id?: string}} whose */
  async *eachState(whose = {}) {
    const params = { ...whose, plugin: this.name };
    for await (const row of pages.byCursor(this.host, "state", "cursor", "", params)) {
      const isCurrent = row.version === this.#manifest.state_version;
      if (isCurrent && (whose.sender_id ?? row.sender_id) === row.sender_id) yield row;
    }
  }

  /** @param {string} stream_id */
  eachMessage(stream_id, after = 0) {
    return pages.byCursor(this.host, "messages", "seq", after, { stream_id });
  }

  /** @param {string} [chatType] */
  async *eachConversation(chatType) {
    const rows = await pages.conversations(this.host);
    const enabled = rows.filter((row) => row.enabled !== false);
    yield* enabled.filter((row) => !chatType || row.chat_type === chatType);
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
    await this.#stop();
    process.exit();
  }

  /**
   * For the fake host: forgets what earlier starts have declared, and returns the private functions
   * that answer a frame and stop the plugin.
   * @param {Plugin} plugin
   */
  static rewind(plugin) {
    plugin.#routes = (plugin.#firstRoutes ??= plugin.#routes).copy();
    return { answer: plugin.#answer.bind(plugin), stop: plugin.#stop.bind(plugin) };
  }

  async #stop() {
    for (const stop of this.#stops) await stop();
  }

  #pace() {
    const waits = this.#routes.hasAsync();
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
      ...this.#routes.declarations(),
    };
  }

  /** @param {Values} setup */
  async #start(setup) {
    this.setup = setup;
    for (const start of this.#starts) await start();
    for (const { declaration } of this.#routes.crons.values()) {
      await this.schedule(declaration).catch((error) => {
        throw new Refusal(`the job ${String(declaration.key)} cannot be set: ${messageOf(error)}`);
      });
    }
    if (this.#watchers.length > 0 && this.#eventsPath !== undefined) {
      await follow(this.#eventsPath, (event, params) => {
        for (const watcher of this.#watchers) {
          (async () => watcher(event, params))().catch(console.error);
        }
      });
    }
    return { decision: "pass", ...this.#pace(), ...this.#routes.declarations() };
  }

  /** @param {import("./call.js").Frame} frame */
  async #dispatch(frame) {
    if (frame.event === "hello") return this.#greet();
    return frame.event === "init" ? this.#start(frame.params) : this.#routes.answer(frame);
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
