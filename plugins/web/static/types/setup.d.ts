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

/** What a step of the set-up is made from. */
interface Known {
  settings: Answers["settings"];
  status: Status;
}

interface SetupFrame {
  query: URLSearchParams;
  next: HTMLButtonElement;
  /** A button that saves the step and goes to an address. */
  way: (label: Child, style: string, destination: string) => HTMLElement;
  refresh: () => Promise<void>;
}

interface SetupStep {
  node: Child;
  fields?: import("../parts/settings/field.js").Field[];
  /** Gives whether the step may be left. */
  save?(isSkipping: boolean): Promise<boolean>;
  hasUnsavedEdits?(): boolean;
  refresh?(status: Status): Promise<void> | void;
}

type StepMaker = (known: Known, frame: SetupFrame) => SetupStep;
