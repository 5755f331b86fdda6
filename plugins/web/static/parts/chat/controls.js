// What an operator can do to a conversation: choose who answers, mute it, and reset it.
import { fill, h } from "../../public/dom.js";
import { action, confirmed, explain, toast } from "../actions.js";
import { ask } from "../host.js";
import { card } from "../widgets.js";
import { duration, fullTime, t } from "../words.js";
import { currentSettings } from "../settings/current-settings.js";

const MUTE_SECONDS = [600, 3600, 8 * 3600, 7 * 86400];
const PERSONA_SECTION = "persona.";

/** @param {string} label @param {Child} tools @param {Child} hint */
function control(label, tools, hint) {
  const words = h("p", "faint small", hint);
  return h("div", "bot-control", h("h3", "", label), h("div", "tools", tools), words);
}

/** @returns {Promise<Map<string, string>>} Each persona's name, by its id. */
async function readPersonas() {
  const { sections } = await currentSettings();
  /** @param {string} section */
  const nameIn = (section) =>
    sections.find(({ name }) => name === section)?.options.find(({ name }) => name === "name")?.value;
  const personas = sections.filter(({ name }) => name.startsWith(PERSONA_SECTION));
  return new Map(
    personas.map(({ name: section }) => {
      const id = section.slice(PERSONA_SECTION.length);
      const name = nameIn(section) || (id === "default" ? nameIn("bot") : id);
      return [id, name === id ? id : `${name} (${id})`];
    }),
  );
}

/** @param {string} stream_id @param {() => Promise<void>} refresh */
function personaControl(stream_id, refresh) {
  const label = t("Who answers");
  const menu = h("select", { "aria-label": label, change: choose });
  const hint = h("span");
  /** @type {Map<string, string> | undefined} */
  let names;
  let isChoosing = false;

  async function choose() {
    isChoosing = true;
    await ask("set_persona", { stream_id, persona: menu.value || null }).catch((error) =>
      toast(explain(error), "bad"),
    );
    isChoosing = false;
    await refresh();
  }

  /** @param {Controls} now */
  async function show({ persona, persona_chosen }) {
    if (!names?.has(persona)) {
      names = await readPersonas();
      const options = [...names].map(([value, name]) => h("option", { value }, name));
      fill(menu, h("option", { value: "" }, t("As the settings say")), options);
    }
    if (!isChoosing) menu.value = persona_chosen ? persona : "";
    const name = names.get(persona) ?? persona;
    hint.textContent = t("{} answers here, unless a wake word calls another.", name);
  }
  return { node: control(label, menu, hint), show };
}

/** @param {Controls} now */
function muteWords({ mute, muted_until }) {
  if (mute?.until) return t("The bot is muted here until {}.", fullTime(mute.until));
  if (mute) return t("The bot is muted here until it is unmuted.");
  if ((muted_until ?? 0) * 1000 > Date.now()) return t("The platform has muted the bot here.");
  return t("While muted it takes no turns. Commands and jobs still work.");
}

/** Each button keeps its place and meaning, so a second press undoes nothing.
 * @param {string} stream_id @param {() => Promise<void>} refresh */
function muteControl(stream_id, refresh) {
  const length = h(
    "select",
    { "aria-label": t("For how long") },
    MUTE_SECONDS.map((value) => h("option", { value }, duration(value * 1000))),
    h("option", { value: "" }, t("Until unmuted")),
  );
  const seconds = () => Number(length.value) || undefined;
  const mute = action(t("Mute"), "", () => ask("mute", { stream_id, seconds: seconds() }).then(refresh));
  const unmute = action(t("Unmute"), "", () => ask("unmute", { stream_id }).then(refresh));
  const hint = h("span");

  /** @param {Controls} now */
  function show(now) {
    mute.ariaDisabled = now.mute ? "true" : null;
    unmute.ariaDisabled = now.mute ? null : "true";
    hint.textContent = muteWords(now);
  }
  return { node: control(t("Mute"), [length, mute, unmute], hint), show };
}

/** @param {string} stream_id @param {() => Promise<void>} refresh */
function resetControl(stream_id, refresh) {
  let resetAt = 0;
  const hint = h("span");
  const last = () => (resetAt ? t("It was last reset at {}.", fullTime(resetAt)) : "");
  const button = action(t("Reset"), "", async () => {
    const if_reset_at = resetAt;
    const question = t(
      "Reset this conversation? The bot forgets what was said there. Its notes and drafts there are deleted, and so is what plugins have stored of it. This cannot be undone.",
    );
    if (!(await confirmed(`${question} ${last()}`.trim(), t("Reset")))) return;
    await ask("reset", { stream_id, if_reset_at }).finally(refresh);
    toast(t("The conversation was reset."));
  });

  /** @param {Controls} now */
  function show(now) {
    resetAt = now.reset_at;
    hint.textContent = `${t("The messages stay here, but the bot no longer sees them.")} ${last()}`;
  }
  return { node: control(t("Start afresh"), button, hint), show };
}

/** @param {string} stream_id @param {() => Promise<void>} refresh */
export function controls(stream_id, refresh) {
  const all = [personaControl, muteControl, resetControl].map((make) => make(stream_id, refresh));
  return {
    node: card(t("The bot here"), ...all.map((each) => each.node)),
    /** @param {Controls} now */
    show: (now) => Promise.all(all.map((each) => each.show(now))),
  };
}
