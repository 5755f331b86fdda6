// The Chinese for each text that is given to t().
import { texts as common } from "./texts/common.js";
import { texts as directory } from "./texts/directory.js";
import { texts as outbox } from "./texts/outbox.js";
import { texts as overview } from "./texts/overview.js";
import { texts as settings } from "./texts/settings.js";
import { texts as setup } from "./texts/setup.js";
import { texts as threads } from "./texts/threads.js";

export const texts = {
  ...common,
  ...directory,
  ...outbox,
  ...overview,
  ...settings,
  ...setup,
  ...threads,
};
