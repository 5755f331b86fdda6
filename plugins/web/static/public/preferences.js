// The language and the theme, which each browser remembers for itself.

/** @returns {"en" | "zh"} */
function chosenLanguage() {
  return (localStorage.getItem("language") ?? navigator.language).startsWith("zh") ? "zh" : "en";
}

export const language = chosenLanguage();
export const locale = language === "zh" ? "zh-CN" : "en";
export const otherLanguage = language === "zh" ? "English" : "中文";

export function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? systemTheme();
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  if (theme === systemTheme()) localStorage.removeItem("theme");
  else localStorage.setItem("theme", theme);
  applyTheme();
}

/** Removes all else that the console keeps in this browser, such as unsent words. */
export function keepOnlyPreferences() {
  sessionStorage.clear();
  for (const key of Object.keys(localStorage)) {
    if (key !== "language" && key !== "theme") localStorage.removeItem(key);
  }
}

document.documentElement.lang = locale;
systemIsDark.addEventListener("change", applyTheme);
applyTheme();
