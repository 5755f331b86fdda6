// What the host answers for conversations, people, memory and jobs.

interface Conversation {
  stream_id: string;
  chat_type: string;
  time: number;
  phase: string;
  unread: number;
  cooldown_until: number | null;
  muted_until?: number | null;
  mute?: { by: string; until?: number } | null;
  enabled?: boolean;
  last_message: Message | null;
  title?: string | null;
  people?: number;
  names?: string[];
}

interface Hit {
  stream_id: string;
  seq: number;
  message: Message;
}

interface Person {
  platform: string;
  sender_id: string;
  sender_name: string;
  stream_id: string;
  time: number;
}

interface Job {
  name: string;
  key: string;
  stream_id: string | null;
  sender_id: string | null;
  due: number;
  cron: string | null;
  data: { text?: string } | null;
  tries: number;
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

interface Note {
  stream_id: string;
  name: string;
  text: string;
  time: number;
  sender_id: string | null;
}

interface MemoryTrouble {
  name?: string;
  kind: string;
  detail: string;
  data?: { count?: number; problems?: string[] };
}

type MemoryStatus = Status & {
  troubles: MemoryTrouble[];
  chat: {
    unindexed?: number;
    vectors?: { state: string; waiting: number; passed_over: number } | null;
  };
};

interface Status {
  timezone: string;
}

interface Answers {
  cancel_job: { was_set: boolean };
  conversations: { total: number; items: Conversation[] };
  documents: { id: number; shelf: string; name: string; text: string; time: number }[];
  erase: Record<string, number>;
  forget: { count: number };
  jobs: Job[];
  notes: { total: number; items: Note[] };
  people: { total: number; items: Person[] };
  preview_erase: Record<string, number>;
  save_document: { name: string };
  search: Hit[];
  state: PluginState[];
  try_recall: { recalled: string; note?: string | null };
}
