// Written by proto/generate.py from proto/schema.toml.

export type ChatType = "private" | "group" | "comment";
export type Phase = "WAIT_USER" | "MODEL_TURN" | "TOOL_EXEC" | "FOLLOW_UP";
export type ResultKind = "pass" | "stop" | "duplicate" | "normal";
export type Verdict = "send" | "draft" | "retry" | "drop";
export type Delivery = "sent" | "failed" | "unknown";
export type PromptName = "system" | "user";
export type Decision = "pass" | "success" | "stop";
export type OptionType = "bool" | "int" | "float" | "text" | "list";
export type OptionMeaning = "task" | "money";
export type ReloadMode = "overlap" | "stop-first";
export type Health = "ok" | "connecting" | "down" | "unauthorized";
export type ReplyState = "draft" | "approved" | "rejected" | "queued" | "sending" | "sent" | "unknown" | "failed" | "expired";
export type RecordStatus = "PENDING" | "PASS" | "FAIL";
export type Role = "owner" | "admin" | "member";
export type CommandRole = "anyone" | "admin" | "owner";
export type IncomingKind = "sticker" | "audio" | "video" | "file" | "card" | "forward";
export type OutgoingKind = "image" | "audio" | "file";
export type NoticeKind = "joined" | "left" | "poke" | "reaction" | "muted" | "unmuted" | "request";
export type Outcome = "replied" | "drafted" | "dropped" | "passed" | "stopped" | "silent" | "refused" | "ignored" | "history" | "disabled" | "cooldown" | "recalled" | "retry" | "failed" | "muted" | "command" | "reset" | "quiet" | "erased";

/** A picture. It is posted with `data`, stored once, and from then on named by `ref`. */
export interface Image {
  /** PNG, JPEG, GIF or WebP. */
  data?: Uint8Array;
  /** Its number in the store. The method `image` gives the bytes. */
  ref?: number;
  /** The media type, read from the bytes. */
  type?: string;
  /** What `on_media_recognize` made of it. */
  description?: string;
}

/** What a message holds besides its words and pictures. Like a picture, it is posted with `data` and from then on named by `ref`. */
export interface Attachment {
  /** What it is. */
  kind: IncomingKind;
  /** A file's name, a sticker's, or a card's title. */
  name?: string;
  /** What the model can read of it. The host fills it in for voice and for a small text file. */
  text?: string;
  /** The file. */
  data?: Uint8Array;
  /** Its number in the store. The method `image` gives the bytes. */
  ref?: number;
}

/** A picture, a sound or a file for the bot to send. Give `data`, or the `ref` of one that is stored. */
export interface OutgoingAttachment {
  /** How it is shown. */
  kind: OutgoingKind;
  /** Its file name. It stands in brackets where the file cannot be shown. */
  name?: string;
  /** The file. */
  data?: Uint8Array;
  /** Its number in the store. The method `image` gives the bytes. */
  ref?: number;
}

/** A person whom a message mentions. */
export interface Mention {
  /** Their `sender_id`. */
  id: string;
  /** The name shown. Default: the one that they last wrote under. */
  name?: string;
}

/** The message that another one quotes. */
export interface Quote {
  /** Who wrote it. */
  sender_id?: string;
  /** Their name. */
  sender_name?: string;
  /** Its words, or the part of them that is quoted. */
  text?: string;
  /** Its pictures. */
  images?: Image[];
  /** What else it holds. */
  attachments?: Attachment[];
}

/** One chat message. */
export interface Message {
  /** Unique within its stream. A second post of it is a duplicate. */
  id: string;
  /** The platform's id for the sender. */
  sender_id: string;
  /** The name shown. Default: the id. */
  sender_name?: string;
  /** The sender's rank in that group. */
  sender_role?: Role;
  /** Plain text, with no markup. */
  text?: string;
  /** When it was written, in Unix seconds. Default: now. */
  time?: number;
  /** It holds a real mention of the bot. */
  mentions_bot?: boolean;
  /** The other people that it mentions. */
  mentions?: Mention[];
  /** The id of the message that it quotes or answers. */
  reply_to?: string;
  /** That message is the bot's. The host also finds this out from `reply_to`. */
  reply_to_bot?: boolean;
  /** That message, where the platform supplies it. Otherwise the host looks up `reply_to`. */
  quoted?: Quote;
  /** The bot's own message. It is history and starts no turn. */
  from_bot?: boolean;
  /** Its pictures. */
  images?: Image[];
  /** What else it holds. */
  attachments?: Attachment[];
  /** Free for adapters and plugins. */
  extra?: Record<string, unknown>;
}

/** A part of a text that `save_document` has stored: a conversation's note, or a piece of knowledge. */
export interface Document {
  /** The part's number in the store. */
  id: number;
  /** The conversation whose note it is. */
  stream_id?: string;
  /** Otherwise, its shelf. */
  shelf?: string;
  /** The document's name. */
  name: string;
  /** The part. */
  text: string;
  /** When it was stored, in Unix seconds. */
  time: number;
  /** Whose note it is. */
  sender_id?: string;
}

/** The article that a comment thread belongs to. */
export interface Page {
  /** Its title. */
  title?: string;
  /** Its plain text. */
  text?: string;
  /** Whether the bot answers there unasked. Default: true. */
  enabled?: boolean;
}

/** A function offered to the model. */
export interface Tool {
  /** Matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`. */
  name: string;
  /** Tells the model when to use it. */
  description?: string;
  /** A JSON Schema of its arguments. */
  parameters?: Record<string, unknown>;
  /** It does something, and the model need not read the result. */
  action?: boolean;
  /** Only this turn reads its result. Later turns see that there was one. */
  fleeting?: boolean;
  /** Only these sender ids may have it run, each as `id` or `platform:id`. Default: anyone. */
  senders?: string[];
  /** The deadline of `call_tool`. Default: 30,000. */
  timeout_ms?: number;
}

/** A call that the model made. */
export interface ToolCall {
  /** Pairs the call with its result. Made up where missing. */
  id?: string;
  /** The tool. */
  name: string;
  /** The arguments. */
  args?: Record<string, unknown>;
  /** Why the arguments could not be read. Such a call is answered, not run. */
  error?: string;
}

/** Tokens used by one model call. */
export interface Usage {
  /** Read. */
  prompt_tokens: number;
  /** Written. */
  completion_tokens: number;
  /** Both. */
  total_tokens: number;
  /** Read from the provider's cache. */
  cached_tokens: number;
  /** Written to that cache, where the provider counts them apart. */
  cache_write_tokens?: number;
}

/** One message of a reply that is split. */
export interface Part {
  /** Its text. */
  text: string;
  /** The pause before it, at most 60,000. */
  delay_ms?: number;
}

/** A character that the bot can speak as. */
export interface Persona {
  /** NAME in `[persona.NAME]`. */
  id: string;
  /** The name shown to people. */
  name: string;
  /** Empty for none. */
  wake_word: string;
}

/** Something that is wrong now, and that an operator should know of. Its kind and subject name it. */
export interface Trouble {
  /** The host's are `model`, `platform`, `plugin`, `drafts` and `replies`. guard's is `budget`. */
  kind: string;
  /** Which one of that kind: a task or a plugin, say. */
  subject: string;
  /** What is wrong with it, in a word. */
  state: string;
  /** The same in a sentence, with no secret. */
  detail: string;
  /** When it began, in Unix seconds. It holds across a change of state and a restart. */
  since: number;
  /** The plugin that raised it, unless the host did. */
  name?: string;
  /** Further facts, such as a `count`. */
  data?: Record<string, unknown>;
}

/** Names the `history` and `unreads` of one call of the gate, so that a plugin may keep them in memory and ask only for `latest`. */
export interface View {
  /** No other call has it. */
  id: number;
  /** The id of an earlier view. To get this one from that one, add the fresh messages to its unread, move the oldest unread to the end of its history until `unread_count` are left, and keep the last `history_limit` of that history. It is left out if anything else has changed. */
  follows?: number;
  /** How many `unreads` there are. */
  unread_count: number;
  /** The most messages that `history` holds. */
  history_limit: number;
}

