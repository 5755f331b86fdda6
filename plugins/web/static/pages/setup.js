// The guided set-up. The address names the step, and all else is read from the host, so a reload
// or a restart goes on where it was.
import { fill, h } from "../public/dom.js";
import { action } from "../parts/actions.js";
import { hasSessionEnded } from "../parts/host.js";
import { storedEdits } from "../parts/settings/stored-edits.js";
import { address, heading } from "../parts/widgets.js";
import { t } from "../parts/words.js";
import { characterStep, hasCharacter } from "./setup/character.js";
import { readSettings } from "./setup/form.js";
import { messageStep } from "./setup/message.js";
import { hasModel, modelStep } from "./setup/model.js";
import { hasPlatform, platformStep } from "./setup/platform.js";

/** @type {{name: string, label: string, make: StepMaker, isDone: (known: Known) => boolean}[]} */
const steps = [
  { name: "model", label: t("Model"), make: modelStep, isDone: hasModel },
  { name: "character", label: t("Character"), make: characterStep, isDone: hasCharacter },
  { name: "platform", label: t("Platform"), make: platformStep, isDone: hasPlatform },
  { name: "message", label: t("First message"), make: messageStep, isDone: () => false },
];

/** @param {number} index */
const addressOf = (index) => address("setup", { step: steps[index]?.name });

/** @param {URLSearchParams} query @param {() => Promise<void>} refresh @returns {Page} */
export function setup(query, refresh) {
  const title = t("Set up your bot");
  const body = h("div", "page", h("p", "faint", t("Reading the settings…")));
  /** @type {SetupStep | undefined} */
  let step;
  let isLeaving = false;
  let isSaved = false;

  /** Saves the step, and stays on it if that is refused. @param {string} destination */
  async function leave(destination) {
    if (isLeaving || isSaved) return;
    isLeaving = true;
    try {
      isSaved = (await step?.save?.(destination === address("playground"))) ?? true;
    } finally {
      isLeaving = false;
    }
    if (isSaved && body.isConnected) location.hash = destination;
  }

  /** @param {Child} label @param {string} style @param {string} destination */
  const way = (label, style, destination) => action(label, style, () => leave(destination));

  /** @param {Known} known @param {number} current */
  function progress(known, current) {
    const items = steps.map(({ label, isDone }, index) => {
      const mark = isDone(known)
        ? h("span", { class: "mark good", role: "img", "aria-label": t("Done") }, "✓")
        : h("span", "mark", index + 1);
      return index === current
        ? h("li", { "aria-current": "step" }, h("span", "", mark, label))
        : h("li", "", way([mark, label], "plain", addressOf(index)));
    });
    return h("ol", { class: "setup-steps", "aria-label": t("Steps") }, items);
  }

  function restoreEdits() {
    const fields = step?.fields ?? [];
    const edited = () => (step?.hasUnsavedEdits?.() ? fields : []);
    for (const [section, edit] of storedEdits("the set-up", body, edited)) {
      fields.find((each) => each.section === section && each.key === edit.from.name)?.restore(edit);
    }
  }

  /** @param {Known} known */
  function begin(known) {
    const named = steps.findIndex(({ name }) => name === query.get("step"));
    const index = named >= 0 ? named : steps.findIndex(({ isDone }) => !isDone(known));
    if (named < 0) history.replaceState(null, "", addressOf(index));
    const next =
      index + 1 < steps.length
        ? way(t("Continue"), "primary", addressOf(index + 1))
        : way(t("Finish"), "primary", address("overview"));
    step = steps[index]?.make(known, { query, next, way, refresh });
    restoreEdits();
    const isFixed = !known.settings.writable;
    fill(
      body,
      progress(known, index),
      isFixed && h("p", "notice warning", t("Nothing can be saved, as the host runs on the shipped config. Start it with `ndfc-host console`.")),
      step?.node,
      h(
        "footer",
        "tools",
        index > 0 && way(t("Back"), "", addressOf(index - 1)),
        way(t("Skip to the playground"), "plain", address("playground")),
        next,
      ),
    );
  }

  const subtitle = t("Each step is saved when you leave it. Everything can be changed later.");
  return {
    title,
    node: h("div", "page setup", heading(title, subtitle), body),
    hasUnsavedEdits: () => !isSaved && !hasSessionEnded() && !!step?.hasUnsavedEdits?.(),
    async refresh(status) {
      if (!step) {
        const settings = await readSettings();
        if (!body.isConnected) return;
        begin({ settings, status });
      }
      await step?.refresh?.(status);
    },
  };
}
