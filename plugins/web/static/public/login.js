import { h } from "./dom.js";
import { language, otherLanguage, switchLanguage } from "./preferences.js";

const words = {
  en: {
    title: "Sign in to the console",
    token: "Or enter the token",
    where:
      "The token is in the file web-token in the host's state folder, or in the variable " +
      "that token_env names. The host's log says which.",
    link: "For a link that signs you in, run this where the host runs (in a checkout, ./dev console):",
    spent: "This link was already used, or has expired. Each link works once, within 15 minutes.",
    submit: "Sign in",
    wrong: "That is not the token.",
    unreachable: "The host cannot be reached.",
  },
  zh: {
    title: "登录控制台",
    token: "或输入令牌",
    where: "令牌在状态目录的 web-token 文件里，或在 token_env 指定的环境变量里。日志会写明位置。",
    link: "在主机所在的机器上运行下面的命令（在源码目录里是 ./dev console），即可得到登录链接：",
    spent: "这个链接已经用过或已过期。每个链接只能用一次，15 分钟内有效。",
    submit: "登录",
    wrong: "令牌不正确。",
    unreachable: "无法连接到主机。",
  },
}[language];

const problem = h("p", { class: "problem", id: "problem", role: "alert" });
const token = h("input", {
  id: "token",
  type: "password",
  autocomplete: "current-password",
  required: true,
  "aria-describedby": "problem where",
});

const linkSecret = () => new URLSearchParams(location.hash.slice(1)).get("link");

/** A link leads to the set-up for as long as there is no model. */
async function destination() {
  if (linkSecret() === null) return location.hash;
  const status = await fetch("console/ask/status", { method: "POST", body: "{}" });
  /** @type {{models?: {rehearsal: boolean}[]}} */
  const { models } = await status.json();
  return models?.every((model) => model.rehearsal) ? "#/setup" : "#/overview";
}

const enter = async () => location.replace(`./${await destination()}`);

/** @param {object} proof @param {string} refusal What to say if it is not taken. */
async function signIn(proof, refusal) {
  try {
    const response = await fetch("console/login", { method: "POST", body: JSON.stringify(proof) });
    if (response.ok || (await isSignedIn())) return await enter();
    problem.textContent = response.status === 401 ? refusal : (await response.json()).error;
  } catch {
    problem.textContent = words.unreachable;
  }
  token.select();
}

/** @param {Event} event */
function submit(event) {
  event.preventDefault();
  signIn({ token: token.value.trim() }, words.wrong);
}

const isSignedIn = async () => (await fetch("./", { method: "HEAD" })).ok;

/** A link from another site brings no cookie, so a browser that is signed in lands here too. */
async function arrive() {
  const link = linkSecret();
  if (link !== null) await signIn({ link }, words.spent);
  else if (await isSignedIn()) await enter();
}

document.body.append(
  h(
    "main",
    "",
    h(
      "form",
      { class: "card", submit },
      h("div", "brand", h("img", { src: "public/icon.svg", alt: "" }), "ndfc-host"),
      h("h1", "", words.title),
      h("input", { hidden: true, autocomplete: "username", value: "ndfc-host" }),
      problem,
      h("p", "", words.link),
      h("code", "", "ndfc-host console"),
      h("label", { for: "token" }, words.token),
      token,
      h("button", "primary", words.submit),
      h("p", { class: "faint small", id: "where" }, words.where),
    ),
    h("button", { class: "plain", click: switchLanguage }, otherLanguage),
  ),
);
token.focus();

addEventListener("hashchange", arrive);
await arrive();
