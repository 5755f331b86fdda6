// What the host answers for a conversation, a turn and the playground.

interface StoredMessage {
  seq: number;
  state: string;
  message: Message;
  was?: string | null;
  turns?: (TurnInBrief | LeftOut)[];
  earlier_turns?: (TurnInBrief | LeftOut)[];
}

interface Message {
  mentions_bot?: boolean;
}

interface Notice {
  kind: string;
  sender_id?: string;
  sender_name?: string;
  data: Record<string, unknown>;
}

type TurnInBrief = Omit<Trace, "stream_id" | "messages" | "replies" | "steps">;
type LeftOut = { left_out: number };
type ThreadItem = StoredMessage | TurnInBrief | LeftOut;
type Mention = { id: string; name?: string };
type Article = { title?: string; text?: string; enabled?: boolean };

/** A conversation in the list has `phase`, and its controls have `answering`. */
interface Doing {
  phase?: string;
  answering?: boolean;
  cooldown_until?: number | null;
  muted_until?: number | null;
  mute?: { by?: string; until?: number | null } | null;
}

interface Controls extends Doing {
  chat_type: string;
  enabled: boolean;
  persona: string;
  persona_chosen: boolean;
  reset_at: number;
  page?: Article | null;
}

/** A message of the playground. With a `problem`, it waits for the operator. */
interface Unsent {
  chat_type: string;
  message: Message;
  quote?: Message;
  files: File[];
  people: Mention[];
  problem?: string;
}

interface Writing {
  text: string;
  quote?: Message;
  files: File[];
  /** Set from an edit until the host has it. */
  article?: Article;
  unsent: Unsent[];
}

interface PromptChange {
  part: string;
  removed: string;
  added: string;
}

interface PromptMessage {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_calls?: { function: { name: string; arguments: string } }[];
}

interface Spent {
  usage?: { prompt_tokens: number; completion_tokens: number; cached_tokens?: number };
  estimated?: boolean;
  cost?: number;
}

interface Step extends Spent {
  kind: string;
  at_us: number;
  us?: number;
  event?: string;
  plugin?: string;
  decision?: string;
  failure?: string;
  note?: string;
  set?: Record<string, unknown>;
  changes?: PromptChange[];
  name?: string;
  model?: string;
  text?: string;
  error?: string;
  calls?: { name: string; args?: unknown }[];
  written?: string;
  cut?: "length" | "filter";
  spent?: Spent[];
  prompt?: PromptMessage[];
  tools?: unknown;
  args?: unknown;
  result?: unknown;
  result_kind?: string;
  from?: string;
  to?: string;
}

interface Trace {
  id: number;
  stream_id: string;
  time: number;
  ms: number;
  outcome: string;
  reason: string;
  tokens: number;
  cost?: number | null;
  cause: string;
  decided_by: string;
  gate_reason: string;
  sections?: string[];
  notice?: Notice;
  messages: Message[];
  replies: { text: string; attachments?: Attachment[]; verdict: string; reason?: string; fate?: Fate }[];
  fate?: string;
  steps: Step[];
}

interface Answers {
  controls: Controls;
  messages: StoredMessage[];
  mute: Controls;
  notify: object;
  reset: object;
  set_persona: Controls;
  unmute: object;
  trace: Trace;
  traces: Trace[];
}
