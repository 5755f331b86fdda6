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
  last_message: Message | null;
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
  name: string;
  text: string;
  time: number;
  sender_id: string | null;
}

interface Answers {
  conversations: { total: number; items: Conversation[] };
  documents: Note[];
  forget: { count: number };
  save_document: { name: string };
  state: PluginState[];
}