/** A plugin's wish to be called for an event. */
export interface Subscription {
  /** The event's full name. */
  event: string;
  /** Higher runs earlier. Below 0 runs after the default. Default: 0. */
  weight?: number;
  /** Send only these params, and `stream_id`. */
  fields?: string[];
  /** Call only where these params have these values. */
  when?: Record<string, unknown>;
  /** The deadline. Default: 2,000. */
  timeout_ms?: number;
}

/** A command that people type in a chat, after `[bot] command_prefix`. */
export interface Command {
  /** One word, without the prefix. It matches in any letter case. */
  name: string;
  /** One line for `/help`. */
  help?: string;
  /** Who may use it. `admin`: a group's admins and its owner, the person of a private chat, and `[bot] owners`. `owner`: only `[bot] owners`. Default: `anyone`. */
  role?: CommandRole;
  /** Other names for it. */
  aliases?: string[];
  /** Where two plugins declare one name, the higher weight has it, and then the plugin whose name sorts first. Default: 0. */
  weight?: number;
  /** The deadline of `call_command`. Default: 30,000. */
  timeout_ms?: number;
}

/** A setting in a plugin's section of the config. */
export interface Option {
  /** The key. */
  name: string;
  /** A `list` is comma-separated text. */
  type: OptionType;
  /** Its value where the key is absent. */
  default?: unknown;
  /** One or two sentences for the operator. */
  help?: string;
  /** The least number allowed. */
  min?: number;
  /** The greatest number allowed. */
  max?: number;
  /** The only texts allowed. */
  choices?: string[];
  /** Other spellings of the key. */
  aliases?: string[];
  /** Never show the value. */
  secret?: boolean;
  /** What its value is. The host then warns of a `task` with no `[model.TASK]`, and of a sum of `money` while a model has no price. */
  means?: OptionMeaning;
  /** A `[chat.PATTERN]` section may set it, as `PLUGIN.KEY`. A call about such a chat then carries those values in `config`, beside `params`. */
  by_chat?: boolean;
}

/** A plugin's answer to `hello`. Its answer to `init` may hold `subscribe`, `tools`, `commands`, `batch` and `max_in_flight` again, to replace these once it knows its settings. */
export interface Manifest {
  /** Letters, digits, `-` and `_`. */
  name: string;
  /** 1. */
  protocol: number;
  /** The plugin's own version, shown in `status` and the console. */
  version?: string;
  /** One sentence on what it does, shown there too. */
  description?: string;
  /** The events that it handles. */
  subscribe?: Subscription[];
  /** Makes it the adapter for streams that start with this and a colon. */
  platform?: string;
  /** An adapter's promise that sending one `reply_id` twice shows one message. */
  idempotent?: boolean;
  /** The kinds of attachment that an adapter can send. Any other reaches it as a name in brackets, in the text. */
  accepts?: OutgoingKind[];
  /** An adapter's deadline for `deliver`. Default: 30,000. */
  deliver_timeout_ms?: number;
  /** Its config section. Default: `plugin.NAME`. */
  section?: string;
  /** Its settings. */
  options?: Option[];
  /** Tools that `call_tool` runs. */
  tools?: Tool[];
  /** Commands that `call_command` runs. */
  commands?: Command[];
  /** Calls carry `state` and `sender_state`, stored under this number. */
  state_version?: number;
  /** `reset` leaves its state alone. It is for scores and settings, not for what was said. */
  lasting_state?: boolean;
  /** A frame may be a list of calls. */
  batch?: boolean;
  /** Frames that may be unanswered. Default: 1. */
  max_in_flight?: number;
  /** Its `init` only reads the settings, so `check-config` runs it too and reports a refusal. */
  pure_init?: boolean;
  /** It heeds `dry` in `init`, so settings that it refuses are found while its old process serves on. This is for `stop-first` plugins. */
  dry_init?: boolean;
  /** `stop-first` for a plugin that holds a port or a poller. Default: `overlap`. */
  reload?: ReloadMode;
}

/** The params of `init`. */
export interface Init {
  /** The plugin's settings, checked against its options. With no options declared, every value is text. */
  config: Record<string, unknown>;
  /** For each `by_chat` option that some `[chat.PATTERN]` sets, a list of the values that it is given there. It lets a plugin check them, and subscribe to what any chat needs. */
  chat_values?: Record<string, unknown>;
  /** Sections below its own, such as `[plugin.mcp.files]`, by last name. Values are text. */
  sections: Record<string, unknown>;
  /** For each key `X_env` of its section, `X` is that variable's value. For a section below, `NAME.X`. */
  secrets: Record<string, unknown>;
  /** `name`, `aliases`, `language`, `owners`, `timezone` and `command_prefix`. `timezone` is empty only where the system's zone has no name. */
  bot: Record<string, unknown>;
  /** Every persona. */
  personas: Persona[];
  /** By language, the keys of `prompts/LANGUAGE/NAME.ini` with the operator's changes. */
  phrases: Record<string, unknown>;
  /** The folder of the files installed with the host. */
  data_dir: string;
  /** The config file's folder, where relative paths in settings start. */
  config_dir?: string;
  /** The host's state folder. */
  state_dir: string;
  /** For dice that belong to no call. */
  seed: number;
  /** The host takes the answer to a batch in parts, so that a slow call holds back no other. */
  partial_answers?: boolean;
  /** Only for a plugin with `dry_init`: check the settings and answer, but open nothing and ask the host nothing. `check-config` shows a `note` in the answer as a warning. The process is then stopped. */
  dry?: boolean;
}

/** Every event has these. */
export interface Common {
  /** The conversation: the platform, a colon, and anything. */
  readonly stream_id: string;
  /** What precedes that colon. */
  readonly platform: string;
  /** The kind of conversation. */
  readonly chat_type: ChatType;
  /** Whose message is being handled. `sender_state` is theirs, within this conversation. */
  readonly sender_id?: string | null;
  /** Their name. */
  readonly sender_name?: string | null;
  /** When the turn began, in Unix seconds. Use it, not your clock, and the turn can be replayed. */
  readonly now: number;
  /** A fresh die for this call, from 0 up to 1. It follows `--seed`, and a replay repeats it. */
  readonly roll: number;
}

