// What the pages read of the host's answers. docs/methods.md has the rest.

type Child = Node | string | number | false | null | undefined | Child[];
type Tone = "good" | "warning" | "bad" | "quiet" | "accent";

interface Page {
  title: string;
  node: HTMLElement;
  /** Runs at first and after each change, never twice at once. */
  refresh(status: Status): Promise<void> | void;
  hasUnsavedEdits?(): boolean;
  /** A page that has this stays, with its edits, when only the address's query changes. */
  follow?(query: URLSearchParams): void;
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
