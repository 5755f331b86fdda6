// Run from the top of the tree, where these patterns start.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "**/node_modules/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: ["plugins/web/static/"], languageOptions: { globals: globals.node } },
  { files: ["plugins/web/static/**/*.js"], languageOptions: { globals: globals.browser } },
];
