// Plays the host for one plugin, in the test's own process. types/testing.d.ts says what each
// public member is for.
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { HostError } from "../control.js";
import { Plugin } from "../plugin.js";
import { decode, encode, messageOf } from "../wire.js";
import { Memory, methodsOf, NOW } from "./memory.js";
import * as rules from "./rules.js";
import * as shapes from "./shapes.js";
import { PluginError, SHAPES } from "./shapes.js";

/** @typedef {import("./shapes.js").Values} Values */

const ROLES = SHAPES.enums.command_role;
const BOT = {
  name: "Neo",
  aliases: [],
  language: "en",
  owners: [],
  timezone: "UTC",
  command_prefix: "/",
};

/**
 * What the other end of the wire would get.
 * @param {unknown} value
 * @returns {any}
 */
function carried(value) {
  try {
    return decode(encode(value));
  } catch (error) {
    throw new PluginError(`the value cannot be sent: ${messageOf(error)}`);
  }
}

/**
 * @param {Values | undefined} when
 * @param {Values} params
 */
function holds(when, params) {
  return Object.entries(when ?? {}).every(([key, value]) => isDeepStrictEqual(params[key], value));
}

export class FakeHost extends Memory {
  /** @type {Values} */
  answers = {};
  #plugin;
  #inside;
  /** @type {Values} */
  #manifest = {};
  #methods = methodsOf(this, () => this.#manifest);
  /** @type {[string, Values][]} */
  #requests = [];
  /** @type {PluginError[]} */
  #mistakes = [];

  /** @param {Plugin} plugin */
  constructor(plugin) {
    super();
    this.#plugin = plugin;
    this.#inside = Plugin.rewind(plugin);
  }

  /**
   * @param {Plugin} plugin
   * @param {Values} given
   */
  static async start(plugin, { answers, ...setup } = {}) {
    const host = new FakeHost(plugin);
    host.answers = { ...answers };
    host.#manifest = await host.#exchange({ event: "hello", params: {} });
    const started = await host.#exchange({ event: "init", params: host.#setup(setup) });
    delete started.decision;
    Object.assign(host.#manifest, started);
    host.#checkManifest();
    return host;
  }

  // Calls

  /**
   * @param {string} given
   * @param {Values} fields
   */
  async event(given, { config, ...fields } = {}) {
    const event = shapes.shortName(given);
    const params = this.#params(event, fields);
    const replies = [];
    for (const { subscription, when, fields: only } of this.#handlers(event, params)) {
      if (!holds(when, params)) continue;
      const names = ["stream_id", ...(only ?? Object.keys(params))];
      const shown = Object.fromEntries(names.map((name) => [name, params[name]]));
      const reply = await this.#call({ event, params: shown, subscription, config }, params);
      replies.push(reply);
      if (reply.decision === "stop") break;
    }
    return this.#outcome(event, params, replies);
  }

  /** @param {string} name */
  tool(name, args = {}, fields = {}) {
    return this.event("call_tool", { name, args, ...fields });
  }

  /**
   * @param {string} name
   * @param {Values} fields
   */
  async command(name, args = "", fields = {}) {
    /** @type {Values[]} */
    const commands = this.#manifest.commands;
    const command = commands.find((each) =>
      [each.name, ...(each.aliases ?? [])].some((own) => own.toLowerCase() === name.toLowerCase()),
    );
    if (!command) throw new PluginError(`the plugin has no command ${name}`);
    const role = command.role ?? "anyone";
    if (ROLES.slice(0, ROLES.indexOf(role)).includes(fields.role)) {
      throw new PluginError(`the host refuses ${name}, which needs the role ${role}`);
    }
    const message = { text: `/${name} ${args}`.trim() };
    return this.event("call_command", { name: command.name, args, role, message, ...fields });
  }

  /** @param {string} key */
  async timer(key, fields = {}) {
    shapes.checkName(key, this.jobs, "the plugin has set no job");
    const { data, cron, at, stream_id, sender_id, chat_type } = this.jobs[key];
    if (cron == null) delete this.jobs[key];
    const outcome = await this.event("on_timer", {
      key,
      data,
      due: at ?? NOW,
      stream_id: stream_id ?? "",
      sender_id: sender_id ?? null,
      chat_type: this.chats[stream_id] ?? chat_type ?? "private",
      ...fields,
    });
    if (outcome.stream_id || !(outcome.reply || outcome.attachments)) return outcome;
    throw new PluginError(`the reply would go nowhere: give the job ${key} a stream_id`);
  }

  /** @param {string} method */
  requests(method) {
    shapes.checkName(method, SHAPES.methods, "there is no method");
    return this.#requests.filter(([name]) => name === method).map(([, params]) => params);
  }

  async stop() {
    await this.#run(this.#inside.stop);
  }

  // The start

  /** @param {Values} given */
  #setup({ config = {}, bot, ...rest }) {
    /** @type {Values[]} */
    const options = this.#manifest.options;
    if (options.length > 0) shapes.checkSettings(config, options, "the plugin has no setting");
    const defaults = Object.fromEntries(options.map((each) => [each.name, each.default]));
    const own = { config: { ...defaults, ...config }, bot: { ...BOT, ...bot } };
    const setup = shapes.filled({ ...rest, ...own }, SHAPES.records.init, {});
    shapes.checkValue(setup, "init", "init");
    return setup;
  }

