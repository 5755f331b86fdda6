// A busy host changes all the time, and some questions cost it too much to ask at every change.

const REST_PER_WORK = 10;

/**
 * Gives a `read` that answers the same question from memory until it has rested ten times as long
 * as the reading took.
 * @template {unknown[]} Question @template Answer
 * @param {(...question: Question) => Promise<Answer>} read
 * @returns {(...question: Question) => Promise<Answer>}
 */
export function resting(read) {
  /** @type {{key: string, answer: Answer, until: number} | undefined} */
  let last;
  return async (...question) => {
    const [key, start] = [JSON.stringify(question), performance.now()];
    if (last?.key === key && start < last.until) return last.answer;
    const answer = await read(...question);
    const end = performance.now();
    last = { key, answer, until: end + (end - start) * REST_PER_WORK };
    return answer;
  };
}
