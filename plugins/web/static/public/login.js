import { h } from "./dom.js";
import { language, otherLanguage, switchLanguage } from "./preferences.js";

const words = {
  en: {
    title: "Sign in to the console",
    token: "Token",
    where:
      "It is in the file web-token in the host's state folder, or in the variable that " +
      "token_env names. The host's log says which.",
    submit: "Sign in",
    wrong: "That is not the token.",
    unreachable: "The host cannot be reached.",
  },
  zh: {
    title: "登录控制台",
    token: "令牌",
    where: "令牌在状态目录的 web-token 文件里，或在 token_env 指定的环境变量里。日志会写明位置。",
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

const enter = () => location.replace(`./${location.hash}`);

/** @param {Event} event */
async function signIn(event) {
  event.preventDefault();
  try {
    const body = JSON.stringify({ token: token.value.trim() });
    const response = await fetch("console/login", { method: "POST", body });
    if (response.ok) return enter();
    problem.textContent = response.status === 401 ? words.wrong : (await response.json()).error;
  } catch {
    problem.textContent = words.unreachable;
  }
  token.select();
}

document.body.append(
  h(
    "main",
    "",
    h(
      "form",
      { class: "card", submit: signIn },
      h("div", "brand", h("img", { src: "public/icon.svg", alt: "" }), "ndfc-host"),
      h("h1", "", words.title),
      h("input", { hidden: true, autocomplete: "username", value: "ndfc-host" }),
      h("label", { for: "token" }, words.token),
      token,
      problem,
      h("button", "primary", words.submit),
      h("p", { class: "faint small", id: "where" }, words.where),
    ),
    h("button", { class: "plain", click: switchLanguage }, otherLanguage),
  ),
);
token.focus();

// A link from another site brings no cookie, so a browser that is signed in lands here too.
if ((await fetch("./", { method: "HEAD" })).ok) enter();
