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

interface Answers {
  activity: Activity[];
  costs: Costs;
  reload: { pid: number };
  status: Status;
}
