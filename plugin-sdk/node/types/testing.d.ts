import type { ChatType, Decision, Events, Init, Job, Methods, Plugin } from "./index.js";

/** The plugin failed a call, or it or the test broke a rule of the protocol. */
export class PluginError extends Error {}

type Part<T> = T extends Uint8Array ? T : T extends (infer Item)[] ? Part<Item>[] : Partial<T>;

/** Any of an event's fields, and in `config` the values of a `[chat.PATTERN]`. */
export type Fields<E extends keyof Events> = { [K in keyof Events[E]]?: Part<Events[E][K]> } & {
  config?: Record<string, unknown>;
};

/** The event's fields after its handlers. */
export type Outcome<E extends keyof Events> = Events[E] & {
  decision: Decision;
  note: string | null;
  state: unknown;
  sender_state: unknown;
};

/** By method: its answer, a HostError to throw, or a function of its params. */
export type Answers = { [M in keyof Methods]?: unknown };

export type Params<M extends keyof Methods> = NonNullable<Parameters<Methods[M]>[0]>;

/**
 * Tests a plugin with no host. A call comes from Ada (`ada`) in the group `test:1`, with a `roll`
 * of 0.5, unless its fields say otherwise. A failed call rejects with a PluginError.
 */
export class FakeHost {
  private constructor();
  /** Starts the plugin, but not its watchers. `setup` has params of `init`, such as `config`. */
  static start<State, SenderState>(
    plugin: Plugin<State, SenderState>,
    setup?: Partial<Init> & { answers?: Answers },
  ): Promise<FakeHost>;

  /** Offers an event to the plugin's handlers, from the highest weight down. */
  event<E extends keyof Events>(event: E, fields?: Fields<E>): Promise<Outcome<E>>;
  tool(name: string, args?: object, fields?: Fields<"call_tool">): Promise<Outcome<"call_tool">>;
  /** `name` may be an alias. The sender has the role that the command needs, or `role`. */
  command(
    name: string,
    args?: string,
    fields?: Fields<"call_command">,
  ): Promise<Outcome<"call_command">>;
  /** Makes a job due that the plugin has set. One with `at` is then gone. */
  timer(key: string, fields?: Fields<"on_timer">): Promise<Outcome<"on_timer">>;
  /** The params of each request for this method, oldest first. */
  requests<M extends keyof Methods>(method: M): Params<M>[];
  /** Runs the plugin's stop functions. */
  stop(): Promise<void>;

  // A test may read these, and fill them beforehand.

  answers: Answers;
  /** Each conversation's `chat_type`, by its stream id. */
  chats: Record<string, ChatType>;
  /** By stream id, then by sender id. A conversation's own state has an empty sender id. */
  states: Record<string, Record<string, unknown>>;
  /** The values of `save`, by key. */
  saved: Record<string, unknown>;
  /** The params of `schedule`, by key. */
  jobs: Record<string, Job>;
  /** The params of each `send` that `once` has not held back. */
  sent: Params<"send">[];
}
