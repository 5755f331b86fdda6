// What the host answers for the outbox and records.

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

interface Answers {
  approve: { count: number };
  edit_draft: object;
  records: ReplyRecord[];
  reject: { count: number };
  replies: Reply[];
  trigger: object;
}
