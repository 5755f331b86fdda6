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
  /** For PLUGIN.KEY in a chat's section: the plugin's own section. */
  section?: string;
}

interface Section {
  name: string;
  plugin?: string;
  options: Setting[];
}

interface Answers {
  set_settings: { warnings: string[] };
  settings: { file: string; sections: Section[]; templates: Section[] };
}
