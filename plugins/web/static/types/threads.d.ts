// What the host answers for a conversation, a turn and the playground.

interface StoredMessage {
  seq: number;
  state: string;
  message: Message;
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
  messages: Message[];
  replies: { text: string; attachments?: Attachment[]; verdict: string; reason?: string }[];
  steps: Step[];
}

interface Answers {
  messages: StoredMessage[];
  trace: Trace;
  traces: Trace[];
}
