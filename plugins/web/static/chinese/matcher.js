// Translates sentences that reach the browser already filled in, by finding their templates.
//
// A template is English with {} for each part that varies. Its Chinese has {} for the next part, or
// {2} for the second. The parts are translated in turn, and the Chinese says how by its typography:
//
//   “{}”   in quotation marks: somebody's own words, which stay as they are
//   它{}   touching a Chinese character: a phrase, and the template fits only if that is translated
//   ：{}   anywhere else: a name, a number or a cause, which is translated if it can be

/** A text is searched so many times at most, which keeps the time linear in its length. */
const MAX_SEARCHES = 150;

/** The first sentence of several is looked for before so many joints. */
const MAX_JOINTS = 6;

const JOINT = /[:;,.] |\n/g;
const CLAUSE_END = /[:;,.]( |$)|\n/;
const HAN = /\p{Script=Han}/u;

/** @type {Record<string, string>} */
const chineseJoints = { ": ": "：", "; ": "；", ", ": "，", ". ": "。", "\n": "\n" };

/**
 * What stands between the pieces in the text, or null if they are not all there.
 * @param {string[]} pieces @param {string} text
 */
function partsOf(pieces, text) {
  const [first, last] = [pieces[0], pieces[pieces.length - 1]];
  if (pieces.length === 1) return text === first ? [] : null;
  if (!text.startsWith(first) || !text.endsWith(last)) return null;
  const parts = [];
  let from = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const at = text.indexOf(piece, from);
    if (at < 0) return null;
    parts.push(text.slice(from, at));
    from = at + piece.length;
  }
  const end = text.length - last.length;
  return from <= end ? [...parts, text.slice(from, end)] : null;
}

/**
 * The Chinese with its parts, or null if they show that the template is another sentence's.
 * @param {string[]} pieces @param {string} chinese @param {string[]} parts
 * @param {(text: string) => string} translate
 */
function fillIn(pieces, chinese, parts, translate) {
  let next = 0;
  let fits = true;
  const filled = chinese.replace(/\{(\d?)\}/g, (hole, number, at) => {
    const index = number ? number - 1 : next++;
    const part = parts[index];
    const neighbours = chinese.charAt(at - 1) + chinese.charAt(at + hole.length);
    if (!fits || neighbours === "“”") return part;
    // In "{} is missing" the part is a name, which takes in no clause that went before it.
    if (/^ [a-z]/.test(pieces[index + 1]) && CLAUSE_END.test(part)) fits = false;
    const translated = fits ? translate(part) : part;
    const opensWithWords = index === 0 && pieces[0] === "" && part.includes(" ");
    if (part && translated === part && (opensWithWords || HAN.test(neighbours))) fits = false;
    return translated;
  });
  return fits ? filled : null;
}

/**
 * Makes the function that translates a text. What fits no template stays English.
 * @param {Record<string, string>} catalog The Chinese of each template.
 */
export function translator(catalog) {
  const templates = Object.entries(catalog)
    .map(([english, chinese]) => ({ pieces: english.split("{}"), chinese }))
    .sort((a, b) => b.pieces.join("").length - a.pieces.join("").length);
  let searches = 0;

  /** By the template with the most text of its own, of those that fit. @param {string} text */
  function whole(text) {
    if (++searches > MAX_SEARCHES) return null;
    for (const { pieces, chinese } of templates) {
      const parts = partsOf(pieces, text);
      const filled = parts && fillIn(pieces, chinese, parts, translate);
      if (filled) return filled;
    }
    return null;
  }

  /**
   * As the longest start that is known, or else the first clause, and then the rest.
   * @param {string} text @returns {string}
   */
  function joined(text) {
    const cuts = [];
    for (const { 0: joint, index } of text.matchAll(JOINT)) {
      const [head, rest] = [text.slice(0, index), text.slice(index + joint.length)];
      if (cuts.push({ head, joint, rest }) === MAX_JOINTS) break;
    }
    if (cuts.length === 0) return text;
    for (const { head, joint, rest } of [...cuts].reverse()) {
      const sentence = joint === ". " && whole(`${head}.`);
      if (sentence) return sentence + translate(rest);
      const clause = whole(head);
      if (clause) return clause + chineseJoints[joint] + translate(rest);
    }
    const { head, joint, rest } = cuts[0];
    return head + joint + translate(rest);
  }

  /** @param {string} text @returns {string} */
  function translate(text) {
    if (!text.includes(" ") || searches > MAX_SEARCHES) return text;
    const sentence = whole(text);
    if (sentence) return sentence;
    // The host makes a sentence of a clause by adding a full stop.
    const clause = text.endsWith(".") && whole(text.slice(0, -1));
    return clause ? `${clause}。` : joined(text);
  }

  return (/** @type {string} */ text) => {
    searches = 0;
    return translate(text);
  };
}