export interface Events {
  /** The gate: should the bot answer what is unread? */
  preprocess: Common & {
    /** Oldest first. */
    readonly unreads: Message[];
    /** The latest messages before them. */
    readonly history: Message[];
    /** The same, a line each. */
    readonly history_text: string;
    /** The article, in a comment thread. */
    readonly page?: Page | null;
    /** Reads as false until it is set. Refused messages stay unread. */
    proceed: boolean;
    /** Why, for the operator. */
    reason: string;
    /** Text added to this turn's prompt. Append to what is there. */
    mutations: string;
    /** With a refusal: flush the messages and stop for this long. */
    force_stop_minutes?: number | null;
    /** Who answers. */
    persona: string;
    /** When `set_persona` last chose one for this conversation, in Unix seconds. */
    readonly persona_time?: number | null;
    /** How many of `unreads`, the last ones, are new to the gate. It is 0 when the gate is asked again. */
    readonly fresh?: number | null;
    /** The fresh messages, or the last of `unreads` if none is fresh. The host need read no earlier message for this or the next three, so in a busy group they cost far less than `unreads` and `history`. */
    readonly latest?: Message[] | null;
    /** Whether any of `unreads` mentions the bot or replies to it. */
    readonly mentioned?: boolean | null;
    /** Whether all of `unreads` have the same sender. */
    readonly one_sender?: boolean | null;
    /** Given in a group. */
    readonly view?: View | null;
    /** The ids of the unread messages that later handlers are to judge. Default: all. */
    focus?: string[] | null;
    /** With a refusal: ask the gate once more after this long, at most a day, unless a turn has read the messages by then. Given: what is left of such a wait. 0 ends it. It has no effect when `fresh` is 0. */
    ask_again_seconds?: number | null;
    /** With a refusal: the bot would answer but cannot, so the new messages that address it are listed as `unanswered`. */
    unanswered?: boolean | null;
    /** True where a handler that cannot decide should refuse: `[plugin] silent_when_gate_fails` is on, and nothing new in this group addresses the bot. */
    readonly silent_on_failure?: boolean | null;
  };
  /** Collects the messages for this turn. */
  fetch_unreads: Common & {
    /** With none, there is no turn. */
    messages: Message[];
  };
  /** Writes one unread message for the prompt. */
  format_unread_line: Common & {
    /** The message. */
    readonly message: Message;
    /** For `strftime`. */
    readonly time_format: string;
    /** The line. */
    formatted_line: string;
  };
  /** Moves this turn's messages into history. */
  flush_unreads: Common & {
    /** This turn's messages. */
    readonly messages: Message[];
    /** How many to move, oldest first. The rest are shown again next turn. */
    flushed_count: number;
  };
  /** Chooses the model for a session. */
  create_request: Common & {
    /** TASK in `[model.TASK]`. Given: `actor_task_name`. */
    task_name: string;
    /** A label for logs and traces. */
    request_name: string;
    /** Further fields of every request body, such as `temperature`. */
    request: Record<string, unknown>;
  };
  /** Chooses the tools of a session. */
  inject_usables: Common & {
    /** The tools offered. */
    tool_registry: Tool[];
    /** Offered as well. Run them in `run_tool_call`. */
    extra_tools: Tool[];
  };
  /** Puts the user prompt into the request. */
  inject_unread_payload: Common & {
    /** This turn's messages. */
    readonly unread_msgs: Message[];
    /** The user prompt. */
    formatted_text: string;
    /** Whether their images go into the request. */
    native_multimodal: boolean;
    /** Leave the messages out: the model gets the turn's notes alone. */
    skip: boolean;
  };
  /** Writes the history that opens a session, and later any that the model has not seen. */
  build_history_text: Common & {
    /** The messages, oldest first. */
    readonly history: Message[];
    /** The lines. */
    lines: string[];
  };
  /** Collects the reminders at the end of the user prompt. */
  build_negative_extra: Common & {
    /** The reminders. */
    fragments: string[];
  };
  /** Chooses the message on whose behalf tools run. From then on the turn's events are about the sender of a message that a handler has chosen. */
  pick_trigger_message: Common & {
    /** This turn's messages. */
    readonly unreads: Message[];
    /** The latest messages before them. */
    readonly history: Message[];
    /** The choice. */
    trigger?: Message | null;
  };
  /** Tells the model why it was woken. */
  build_resume_prompt: Common & {
    /** `timer`, or the source given to `resume`. */
    readonly source: string;
    /** The text given to `resume`. */
    readonly text: string;
    /** What the model reads. */
    prompt: string;
  };
  /** Decides whether a call repeats an earlier one of this turn. */
  dedupe_tool_call: Common & {
    /** The call. */
    readonly call: ToolCall;
    /** The calls run so far, each `name:arguments` with sorted keys. */
    readonly seen_signatures: string[];
    /** A duplicate is answered, not run. */
    is_duplicate: boolean;
  };
  /** Runs a call. */
  run_tool_call: Common & {
    /** One call. */
    readonly calls: ToolCall[];
    /** On whose behalf. */
    readonly trigger_msg?: Message | null;
    /** One result. The model reads text as it is, and anything else as JSON. */
    results: unknown[];
  };
  /** Writes a call's result for the model. */
  format_tool_result: Common & {
    /** The tool. */
    readonly call_name: string;
    /** What became of the call. */
    readonly kind: ResultKind;
    /** Its arguments. */
    readonly args: Record<string, unknown>;
    /** What it gave. */
    readonly result?: unknown;
    /** What the model reads. */
    result_text: string;
  };
  /** Sets how long a stopped conversation rests. */
  compute_cooldown: Common & {
    /** What was asked for. */
    readonly minutes: number;
    /** The rest, at most a week. */
    cooldown_seconds: number;
  };
  /** Sets the chance that a private message or a mention ends the cooldown. */
  compute_stop_wake: Common & {
    /** From 0 to 1. */
    probability: number;
  };
  /** The conversation moves to another phase. */
  session_transition: Common & {
    /** Where it was. */
    readonly from_phase: Phase;
    /** Where it goes. */
    readonly to_phase: Phase;
    /** The turn's outcome when it goes back to WAIT_USER, else empty. */
    readonly turn_result: string;
  };
  /** A posted message is taken in. Runs once for each, in order, also while a turn is under way. */
  on_message_received: Common & {
    /** The article, in a comment thread. */
    readonly page?: Page | null;
    /** What is stored. Its `id` cannot change. Give back the whole message, or only the fields to change, with nil to remove one. */
    message: Message;
    /** Keep it as history and start no turn. */
    ignore: boolean;
    /** Why it is ignored, for the operator. */
    reason: string;
  };
  /** New words are about to replace those of a message that was taken in. A plugin that rewrites or filters text in `on_message_received` should do so here too. */
  on_message_edited: Common & {
    /** As it is stored, with its old words. */
    readonly message: Message;
    /** The new words. */
    text: string;
    /** Keep the old words. */
    ignore: boolean;
  };
  /** Describes an image for the turn that first reads it, where `native_multimodal` is off. */
  on_media_recognize: Common & {
    /** With its `data`. */
    readonly image: Image;
    /** What the model reads in its place. */
    description: string;
  };
  /** Transcribes an attachment of the kind `audio` that has no `text`, for the turn that first reads it. */
  on_speech_recognize: Common & {
    /** With its `data`. */
    readonly attachment: Attachment;
    /** What the model reads of it. */
    text: string;
  };
  /** A prompt is about to be filled in: `system` when a session starts, `user` every turn. */
  on_prompt_build: Common & {
    /** Which prompt. */
    readonly name: PromptName;
    /** Who answers. */
    readonly persona: string;
    /** False where the model or a fallback of it has `tools = false`. The prompt should then name no tool. */
    readonly has_tools: boolean;
    /** With `{name}` for each value. */
    template: string;
    /** `system`: name, persona, theme_guide, page, conduct. `user`: history, unreads, resume, extra. Only this turn sees `extra`, so moods and hints belong there. */
    values: Record<string, unknown>;
    /** `user`: the messages that the turn answers, oldest first. */
    readonly unreads?: Message[] | null;
    /** `user`: earlier words or documents, for this turn alone, at the start of `extra`. The first line says what they are, and only it is marked as a note. Append to what is there. */
    recalled?: string | null;
  };
  /** A request is about to go to the model. Changes hold for this request alone. */
  before_llm_request: Common & {
    /** Its label. */
    readonly request_name: string;
    /** Chat-completions messages. */
    payloads: Record<string, unknown>[];
    /** Chat-completions tools. */
    tools: Record<string, unknown>[];
  };
  /** The model has answered. */
  after_llm_request: Common & {
    /** The request's label. */
    readonly request_name: string;
    /** What it cost. */
    readonly usage: Usage;
    /** The answer's text, without reasoning. */
    message: string;
    /** Its calls. */
    tool_calls: ToolCall[];
  };
  /** A tool is about to run. */
  before_tool_call: Common & {
    /** The tool. */
    readonly name: string;
    /** On whose behalf. */
    readonly message?: Message | null;
    /** Its arguments. */
    args: Record<string, unknown>;
    /** True, or the reason as text, keeps it from running. */
    deny?: unknown;
  };
  /** An action is about to run. */
  before_action_call: Common & {
    /** The tool. */
    readonly name: string;
    /** On whose behalf. */
    readonly message?: Message | null;
    /** Its arguments. */
    args: Record<string, unknown>;
    /** True, or the reason as text, keeps it from running. */
    deny?: unknown;
  };
  /** A tool has run. */
  after_tool_call: Common & {
    /** The tool. */
    readonly name: string;
    /** Its arguments. */
    readonly args: Record<string, unknown>;
    /** What it gave. */
    result?: unknown;
  };
  /** An action has run. */
  after_action_call: Common & {
    /** The tool. */
    readonly name: string;
    /** Its arguments. */
    readonly args: Record<string, unknown>;
    /** What it gave. */
    result?: unknown;
  };
  /** A turn is about to begin. */
  on_chatter_step: Common & {
    /** False skips it. The messages stay unread. */
    continue: boolean;
    /** The TASK of the `[model.TASK]` that answers in this turn alone, whatever the config and `create_request` chose. The session keeps its context. */
    task_name?: string | null;
  };
  /** A turn that reached the model is over. */
  after_chatter_step: Common & {
    /** The tools and actions that ran. */
    readonly used_tools: string[];
  };
  /** A reply is about to enter the outbox. */
  review_reply: Common & {
    /** Who answers. */
    readonly persona: string;
    /** The reply. */
    text: string;
    /** If not empty, delivered instead of `text`. */
    parts: Part[];
    /** What goes with it, each by `ref`. A handler may add one with `data`. */
    attachments?: OutgoingAttachment[] | null;
    /** What becomes of it. */
    verdict: Verdict;
    /** Why, for the operator. */
    reason: string;
  };
  /** An adapter has sent a message. Runs once for each, also while a turn is under way. */
  on_message_sent: Common & {
    /** As given to `deliver`. */
    readonly reply_id: string;
    /** What was sent. */
    readonly text: string;
    /** What went with it, each by `ref`. */
    readonly attachments?: OutgoingAttachment[] | null;
    /** Its place in the reply, from 0. */
    readonly part: number;
    /** How many parts the reply has. */
    readonly parts: number;
  };
  /** Runs a tool. Goes to its owner, with no subscription. */
  call_tool: Common & {
    /** The tool. */
    readonly name: string;
    /** Its arguments. */
    readonly args: Record<string, unknown>;
    /** On whose behalf. */
    readonly message?: Message | null;
    /** The model reads text as it is, and anything else as JSON. */
    result?: unknown;
    /** What it made. An action's are sent at once. A tool's go with the model's next reply in this turn. */
    attachments?: OutgoingAttachment[] | null;
  };
  /** Runs a command. Goes to its owner, with no subscription, at most once, and also while a turn is under way. */
  call_command: Common & {
    /** The command, as it was declared. */
    readonly name: string;
    /** The rest of the message's text. */
    readonly args: string;
    /** The message. */
    readonly message: Message;
    /** The highest role that its sender has in this conversation. */
    readonly role: CommandRole;
    /** Sent as it stands: not reviewed, split or held as a draft. */
    reply?: string | null;
    /** Sent with the reply. */
    attachments?: OutgoingAttachment[] | null;
  };
  /** A job from `schedule` is due. Goes to the job's owner, with no subscription, until it has answered once. `sender_id` is the job's. */
  on_timer: Common & {
    /** The job. */
    readonly key: string;
    /** As given to `schedule`. */
    readonly data?: unknown;
    /** When it fell due, in Unix seconds. It is the same on every try, so it can go into a token for `once`. */
    readonly due: number;
    /** Sent as it stands: not reviewed, split or held as a draft. */
    reply?: string | null;
    /** A sender whom the reply mentions. */
    at?: string | null;
    /** Sent with the reply. */
    attachments?: OutgoingAttachment[] | null;
  };
  /** Calls the platform's own API, for `platform_call`. Goes to the stream's adapter, at most once. */
  call_platform: Common & {
    /** The platform's name for the call. */
    readonly action: string;
    /** Its parameters. */
    readonly params: Record<string, unknown>;
    /** What the platform answered. For a refusal, answer with an error. */
    result?: unknown;
  };
  /** Something other than a message has happened in a conversation. Runs once for each, also while a turn is under way. `sender_id` is who joined, left, poked, reacted or asks. */
  on_notice: Common & {
    /** What happened. `muted` and `unmuted` are about the bot. */
    readonly kind: NoticeKind;
    /** As given to `notify`. */
    readonly data: Record<string, unknown>;
    /** Sent as it stands: not reviewed, split or held as a draft. */
    reply?: string | null;
    /** Sent with the reply. */
    attachments?: OutgoingAttachment[] | null;
  };
  /** Sends a message. Goes to the platform's adapter, with no subscription. */
  deliver: Common & {
    /** The same on every try. */
    readonly reply_id: string;
    /** The words. Empty only beside `attachments`. */
    readonly text: string;
    /** A model wrote them, so they may hold Markdown. Other text is meant as it stands. */
    readonly markdown?: boolean | null;
    /** Those of the kinds that the adapter `accepts`, each with its `name` and `data`. */
    readonly attachments?: OutgoingAttachment[] | null;
    /** The id of a message to quote. */
    readonly reply_to?: string | null;
    /** The id of a sender to mention. */
    readonly at?: string | null;
    /** The name of the persona that speaks, as shown to people. */
    readonly persona: string;
    /** The message that led to it, with its `extra`. */
    readonly trigger?: Message | null;
    /** `failed` is tried again; `unknown` is shown to the operator. Left unset, `success` and `stop` mean `sent`. */
    status?: Delivery | null;
    /** The platform's id for what was sent. */
    message_id?: string | null;
    /** What went wrong. */
    reason: string;
    /** With `failed`: how long to wait, at most an hour. Only this adapter's report of `ok` ends the wait early. */
    retry_after_ms?: number | null;
    /** With `failed`: trying again cannot help. */
    permanent: boolean;
  };
  /** A model call made through `complete` for this conversation has ended. Nothing waits for it, and it carries no state. */
  after_complete: Common & {
    /** Its label. */
    readonly request_name: string;
    /** What it cost. */
    readonly usage: Usage;
  };
  /** A task has used tokens. It comes once for every call, whoever made it and even if it failed, and once more for a fallback. It carries no state. Only the conversation's next picture and next turn wait for it. For a `complete` that names no conversation, `stream_id` and `platform` are empty. */
  on_model_usage: Common & {
    /** The same if the host repeats this event, and different for any other. */
    readonly usage_id: string;
    /** The request's label. */
    readonly request_name: string;
    /** The TASK of the `[model.TASK]` that used them. */
    readonly task: string;
    /** The tokens. */
    readonly usage: Usage;
    /** The endpoint reported none, so these are the host's estimate. */
    readonly estimated: boolean;
    /** In money, where the task has a price. */
    readonly cost?: number | null;
  };
  /** A trouble has begun, changed or ended, or an adapter's private chats have changed. It also comes when a subscriber starts. It carries no state, and `stream_id` is empty. */
  on_trouble: Common & {
    /** All that stand now, the oldest first. */
    readonly troubles: Trouble[];
    /** Those that have ended since the last such event only because their task or plugin was removed. */
    readonly dropped: Trouble[];
  };
  /** A person has been erased: the one whom `platform` and `sender_id` name. Delete what you keep of them, also under `save`. Goes to each subscriber until it has answered, for up to 30 days, so it may come twice. It carries no state, and `stream_id` is empty. */
  on_erase: Common & {
  };
  /** A trace was written, whether or not the bot spoke. Nothing waits for it, and it carries no state. */
  on_turn_end: Common & {
    /** For the method `trace`. */
    readonly trace_id: number;
    /** What came of it. */
    readonly outcome: Outcome;
    /** Why. */
    readonly reason: string;
    /** The plugin that decided at the gate, or empty. */
    readonly decided_by: string;
    /** Its reason. */
    readonly gate_reason: string;
    /** All that it used. */
    readonly tokens: number;
    /** In money, where a task that it used has a price. */
    readonly cost?: number | null;
  };
}

