// The Chinese for what the host and the bundled plugins write, which is given to said().
//
// A key is the format in the C source, with {} for each conversion. Where the source puts a sentence
// together from several texts, the key may be the sentence as it is put together.
import { translator } from "./matcher.js";
import { sentences as adapters } from "./sentences/adapters.js";
import { sentences as config } from "./sentences/config.js";
import { sentences as libraries } from "./sentences/libraries.js";
import { sentences as models } from "./sentences/models.js";
import { sentences as plugins } from "./sentences/plugins.js";
import { sentences as requests } from "./sentences/requests.js";
import { sentences as supervision } from "./sentences/supervision.js";
import { sentences as turns } from "./sentences/turns.js";

export const sentences = {
  ...adapters,
  ...config,
  ...models,
  ...plugins,
  ...requests,
  ...supervision,
  ...turns,
};

export const translate = translator({ ...sentences, ...libraries });
