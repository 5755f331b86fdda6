// What the host answers for the settings.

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
  stamp?: string;
  /** For a key that ends in _env: whether the variable that it names has a value. */
  has_value?: boolean;
  /** For PLUGIN.KEY in a chat's section: the plugin's own section. */
  section?: string;
  /** The console's own: the bundled plugin that this switches on and off. */
  switches?: string;
}

interface Section {
  name: string;
  plugin?: string;
  options: Setting[];
  stamp?: string;
  removable?: boolean;
  /** The console's own: what the host says of the plugin, if that is bundled. */
  bundled?: BundledPlugin;
}

interface BundledPlugin {
  name: string;
  description: string;
  platform: string;
  section: string;
  on: boolean;
  fixed?: string;
  options: Setting[];
}

interface SettingChange {
  section: string;
  key?: string;
  value?: unknown;
  secret?: string;
  if_stamp?: string;
}

interface SettingProblem extends Pick<Setting, "stamp" | "value" | "is_set" | "has_value"> {
  text: string;
  section: string;
  key: string;
  plugin?: string;
  code: string;
  conflict: boolean;
}

interface ModelReport {
  task: string;
  works: boolean;
  findings: { check: string; result: string; text: string; advice?: string }[];
  calls: number;
  tokens: number;
  cost?: number | null;
}

interface Answers {
  check_model: ModelReport;
  set_settings: { warnings?: string[]; problems?: SettingProblem[] };
  settings: {
    file: string;
    writable: boolean;
    sections: Section[];
    templates: Section[];
    bundled?: BundledPlugin[];
  };
}
