// What the host answers for the overview, costs and plugins.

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
  last_error_time?: number | null;
}

interface ModelStatus {
  task: string;
  model: string | null;
  base_url: string;
  rehearsal: boolean;
  holds_conversation: boolean;
  has_price: boolean;
  calls: number;
  failures: number;
  prompt_tokens: number;
  completion_tokens: number;
  last_error: string;
  last_error_time?: number | null;
}

interface Trouble {
  kind: string;
  subject: string;
  state: string;
  detail: string;
  since: number;
  name?: string;
  data?: {
    count?: number;
    /** The rest are a budget's. */
    option?: string;
    limit?: string;
    percent?: number;
    stream_id?: string;
    task?: string;
  };
}

interface Status {
  version: string;
  pid: number;
  uptime_seconds: number;
  config_changes: number;
  troubles: Trouble[];
  plugins: PluginStatus[];
  models: ModelStatus[];
  chat: {
    replies?: Record<string, number>;
    records?: Record<string, number>;
    unanswered?: number;
    behind_retries?: number;
    costs?: Calendar & { today: CostSum };
    store_error?: string | null;
  };
}

/** Today's date in the bot's time zone, and that zone's distance from UTC in seconds. */
interface Calendar {
  day: string;
  utc_offset: number;
}

interface Activity {
  time: number;
  day: string;
  messages: number;
  outcome: string;
  turns: number;
  tokens: number;
}

interface CostSum {
  day?: string;
  task?: string;
  stream_id?: string;
  calls: number;
  estimated_calls: number;
  unpriced_calls: number;
  prompt_tokens: number;
  cached_tokens: number;
  tokens: number;
  cost: number | null;
}

interface Costs {
  total: CostSum;
  conversation_count: number;
  days: CostSum[];
  tasks: CostSum[];
  conversations: CostSum[];
}

interface Answers {
  activity: Activity[];
  costs: Costs;
  count: { total: number };
  reload: { pid: number };
  status: Status;
}
