// Talking to the host, through the web plugin.

export class Refusal extends Error {}

/** Nothing answered, or only a proxy did. */
export class Unreachable extends Error {}

/** A refusal that may not recur on a retry, as from a plugin that is stopping. */
class TemporaryRefusal extends Refusal {}

/** The host has no such thing. */
class NotFound extends Refusal {}

let isSignedOut = false;

/** The page is on its way to the login. */
export const hasSessionEnded = () => isSignedOut;

/** @param {string} path @param {object} [body] Makes it a POST. A file is sent as it is. */
export async function call(path, body) {
  const post = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const giveUp = () => Promise.reject(new Unreachable());
  const response = await fetch(path, body && post).catch(giveUp);
  if (response.status === 401) {
    isSignedOut = true; // It stays so, although a slower request may still succeed.
    location.replace(`login${location.hash}`);
  }
  const answer = await response.json().catch(giveUp);
  if (response.status === 503) throw new TemporaryRefusal(answer.error);
  if (answer.code === "not_found") throw new NotFound(answer.error);
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/**
 * @template {keyof Answers} Method
 * @param {Method} method @param {object} params @returns {Promise<Answers[Method]>}
 */
export function ask(method, params = {}) {
  return call(`console/ask/${method}`, params);
}

let changesMade = 0;

/** Asks for a change that the page shows as soon as it is made. @type {typeof ask} */
export const change = (method, params) => ask(method, params).finally(() => changesMade++);

/**
 * Reads again if a `change` ended meanwhile. The answer may be older than that change, and would
 * look as if someone else had undone it.
 * @template Result
 * @param {() => Promise<Result>} read @returns {Promise<Result>}
 */
export async function freshly(read) {
  const before = changesMade;
  const result = await read();
  return before === changesMade ? result : freshly(read);
}

/** For `catch`: gives null if the host has no such thing. @param {unknown} error */
export function ifMissing(error) {
  if (error instanceof NotFound) return null;
  throw error;
}

/** @param {PluginStatus} plugin */
export function isUnhealthy({ state, health }) {
  return state === "down" || health === "down" || health === "unauthorized";
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Repeats `work` for up to ten seconds while the web plugin is down. It must be safe to do twice.
 * @template Result
 * @param {() => Promise<Result>} work @returns {Promise<Result>}
 */
export async function withRetries(work) {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      const mayPass = error instanceof Unreachable || error instanceof TemporaryRefusal;
      if (!mayPass || tries === 40) throw error;
    }
    await pause(250);
  }
}

/**
 * Calls `changed` whenever there may be something new, for as long as the page is in view.
 * @param {() => Promise<void>} changed
 */
export async function watch(changed) {
  const POLL_PAUSE_MS = 250; // so that a busy host is not asked after every turn
  let seen = 0;
  for (;;) {
    while (document.hidden) {
      await new Promise((shown) => addEventListener("visibilitychange", shown, { once: true }));
    }
    const before = seen;
    seen = await call(`console/changes?seen=${seen}`).then(
      (answer) => answer.version,
      () => 0,
    );
    await changed();
    await pause(seen ? POLL_PAUSE_MS : 4 * POLL_PAUSE_MS);
    // A reply is stored and marked as sent a moment after the change that announces it.
    if (seen && seen !== before) await changed();
  }
}
