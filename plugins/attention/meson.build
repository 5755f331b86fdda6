attention_rules = static_library(
  'attention-rules',
  'addressees.c',
  'exchange.c',
  'line.c',
  'lull.c',
  'names.c',
  'room.c',
  'rooms.c',
  dependencies: words,
)
rule_libraries += attention_rules

bundled_plugins += executable(
  'attention',
  'main.c',
  link_with: attention_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
