subagent_rules = static_library(
  'subagent-rules',
  'question.c',
  'verdict.c',
  dependencies: [words, jansson],
)
rule_libraries += subagent_rules

bundled_plugins += executable(
  'subagent',
  'main.c',
  link_with: subagent_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
