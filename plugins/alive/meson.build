alive_rules = static_library(
  'alive-rules',
  'feelings.c',
  'hint.c',
  'impressions.c',
  'memory.c',
  'sentences.c',
  'split.c',
  'tone.c',
  dependencies: [kit_markdown, words, utf8proc],
)
rule_libraries += alive_rules

bundled_plugins += executable(
  'alive',
  'main.c',
  'options.c',
  'pace.c',
  link_with: alive_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
