// What the host answers for the outbox and records.

interface Reply {
  id: number;
  reply_id: string;
  attempts: number;
  part_texts?: string[];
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

/** What has become of a draft. It has a text if it was edited. */
interface Fate {
  state: string;
  error: string;
  text?: string;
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

interface Answers {
  answer_again: { count: number; silenced: number };
  dismiss: { count: number };
  unanswered: { total: number; items: ReplyRecord[] };
  approve: { count: number };
  edit_draft: object;
  records: ReplyRecord[];
  reject: { count: number };
  replies: Reply[];
  trigger: object;
}
