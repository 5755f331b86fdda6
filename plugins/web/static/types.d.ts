// What the pages read of the host's answers. docs/methods.md has the rest.

type Child = Node | string | number | false | null | undefined | Child[];
type Tone = "good" | "warning" | "bad" | "quiet" | "accent";

interface Page {
  title: string;
  node: HTMLElement;
  /** Runs at first and after each change, never twice at once. */
  refresh(status: Status): Promise<void> | void;
  hasUnsavedEdits?(): boolean;
}

interface Attachment {
  kind: string;
  name?: string;
  text?: string;
  ref?: number;
}

interface Quote {
  sender_id?: string;
  sender_name?: string;
  text?: string;
  images?: { ref?: number; description?: string }[];
  attachments?: Attachment[];
}

interface Message extends Quote {
  id: string;
  sender_id: string;
  sender_role?: string;
  time?: number;
  from_bot?: boolean;
  mentions?: { id: string; name?: string }[];
  reply_to?: string;
  quoted?: Quote;
}

interface StoredMessage {
  seq: number;
  state: string;
  message: Message;
}

interface Conversation {
  stream_id: string;
  chat_type: string;
  time: number;
  phase: string;
  unread: number;
  cooldown_until: number | null;
  muted_until?: number | null;
  mute?: { by: string; until?: number } | null;
  last_message: Message | null;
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

interface Reply {
  id: number;
  stream_id: string;
  time: number;
  state: string;
  error: string;
  text: string;
  attachments: Attachment[] | null;
  trigger: Message | null;
  part: number;
  parts: number;
}

interface ReplyRecord {
  id: number;
  stream_id: string;
  message_id: string;
  message: Message;
  time: number;
  status: string;
  retry_count: number;
  error: string;
}

interface PluginState {
  plugin: string;
  stream_id: string;
  sender_id: string;
  time: number;
  state: {
    mood?: number;
    energy?: number;
    intimacy?: number;
    impressions?: { kind: string; text: string }[];
  } | null;
}

interface PluginStatus {
  name: string;
  version: string;
  description: string;
  pid: number;
  state: string;
  restarts: number;
  required: boolean;
  attached: boolean;
  calls: number;
  failures: number;
  latency_ms: number;
  health: string;
  detail: string;
  last_error: string;
}

interface ModelStatus {
  task: string;
  model: string | null;
  rehearsal: boolean;
  calls: number;
  failures: number;
  prompt_tokens: number;
  completion_tokens: number;
  last_error: string;
}

interface Status {
  version: string;
  uptime_seconds: number;
  plugins: PluginStatus[];
  models: ModelStatus[];
  chat: {
    replies?: Record<string, number>;
    records?: Record<string, number>;
    store_error?: string | null;
  };
}

interface Setting {
  name: string;
  type: string;
  help?: string;
  default?: unknown;
  value?: unknown;
  min?: number;
  max?: number;
  choices?: string[];
  is_set?: boolean;
  secret?: boolean;
  locked?: boolean;
  /** For PLUGIN.KEY in a chat's section: the plugin's own section. */
  section?: string;
}

interface Section {
  name: string;
  plugin?: string;
  options: Setting[];
}

interface Activity {
  time: number;
  outcome: string;
  turns: number;
  tokens: number;
}

interface CostSum {
  day?: string;
  task?: string;
  stream_id?: string;
  cost: number | null;
}

interface Costs {
  days: CostSum[];
  tasks: CostSum[];
  conversations: CostSum[];
}

interface Note {
  name: string;
  text: string;
  time: number;
  sender_id: string | null;
}

interface Answers {
  activity: Activity[];
  approve: { count: number };
  conversations: { total: number; items: Conversation[] };
  costs: Costs;
  documents: Note[];
  edit_draft: object;
  forget: { count: number };
  messages: StoredMessage[];
  records: ReplyRecord[];
  reject: { count: number };
  reload: { pid: number };
  replies: Reply[];
  save_document: { name: string };
  set_settings: { warnings: string[] };
  settings: { file: string; sections: Section[]; templates: Section[] };
  state: PluginState[];
  status: Status;
  trace: Trace;
  traces: Trace[];
  trigger: object;
}
