// What the host answers for the guided set-up and the import of a card.

interface Card {
  id: string;
  name: string;
  changes: { section: string; key: string; value: string }[];
  notes: {
    tokens: number;
    left_out: string[];
    macros: string[];
    warnings: string[];
    creator: string;
    creator_notes: string;
  };
}

interface Answers {
  read_card: Card;
}