export interface Methods {
  /** Hands the host a message. Answered once it is stored; after an error, post it again. Answer: `{duplicate}` */
  post<Answer = unknown>(params: {
    /** The platform, a colon, and anything. */
    stream_id: string;
    /** The kind of conversation. */
    chat_type: ChatType;
    /** The message. */
    message: Message;
    /** The article, for a comment. The last one given holds. */
    page?: Page;
    /** The platform may give an old message's id to a new one. If its text differs and its `time` is over a minute away, it is no duplicate, and is stored as `ID@TIME`. */
    reuses_ids?: boolean;
    /** With `reuses_ids`: a message that comes again has the same `time`. It is then enough that the `time` is over a minute away, or that both the text and the `time` differ. TIME is then in milliseconds. */
    exact_time?: boolean;
    /** The adapter missed it, and has fetched it since. It is history if its `time` is longer ago than `[reply] catch_up_minutes`. */
    late?: boolean;
  }): Promise<Answer>;
  /** A message was withdrawn. If it is still unread it gets no answer. An id that was reused means its latest message. Answer: `{found}` */
  recall<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** The message. */
    message_id: string;
  }): Promise<Answer>;
  /** A message's words were changed. It starts no turn of its own. Answer: `{found}` */
  edit<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** The message. */
    message_id: string;
    /** Its words now. */
    text: string;
  }): Promise<Answer>;
  /** Hands the host a notice, for `on_notice`. Answered once it is stored. After `muted` the bot calls no model and sends nothing there, until `unmuted` or for `data.seconds`. Answer: `{duplicate}` */
  notify<Answer = unknown>(params: {
    /** The platform, a colon, and anything. */
    stream_id: string;
    /** For a conversation that does not exist yet. Default: `group`. */
    chat_type?: ChatType;
    /** What happened. `muted` and `unmuted` are about the bot. */
    kind: NoticeKind;
    /** Who joined, left, poked, reacted or asks, or who muted the bot. */
    sender_id?: string;
    /** Details. The bundled adapters give those that they know of `name` (the sender's), `by` (who let them in or removed them), `target_id` and `to_bot` (who was poked), `message_id` and `emoji`, `seconds`, `text` (of a request) and `event` (as the platform sent it). */
    data?: Record<string, unknown>;
    /** A second notice with this id in the conversation, within a day, is a duplicate. */
    id?: string;
  }): Promise<Answer>;
  /** Calls the platform's own API through the stream's adapter, at most once. Answer: The platform's result. */
  platform_call<Answer = unknown>(params: {
    /** The conversation. It chooses the adapter and the account, and the bundled adapters fill in its group or chat id. */
    stream_id: string;
    /** Such as `set_group_ban` or `banChatMember`. */
    action: string;
    /** Its parameters. */
    params?: Record<string, unknown>;
  }): Promise<Answer>;
  /** One model call. Give `messages` or `prompt`. Answer: `{text, tool_calls, usage, model, cost}` */
  complete<Answer = unknown>(params?: {
    /** Chat-completions messages. */
    messages?: Record<string, unknown>[];
    /** One user message. */
    prompt?: string;
    /** TASK in `[model.TASK]`. Default: the chat's `model`, or else `actor_task_name`. */
    task?: string;
    /** A label for logs and traces. */
    request_name?: string;
    /** The conversation whose trace records it. The call is refused if that chat is switched off. */
    stream_id?: string;
    /** Overrides the task's. */
    temperature?: number;
    /** Overrides the task's. */
    max_tokens?: number;
    /** The deadline, time in the queue included. */
    timeout_ms?: number;
    /** A JSON schema for the answer. An endpoint that cannot hold the model to it is asked without, so ask in the prompt too. */
    schema?: Record<string, unknown>;
  }): Promise<Answer>;
  /** Turns texts into vectors that lie close where the meanings do. Answer: A list of vectors, one for each text, each a list of numbers. */
  embed<Answer = unknown>(params: {
    /** At most 256, none of them empty. */
    texts: string[];
    /** TASK in `[model.TASK]`. Default: `embedding`. */
    task?: string;
  }): Promise<Answer>;
  /** Finds messages by their words, and by their meaning where `[model.embedding]` is set. It finds none that a model may not read. Answer: `[{stream_id, message, seq, score, relevance}]`, the best first. A part of a document is `{stream_id, document, score, relevance}`. */
  search<Answer = unknown>(params: {
    /** Plain words, or a whole question. No character has a special meaning. At most 64 KiB. */
    query: string;
    /** Only this conversation's. Default: everywhere. */
    stream_id?: string;
    /** How many messages, and how many parts of documents. Default: 50. At most 500. */
    limit?: number;
    /** A lower limit for the parts of documents. */
    document_limit?: number;
    /** Of the best `limit`, leave out those whose `relevance` is lower. They are then never read from the store. */
    min_relevance?: number;
    /** With `stream_id`: further conversations to search, each a stream id or a pattern with `*`. */
    linked?: string[];
    /** Also give the messages around a good match, which often hold the answer to it. */
    nearby?: boolean;
    /** With `stream_id`: leave out what the model's context there holds, and the messages of the turn under way. */
    unseen?: boolean;
    /** Also search the documents of those conversations. */
    notes?: boolean;
    /** Also search the documents on these shelves. */
    shelves?: string[];
  }): Promise<Answer>;
  /** Stores a text for `search` to find, in place of the one of that name. Give `stream_id` or `shelf`. One that has not changed is left as it is. Answered once it is stored. See [knowledge.md](knowledge.md). Answer: `{name}` */
  save_document<Answer = unknown>(params?: {
    /** The conversation whose note it is. A reset deletes it. A note has at most 2,048 bytes, and past 200 parts of notes there the error's code is `full`. */
    stream_id?: string;
    /** The set of documents that it belongs to, outside any conversation. Start it with your plugin's name. */
    shelf?: string;
    /** Its name there. Default: a number that is not in use. */
    name?: string;
    /** Its text, in the pieces that are to be found one by one: at most 64, of 4,096 bytes each and 65,536 in all. With none it is deleted. */
    parts?: string[];
    /** Whose note it is. It is erased with them. Default: whose it was. */
    sender_id?: string;
    /** The message that the note comes from. If that has been erased, recalled or hidden by a reset, the note is refused. */
    message_id?: string;
    /** Only if this is still its text, with the parts joined by line breaks. An empty text stands for none. */
    if_text?: string;
    /** For one part and no `name`: if a document there has that part already, its name is the answer and nothing is added. */
    unique?: boolean;
  }): Promise<Answer>;
  /** The parts of stored documents, in the order in which they were stored. Answer: `[document]` */
  documents<Answer = unknown>(params?: {
    /** Only this conversation's notes. */
    stream_id?: string;
    /** Only this shelf's documents. With neither, it gives every conversation's notes. */
    shelf?: string;
    /** `shelf` is only the start of the shelves' names. */
    prefix?: boolean;
    /** Give only the first part of each document. */
    first_parts?: boolean;
    /** Default: 50. At most 500. */
    limit?: number;
    /** Only those with a higher `id`. */
    after?: number;
  }): Promise<Answer>;
  /** Starts a turn that skips the gate and ends any cooldown. Answer: `{}` */
  resume<Answer = unknown>(params: {
    /** An existing conversation. */
    stream_id: string;
    /** Who asks. Default: `plugin`. */
    source?: string;
    /** What the model is told. */
    text?: string;
  }): Promise<Answer>;
  /** Speaks first. The text goes through `review_reply` and the outbox, without waiting for a turn. Answer: `{}`, or `{duplicate: true}` if `once` has held it back */
  send<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** What to say. It may be left out beside `attachments`. */
    text?: string;
    /** For a conversation that does not exist yet. Default: `private`. */
    chat_type?: ChatType;
    /** The id of a message to quote. */
    reply_to?: string;
    /** The id of a sender to mention. */
    at?: string;
    /** Who speaks. */
    persona?: string;
    /** Pictures, sounds and files to send with it: at most 10, of 20 MiB together. */
    attachments?: OutgoingAttachment[];
    /** Fit the text to the platform as Markdown, like a model's. Default: it is shown as it stands. */
    markdown?: boolean;
    /** Send it whole: not reviewed, split or held as a draft. */
    verbatim?: boolean;
    /** A second send with this token, to any conversation within 30 days, sends nothing. At most 512 bytes. */
    once?: string;
    /** It is no part of the talk: it is stored, but left out of the history that models and plugins read. */
    aside?: boolean;
  }): Promise<Answer>;
  /** Sets a job that outlasts restarts, for `on_timer`. The same name and key replaces it, and with neither `at` nor `cron` it is cancelled. Answered once it is stored. Answer: `{due}`: when it is next due, or nil. */
  schedule<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
    /** The job's name within that plugin. At most 512 bytes. */
    key: string;
    /** The conversation that gets its reply. A job with none has no reply and no state. */
    stream_id?: string;
    /** For a conversation that does not exist yet. Default: `private`. */
    chat_type?: ChatType;
    /** Whose job it is. It is erased with them. */
    sender_id?: string;
    /** Once, at this time in Unix seconds. */
    at?: number;
    /** Again and again: five fields, in `[bot] timezone`. */
    cron?: string;
    /** Given back in `on_timer`. At most 16 KiB. */
    data?: unknown;
  }): Promise<Answer>;
  /** The jobs that are set, the soonest first. Answer: `[{name, key, stream_id, sender_id, due, cron, data, tries}]`. `tries` have failed since it fell due. With `after`, each row also has `cursor`. */
  jobs<Answer = unknown>(params?: {
    /** Only this plugin's. */
    name?: string;
    /** Only the job with this key. */
    key?: string;
    /** Only this conversation's. */
    stream_id?: string;
    /** Only this sender's. */
    sender_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** How many to pass over. */
    offset?: number;
    /** Gives the rows after this `cursor`, by name and key, as for `state`. Start with an empty text. `offset` is then not read. */
    after?: string;
  }): Promise<Answer>;
  /** Adds to a stored counter over a sliding window, unless that would pass `limit`. Atomic across conversations and plugins. Answer: `{allowed, total}` */
  count<Answer = unknown>(params: {
    /** Start it with your plugin's name. */
    key: string;
    /** How long the addition counts. */
    window_seconds: number;
    /** Default: 1. With 0 it only reads, and `allowed` says whether the total is under the limit. */
    amount?: number;
    /** Default: none. */
    limit?: number;
    /** A second addition with this token is allowed and adds nothing, so a call can be repeated. */
    once?: string;
    /** The conversation whose trace records the total, for a replay. */
    stream_id?: string;
    /** For a budget, `{unit, stream_id}`: the total is then no less than what model calls have used in this calendar day, in that conversation or in all. `unit` is `millionths` of money, or `tokens`, which leaves out `[model.embedding]`'s. */
    spent_today?: Record<string, unknown>;
  }): Promise<Answer>;
  /** Tokens and money by day, task and conversation. Answer: `{total, days, tasks, conversations, conversation_count}`. Each sum is `{calls, estimated_calls, unpriced_calls, prompt_tokens, completion_tokens, cached_tokens, tokens, cost}`, in the lists with its `day`, `task` or `stream_id`. `cost` is nil where no call had a price. */
  costs<Answer = unknown>(params?: {
    /** How many local days, today included. Default: 30. */
    days?: number;
    /** Only this conversation's. */
    stream_id?: string;
    /** How many conversations, the dearest first. Default: 50; at most 500. */
    limit?: number;
    /** How many conversations to pass over. */
    offset?: number;
    /** Lists and counts only the conversations that `conversations` gives for this as `find`. */
    search?: string;
  }): Promise<Answer>;
  /** Reads a value that belongs to no conversation, such as a poller's position. Answer: The value, or nil. With `stamped`, `{value, stamp}`. */
  load<Answer = unknown>(params: {
    /** Start it with your plugin's name. */
    key: string;
    /** Also give the value's stamp, for `save`: a text that differs when the value does, and is empty when there is none. */
    stamped?: boolean;
  }): Promise<Answer>;
  /** Stores such a value. Answered once it is stored. Answer: `{}`. With `if_stamp`, `{stored, value, stamp}`: whether yours was stored, and what the key now holds. */
  save<Answer = unknown>(params: {
    /** Start it with your plugin's name. */
    key: string;
    /** Nil deletes it. */
    value?: unknown;
    /** Compare and set: store it only if the key still has this stamp from `load` or `save`. An empty text means only if the key has no value. */
    if_stamp?: string;
  }): Promise<Answer>;
  /** Reads a stored picture or attachment. Answer: `{data}` */
  image<Answer = unknown>(params: {
    /** From a message. */
    ref: number;
  }): Promise<Answer>;
  /** Answered when the conversation has nothing left to do before a timer, a message or its adapter comes. Answer: `{}` */
  settle<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
  }): Promise<Answer>;
  /** Gives a process started by hand a socket to dial as REP. It takes the place of a running plugin of its name until it leaves. Answer: `{socket, events}`, two paths. */
  attach<Answer = unknown>(): Promise<Answer>;
  /** Replaces a running plugin's tools. Answer: `{}` */
  declare<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
    /** Its tools from now on. */
    tools: Tool[];
  }): Promise<Answer>;
  /** Names the files that a plugin has imported, in place of those named before. Under `--watch`, which sets `NDFC_WATCH` in its environment, a change to one reloads it. Answer: `{}` */
  watch_files<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
    /** Absolute paths: at most 1,000. */
    files: string[];
  }): Promise<Answer>;
  /** Says how a plugin's link to the outside is doing. `status` shows it, and a change is logged once. An adapter's change to `ok` sends the waiting replies at once. Answer: `{}` */
  report<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
    /** In a word. */
    health: Health;
    /** In a sentence. */
    detail?: string;
    /** From an adapter: the stream id of a private chat, with `{id}` for the person's, for each account that can send now. It holds until the next report. */
    private_chats?: string[];
  }): Promise<Answer>;
  /** Where to write to a person in private, going by what the platform's adapter last gave `report`. Of several accounts it prefers the one that they used last. If the adapter gave none, it is the private chat in which they wrote last. The error's code is `again` while the platform is in trouble. Answer: `{stream_id}` */
  private_chat<Answer = unknown>(params: {
    /** Their platform. */
    platform: string;
    /** Their id on it. */
    sender_id: string;
  }): Promise<Answer>;
  /** Raises, changes or ends a plugin's own trouble, for `status` and `on_trouble`. Repeating it changes nothing. It stands across restarts, until it is ended or the plugin is removed. Plugins may have 500 in all. Answer: `{}` */
  trouble<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
    /** A word, other than the host's own kinds. */
    kind: string;
    /** Which one of that kind. */
    subject?: string;
    /** What is wrong, in a word. Nil ends the trouble. */
    state?: string;
    /** In a sentence. It is cut at 500 bytes. */
    detail?: string;
    /** Further facts. With the kind, subject and state, at most 2,048 bytes as JSON. */
    data?: Record<string, unknown>;
  }): Promise<Answer>;
  /** What is wrong now, the oldest first. Answer: `[trouble]` */
  troubles<Answer = unknown>(): Promise<Answer>;
  /** The host at a glance. Answer: `{version, pid, uptime_seconds, ready, config_changes, timezone, troubles, plugins, models, chat}`. `config_changes` is how often this process has taken a new config. `timezone` is as in `init`, and `troubles` as in that method. A plugin is `{name, version, description, pid, state, restarts, required, calls, failures, latency_ms, commands, health, detail}`. A model has its counts, `has_price` and `holds_conversation`. Either has a `last_error` and its `last_error_time` until that is mended. `chat` is `{active, waiting, replies, records, unanswered, behind_retries, turns, tokens, costs, unindexed, store_error, vectors}`: `replies`, `records` and `turns` count by state, status and outcome. `behind_retries` counts the messages that wait while an earlier one is tried again, and `unindexed` the texts that `search` has yet to index. With `[model.embedding]`, `vectors` is `{state, waiting, passed_over}`. `costs` has sums as in that method: `total` and `tasks` of all time, `today`, the last seven `days`, and today's ten dearest `conversations`. It also has today's date as `day`, and the time zone's `utc_offset` in seconds. */
  status<Answer = unknown>(): Promise<Answer>;
  /** Replaces a plugin's process. Answered when the new one serves, or has failed. Answer: `{pid}` */
  reload<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
  }): Promise<Answer>;
  /** Starts a plugin. It runs until it is removed or the host stops. Answer: `{name, pid}` */
  add_plugin<Answer = unknown>(params: {
    /** As for `--plugin`. */
    spec: string;
    /** Where to run it. */
    directory?: string;
  }): Promise<Answer>;
  /** Drains a plugin and stops it. Answer: `{}` */
  remove_plugin<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
  }): Promise<Answer>;
  /** Every setting of the host and of its plugins, also of one that is down. Answer: `{file, writable, sections: [{name, plugin, in_file, stamp, options: [option with value, is_set and stamp]}], templates}`. A secret has no value, and a `*_env` key has `has_value`, for its variable. `templates` has the options of each kind of section that can be added, such as `chat.PATTERN`. */
  settings<Answer = unknown>(params?: {
    /** Also give `bundled`: each bundled plugin as `{name, description, platform, section, on, fixed, options}`, whether it runs or not. `fixed` is there if it cannot be switched: `command_line`, `owners`, `required` or `replaced`. */
    bundled?: boolean;
  }): Promise<Answer>;
  /** Tries changes on the plugins that they concern. If all of those start, it writes the changes into the config file with its comments kept; if not, the old settings serve again. Answer: `{warnings}` */
  set_settings<Answer = unknown>(params: {
    /** Each `{section, key, value}`. A nil value removes the key, or with no key the section. With `if_stamp`, the `stamp` that `settings` gave, it is refused if the value has changed since. For a key that ends in `_env`, `secret` in place of `value` stores a key or token in the `env` file. */
    changes: Record<string, unknown>[];
    /** Bundled plugins to switch on (true) or off (false), by name. */
    plugins?: Record<string, unknown>;
    /** Answer a refusal with `{problems: [{section, key, plugin, code, text, conflict}]}` instead of an error. `code` is `invalid`, `conflict`, `in_use`, `plugin`, `switch` or `file`. A conflict also has the present `value` and `stamp`. */
    explain?: boolean;
  }): Promise<Answer>;
  /** Makes a few real calls to a model, as `ndfc-host check-model` does. Answer: `{task, works, findings: [{check, result, text, advice}], calls, tokens, cost}` */
  check_model<Answer = unknown>(params?: {
    /** TASK in `[model.TASK]`. Default: the one that holds the conversation. */
    task?: string;
    /** As for `set_settings`. They hold for this check alone, and nothing is written. */
    changes?: Record<string, unknown>[];
  }): Promise<Answer>;
  /** Reads a character card, and gives the changes for `set_settings` that would add its persona. Answer: `{id, name, changes, notes}`. `notes` is `{tokens, left_out, macros, warnings, creator, creator_notes}`: the size of its prompt, what was left out of it or not filled in, and what its author wrote. */
  read_card<Answer = unknown>(params: {
    /** The card, as JSON or PNG. */
    data: Uint8Array;
  }): Promise<Answer>;
  /** Conversations, the latest first. Answer: `{total, items: [{stream_id, chat_type, time, phase, unread, cooldown_until, muted_until, mute, enabled, last_message, title, people, names}]}`. `title` is that of its article, `people` is how many have written there, and `names` has the latest three of them, or first those that `find` matches. `enabled` is false where a `[chat.PATTERN]` switches it off. `muted_until` is the platform's mute, and `mute` is as in `controls`. */
  conversations<Answer = unknown>(params?: {
    /** Part of the stream id. */
    search?: string;
    /** Only this one. */
    stream_id?: string;
    /** Part of the stream id, of its article's title, or of the name or id of someone who wrote there, in any letter case. */
    find?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** How many to pass over. */
    offset?: number;
  }): Promise<Answer>;
  /** Everyone who has written, the latest first. Answer: `{total, items: [{platform, sender_id, sender_name, time, stream_id}]}`: where and under which name each wrote last, and when, to within a minute. */
  people<Answer = unknown>(params?: {
    /** Part of their name or id, in any letter case. */
    find?: string;
    /** Only those who wrote there. */
    stream_id?: string;
    /** Only those on this platform. */
    platform?: string;
    /** With `platform`: only this person, in a row for each conversation where they wrote. */
    sender_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** How many to pass over. */
    offset?: number;
  }): Promise<Answer>;
  /** The conversations' notes, the latest first. Answer: `{total, items: [{stream_id, name, sender_id, time, text}]}`. `text` has a note's parts, joined by line breaks. */
  notes<Answer = unknown>(params?: {
    /** Part of their text, in any letter case. */
    find?: string;
    /** Only this conversation's. */
    stream_id?: string;
    /** Only those on this platform. */
    platform?: string;
    /** Only those that came from this sender. */
    sender_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** How many to pass over. */
    offset?: number;
  }): Promise<Answer>;
  /** What a plugin would recall if a message addressed the bot now. That plugin alone gets an `on_prompt_build`, with no state, persona, template or values. No turn is taken. Answer: `{recalled, note}`. `note` is the plugin's remark for the trace. */
  try_recall<Answer = unknown>(params: {
    /** The plugin, such as `memory`. */
    name: string;
    /** The conversation. */
    stream_id: string;
    /** The message's text. */
    text: string;
  }): Promise<Answer>;
  /** A conversation's latest messages, oldest first. Answer: `[{seq, state, message}]`. `state` is `new`, `unread`, `history`, `recalled`, `withheld` if a model's provider refuses it, or `aside` for what no model reads, such as a command and its reply. */
  messages<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** Only those with a lower `seq`. */
    before?: number;
    /** Gives the first ones with a higher `seq`, instead of the latest. `before` is then not read. To read them all, start at 0 and pass each page's last `seq` until a page is empty. */
    after?: number;
    /** Also give each message's `turns`: those that ended with it, and those about no message that followed it. Each is a trace in brief, with `notice` (`{kind, sender_id, sender_name, data}`) if one caused it. Of more than 20, the middle ones are a single `{left_out}`, their number. The conversation's first message also has `earlier_turns`, and an edited one has `was`, its first text. */
    turns?: boolean;
  }): Promise<Answer>;
  /** The latest traces, newest first. Answer: A list of traces, as `trace` gives them but without prompts. */
  traces<Answer = unknown>(params?: {
    /** Only this conversation's. */
    stream_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** Only those with a lower `id`. */
    before?: number;
    /** Also those of notices that no plugin answered, which are not turns. */
    notices?: boolean;
  }): Promise<Answer>;
  /** One trace, with the exact prompt of each model call. Answer: `{id, stream_id, time, ms, outcome, reason, tokens, cost, cause, decided_by, gate_reason, messages, steps, ...}`, as [behaviour.md](behaviour.md) describes it. One that cannot be decoded has the outcome `damaged`, and no steps. */
  trace<Answer = unknown>(params: {
    /** The trace. */
    id: number;
  }): Promise<Answer>;
  /** Turns and tokens over time. Answer: `[{time, day, outcome, turns, tokens, messages}]`, a row for each hour and outcome that has any. `time` is the start of the hour, and `day` its date, in `[bot] timezone`. The outcome `unanswered` has no turns; its `messages` counts those on that list whose last try was then. */
  activity<Answer = unknown>(params?: {
    /** How far back. Default: 24. */
    hours?: number;
    /** Gives a row for each calendar day in `[bot] timezone` instead, this many days, today included. */
    days?: number;
  }): Promise<Answer>;
  /** What became of each attempt to answer, newest first. Answer: `[{id, stream_id, message_id, message, time, status, retry_count, error}]` */
  records<Answer = unknown>(params?: {
    /** Only these. */
    status?: RecordStatus;
    /** Only this conversation's. */
    stream_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** Only those with a lower `id`. */
    before?: number;
  }): Promise<Answer>;
  /** The messages that the bot meant to answer and has not, newest first. Answer: `{total, items: [{id, stream_id, message_id, message, time, status, retry_count, error}]}`. `status` is `FAIL`, or `PENDING` while it is tried again. */
  unanswered<Answer = unknown>(params?: {
    /** Only this conversation's. */
    stream_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** Only those with a lower `id`. */
    before?: number;
  }): Promise<Answer>;
  /** Answers messages that `unanswered` lists, without the gate and its budgets. Give `ids` or `through`. One that is being answered, or has been, is passed over. One turn reads a conversation's together, up to `max_unread` of them. Answer: `{count, silenced}`. `silenced` counts those that stay because the bot is muted or off there. */
  answer_again<Answer = unknown>(params?: {
    /** Only this conversation's. */
    stream_id?: string;
    /** From `unanswered`. At most 1,000. */
    ids?: number[];
    /** All of them up to this `id`. */
    through?: number;
  }): Promise<Answer>;
  /** Takes messages off the list of `unanswered`. Give `ids` or `through`. One that is being answered is passed over. Answer: `{count}` */
  dismiss<Answer = unknown>(params?: {
    /** Only this conversation's. */
    stream_id?: string;
    /** From `unanswered`. At most 1,000. */
    ids?: number[];
    /** All of them up to this `id`. */
    through?: number;
  }): Promise<Answer>;
  /** Answers a stored message now, however old, without the gate. If a turn that was under way reads it first, no second one follows. Answer: `{}`, or `{duplicate: true}` if it is being answered already. */
  trigger<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** The message. */
    message_id: string;
  }): Promise<Answer>;
  /** The outbox, newest first. Answer: `[{id, reply_id, stream_id, time, state, attempts, error, text, attachments, persona, trigger, part, parts}]`. A draft that would go out in parts also has `part_texts`. */
  replies<Answer = unknown>(params?: {
    /** Only these. */
    state?: ReplyState;
    /** Only this conversation's. */
    stream_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** Only those with a lower `id`. */
    before?: number;
    /** Gives the first ones with a higher `id`, oldest first. `before` is then not read. */
    after?: number;
  }): Promise<Answer>;
  /** Changes a draft's text. It stays a draft. Answer: `{}` */
  edit_draft<Answer = unknown>(params: {
    /** The draft. */
    id: number;
    /** Its new text. */
    text: string;
    /** Only if this is still its text. */
    if_text?: string;
  }): Promise<Answer>;
  /** Sends drafts, or sends again replies that are `unknown`, `failed` or `expired`. All or none, the oldest first. One with no words and no attachment is refused. Answer: `{count}` */
  approve<Answer = unknown>(params: {
    /** From `replies`. */
    ids: number[];
    /** Only if these are still their texts, in the order of `ids`. */
    if_texts?: string[];
    /** Only if these are still their `attempts`. A repeated call then sends nothing, even if a reply has failed again. */
    if_attempts?: number[];
  }): Promise<Answer>;
  /** Gives up such drafts or replies. All or none. Answer: `{count}` */
  reject<Answer = unknown>(params: {
    /** From `replies`. */
    ids: number[];
  }): Promise<Answer>;
  /** Cancels any plugin's job. Answer: `{was_set}` */
  cancel_job<Answer = unknown>(params: {
    /** The plugin. */
    name: string;
    /** The job. */
    key: string;
    /** Only if this is still its `due`. */
    if_due?: number;
  }): Promise<Answer>;
  /** What plugins have stored, the latest change first. Answer: `[{plugin, stream_id, sender_id, version, time, state}]`. A conversation's own state has an empty `sender_id`. With `after`, each row also has `cursor`. */
  state<Answer = unknown>(params?: {
    /** Only this plugin's. */
    plugin?: string;
    /** Only this conversation's. */
    stream_id?: string;
    /** Only this sender's. */
    sender_id?: string;
    /** Default: 50. At most 500. */
    limit?: number;
    /** Gives the rows after this `cursor`, in an order that no change disturbs. To read them all, start with an empty text and pass each page's last `cursor` until a page is empty. */
    after?: string;
  }): Promise<Answer>;
  /** Deletes what plugins have stored about a sender, a conversation, or a sender in a conversation. Answer: `{count}` */
  forget<Answer = unknown>(params?: {
    /** Only this plugin's. */
    plugin?: string;
    /** The conversation. */
    stream_id?: string;
    /** The sender. */
    sender_id?: string;
  }): Promise<Answer>;
  /** Starts a conversation afresh. Its messages stay stored, but no model or plugin is shown them again. A turn under way ends, the model's unsent replies and drafts are rejected, and plugins' state is deleted. Answer: `{}` */
  reset<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** Only if this is still its `reset_at` in `controls`, so that a repeated request wipes nothing new. */
    if_reset_at?: number;
  }): Promise<Answer>;
  /** Keeps the bot from taking turns in a conversation. A turn under way ends, and what is written meanwhile is history. Commands, jobs and `send` still work. Answer: What `controls` gives. */
  mute<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** For how long, above 0. Default: until `unmute`. */
    seconds?: number;
    /** Who asks, for `why`. Default: an operator. */
    by?: string;
  }): Promise<Answer>;
  /** Ends such a mute. Answer: `{was_muted}` */
  unmute<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
  }): Promise<Answer>;
  /** Chooses who answers in a conversation, in place of the config's choice. A plugin at the gate, such as `wakeword`, may still choose another. Answer: What `controls` gives. */
  set_persona<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** NAME in `[persona.NAME]`. Nil goes back to the config's choice. */
    persona?: string;
  }): Promise<Answer>;
  /** What has been set for a conversation, and whether a turn is under way. Answer: `{persona, persona_chosen, mute, answering, reset_at, chat_type, enabled, muted_until, cooldown_until}`. `persona` is the id of the one that answers, and `persona_chosen` tells that `set_persona` chose it. `mute` is nil or `{by, until}`, with no `until` if it has no end. `reset_at` is the time of the last reset, or 0. The rest is as in `conversations`. */
  controls<Answer = unknown>(params: {
    /** The conversation. */
    stream_id: string;
    /** Also give its article, as `page`. */
    page?: boolean;
  }): Promise<Answer>;
  /** The commands that can be typed in a chat, by name. Answer: `[{name, help, role, aliases, plugin}]`. A name or an alias that another plugin has won is left out. */
  commands<Answer = unknown>(params?: {
    /** Only those that this role may use. */
    role?: CommandRole;
  }): Promise<Answer>;
  /** Counts what `erase` would remove, and removes nothing. It reads the whole store. Answer: `{conversations, messages, answers, quotes, states, jobs, notes}` */
  preview_erase<Answer = unknown>(params: {
    /** Their platform. */
    platform: string;
    /** Their id on it. */
    sender_id: string;
  }): Promise<Answer>;
  /** Removes a person's words, files, state and jobs from the store, and tells plugins. Answered once they have left the disk, which takes seconds in a large store. A command that asks for it can still reply. See [erasure.md](erasure.md). Answer: How many went or were changed: `{conversations, messages, quotes, files, replies, states, jobs, notes, traces}` */
  erase<Answer = unknown>(params: {
    /** Their platform. */
    platform: string;
    /** Their id on it. */
    sender_id: string;
  }): Promise<Answer>;
}
