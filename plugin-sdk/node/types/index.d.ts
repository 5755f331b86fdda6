import type {
  ChatType,
  Command,
  Events,
  Init,
  Manifest,
  Message,
  Methods,
  Option,
  OutgoingAttachment,
  Subscription,
  Tool,
} from "./schema.js";

export type * from "./schema.js";

/** A handler that changes a field answers `success`; one that changes none answers `pass`. */
export interface CallBase<State = unknown, SenderState = unknown> {
  /** All its fields. In `call_platform` it is the field of that name instead. */
  readonly params: Record<string, unknown>;
  /** What the host keeps for this conversation; null at first. Needs a `state_version`. */
  state: State | null;
  /** The same for this sender in this conversation. */
  sender_state: SenderState | null;
  /** Sets a field by its name on the wire, even one that is newer than this SDK. */
  change(field: string, value: unknown): void;
  /** The changes hold, and neither a later handler nor the default runs. */
  stop(): void;
  /** A line for the trace. */
  note(text: string): void;
}

export type Call<E extends keyof Events, State = unknown, SenderState = unknown> = Events[E] &
  CallBase<State, SenderState>;

export type Handler<C> = (call: C) => void | Promise<void>;

/** Text, an attachment, or an array of a text and attachments. */
export type Reply = string | OutgoingAttachment | (string | OutgoingAttachment)[];

/** What it returns is the reply. */
export type Replier<C> = (call: C) => Reply | null | void | Promise<Reply | null | void>;

export type Job = Omit<Parameters<Methods["schedule"]>[0], "name">;

export interface Host extends Methods {
  /** Any method, by name. Rejects with a HostError. */
  ask<Answer = unknown>(method: string, params?: object): Promise<Answer>;
}

/** A conversation's own state has an empty `sender_id`. */
export interface StateRow<State> {
  stream_id: string;
  sender_id: string;
  time: number;
  state: State;
}

export interface MessageRow {
  seq: number;
  state: string;
  message: Message;
}

export interface ConversationRow extends Record<string, unknown> {
  stream_id: string;
  chat_type: ChatType;
  time: number;
}

export interface Setting<T> {
  readonly name: string;
  /** The default, until the plugin starts. */
  readonly value: T;
}

/** A whole default makes an `int`; give `type: "float"` to allow fractions all the same. */
export type Limits = Partial<Omit<Option, "name" | "default" | "help">>;

/** Bytes, or the path of a file, which also gives the name. */
export type Source = Uint8Array | ArrayBuffer | string | URL;

/** For any `attachments`. A tool may also return them, alone or in an array with its result. */
export function image(source: Source, name?: string): OutgoingAttachment;
export function audio(source: Source, name?: string): OutgoingAttachment;
export function file(source: Source, name?: string): OutgoingAttachment;

/** The host refused a request, or could not be reached. */
export class HostError extends Error {
  /** "again" if the same request may succeed later. Decide by the code, and not by the text. */
  readonly code?: string;
}

/** Fails a call, or the start, with this text and no stack trace. */
export class Refusal extends Error {}

/**
 * With no `async` handler, calls come in batches. With any, each call comes alone and 64 may be
 * open. Give `batch` and `max_in_flight` to choose otherwise.
 */
export class Plugin<State = unknown, SenderState = unknown> {
  constructor(
    name: string,
    manifest?: Omit<
      Manifest,
      "name" | "protocol" | "subscribe" | "tools" | "commands" | "options" | "platform"
    >,
  );

  readonly name: string;
  readonly host: Host;
  /** The params of `init`. */
  readonly setup: Init;
  /** The settings. In a handler they are those that hold in that call's chat. */
  readonly config: Record<string, unknown>;

  /** `on`, `tool`, `command` and `cron` also work in a start function. */
  on<E extends keyof Events>(event: E, handler: Handler<Call<E, State, SenderState>>): void;
  on<E extends keyof Events>(
    event: E,
    wishes: Omit<Subscription, "event">,
    handler: Handler<Call<E, State, SenderState>>,
  ): void;

  /** Offers the model a function, which returns the result. Check `args`: a model wrote them. */
  tool<Args = Record<string, unknown>>(
    declaration: Tool,
    handler: (args: Args, call: Call<"call_tool", State, SenderState>) => unknown,
  ): void;
  clearTools(): void;
  /** Tells the host of changes made after the start. */
  announceTools(): Promise<void>;

  /** A command that people type in a chat, by its name or its whole declaration. */
  command(
    declaration: string | Command,
    handler: Replier<Call<"call_command", State, SenderState>>,
  ): void;

  /** Sets a job for `onTimer`, also from a start function. With no `at` or `cron`, cancels it. */
  schedule(job: Job): Promise<{ due: number | null }>;
  /** Handles each job of `schedule` when it is due. */
  onTimer(handler: Replier<Call<"on_timer", State, SenderState>>): void;
  /** Sets this job at each start, and handles it. Its `stream_id` gets the reply. */
  cron(
    job: Pick<Job, "key" | "stream_id" | "chat_type"> & { cron: string },
    handler: Replier<Call<"on_timer", State, SenderState>>,
  ): void;

  /** Makes this the platform's adapter. Returning means `sent`, unless `status` was set. */
  adapter(platform: string, deliver: Handler<Call<"deliver", State, SenderState>>): void;

  /** A setting of the type of its default. */
  option(name: string, fallback: boolean, help?: string, limits?: Limits): Setting<boolean>;
  option(name: string, fallback: number, help?: string, limits?: Limits): Setting<number>;
  option(name: string, fallback: string, help?: string, limits?: Limits): Setting<string>;
  option(name: string, fallback: string[], help?: string, limits?: Limits): Setting<string[]>;

  /** Runs once the settings are known. Throw a Refusal to say why you cannot start. */
  onStart(start: () => unknown): void;
  /** Has two seconds. */
  onStop(stop: () => unknown): void;
  /** Follows published events, which are dropped if you fall behind. */
  watch(watcher: (event: string, params: Record<string, unknown>) => unknown): void;

  /** The value of the variable that the setting NAME_env names, or an empty text. */
  secret(name: string): string;
  /** In the bot's language, else in English, else empty. */
  phrase(key: string): string;

  /** This plugin's rows of the method `state`, under its present `state_version`. */
  eachState<Kept = State | SenderState>(whose?: {
    stream_id?: string;
    sender_id?: string;
  }): AsyncGenerator<StateRow<Kept>>;
  /** The rows of the method `messages` with a `seq` above `after`, oldest first. */
  eachMessage(stream_id: string, after?: number): AsyncGenerator<MessageRow>;
  /** The items of the method `conversations`, without the chats that are switched off. */
  eachConversation(chatType?: ChatType): AsyncGenerator<ConversationRow>;

  /** Serves until the host lets go, then exits. Started by hand, it attaches to the host. */
  run(): Promise<never>;
  /** `await plugin.main(import.meta)` runs it, unless a test or another file has imported it. */
  main(meta: { url: string }): Promise<void>;
}