  #checkManifest() {
    shapes.checkValue(this.#manifest, "manifest", "manifest");
    rules.checkManifest(this.#manifest);
    for (const { event: given, fields = [], when = {} } of this.#manifest.subscribe) {
      const event = shapes.shortName(given);
      for (const name of [...fields, ...Object.keys(when)]) {
        shapes.checkName(name, shapes.eventFields(event), `${event} has no field`);
      }
    }
  }

  // One call

  /**
   * @param {string} event
   * @param {Values} given
   * @returns {Values}
   */
  #params(event, given) {
    const {
      stream_id = event === "on_erase" ? "" : "test:1",
      sender_id = given.message?.sender_id ?? "ada",
      sender_name = given.message?.sender_name ??
        (sender_id && sender_id[0].toUpperCase() + sender_id.slice(1)),
      now = NOW,
    } = given;
    const usual = {
      stream_id,
      platform: stream_id.split(":")[0] || "test",
      chat_type: this.chats[stream_id] ?? "group",
      sender_id,
      sender_name,
      now,
      roll: 0.5,
      continue: true,
    };
    const params = carried(shapes.filled(given, shapes.eventFields(event), usual));
    shapes.checkFields(params, shapes.eventFields(event), event);
    if (stream_id) this.chats[stream_id] ??= params.chat_type;
    return params;
  }

  /**
   * @param {string} event
   * @param {Values} params
   * @returns {Values[]}
   */
  #handlers(event, params) {
    const found = /** @type {Values[]} */ (this.#manifest.subscribe)
      .map((wishes, subscription) => /** @type {Values} */ ({ weight: 0, ...wishes, subscription }))
      .filter((wishes) => shapes.shortName(wishes.event) === event);
    if (SHAPES.lists.direct.includes(event)) {
      return [found.find((wishes) => holds(wishes.when, params)) ?? {}];
    }
    if (found.length > 0) return found.sort((left, right) => right.weight - left.weight);
    throw new PluginError(`the plugin does not handle ${event}`);
  }

  /**
   * The sender id under which each of a call's states is kept.
   * @param {string} event
   * @param {Values} params
   * @returns {Record<string, string>}
   */
  #stateOwners(event, { stream_id, sender_id }) {
    const hasNone = !stream_id || SHAPES.lists.stateless.includes(event);
    if (hasNone || this.#manifest.state_version == null) return {};
    return sender_id ? { state: "", sender_state: sender_id } : { state: "" };
  }

  /**
   * @param {string} event
   * @param {Values} params
   */
  #statesOf(event, params) {
    const owners = Object.entries(this.#stateOwners(event, params));
    const kept = this.states[params.stream_id];
    return Object.fromEntries(owners.map(([name, owner]) => [name, kept?.[owner] ?? null]));
  }

  /**
   * Applies the reply to `params` and to the states.
   * @param {Values} frame
   * @param {Values} params
   */
  async #call(frame, params) {
    const options = /** @type {Values[]} */ (this.#manifest.options).filter((each) => each.by_chat);
    shapes.checkSettings(frame.config ?? {}, options, "the plugin has no by_chat setting");
    const reply = await this.#exchange({ ...frame, ...this.#statesOf(frame.event, params) });
    shapes.checkChanges(reply.set ?? {}, frame.event);
    Object.assign(params, reply.set);
    const owners = this.#stateOwners(frame.event, params);
    for (const name of ["state", "sender_state"].filter((each) => each in reply)) {
      if (!(name in owners)) {
        const cause = this.#manifest.state_version ? "this call has none" : "give a state_version";
        throw new PluginError(`the host would not keep ${name}: ${cause}`);
      }
      (this.states[params.stream_id] ??= {})[owners[name]] = reply[name];
    }
    return reply;
  }

  /**
   * @param {string} event
   * @param {Values} params
   * @param {Values[]} replies
   * @returns {Values}
   */
  #outcome(event, params, replies) {
    const names = [...Object.keys(shapes.eventFields(event)), "state", "sender_state"];
    const decisions = replies.map((reply) => reply.decision);
    return {
      ...Object.fromEntries(names.map((name) => [name, params[name] ?? null])),
      ...this.#statesOf(event, params),
      decision: ["stop", "success"].find((each) => decisions.includes(each)) ?? "pass",
      note: replies.flatMap((reply) => reply.note ?? []).join("\n") || null,
    };
  }

  /**
   * @param {Values} frame
   * @returns {Promise<Values>}
   */
  async #exchange(frame) {
    const reply = carried(await this.#run(() => this.#inside.answer(carried(frame))));
    if ("error" in reply) throw new PluginError(reply.error);
    return reply;
  }

  /**
   * A wrong request fails the test even if the plugin does not wait for its answer.
   * @param {() => Promise<unknown>} work
   */
  async #run(work) {
    this.#plugin.host.ask = (method, params) => this.#ask(method, params ?? {});
    const result = await work();
    await setImmediate(); // for what follows a request that was not awaited
    const [mistake] = this.#mistakes.splice(0);
    if (mistake) throw mistake;
    return result;
  }

  // The plugin's requests

  /**
   * @param {string} method
   * @param {object} given
   */
  #answer(method, given) {
    shapes.checkName(method, SHAPES.methods, "there is no method");
    const params = carried(given);
    shapes.checkFields(params, SHAPES.methods[method], method);
    rules.checkRequest(method, params);
    this.#requests.push([method, params]);
    const answer = method in this.answers ? this.answers[method] : this.#methods[method];
    if (answer instanceof HostError) throw answer;
    if (answer !== undefined) return typeof answer === "function" ? answer(params) : answer;
    if (SHAPES.lists.answerless.includes(method)) return {};
    throw new PluginError(`the plugin asked for ${method}: set answers.${method}`);
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  #ask(method, params) {
    const answer = (async () => carried(await this.#answer(method, params)))();
    answer.catch((error) => error instanceof PluginError && this.#mistakes.push(error));
    return answer;
  }
}
