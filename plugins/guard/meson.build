guard_rules = static_library(
  'guard-rules',
  'blacklist.c',
  'budgets.c',
  'limits.c',
  'thread.c',
  dependencies: words,
)
rule_libraries += guard_rules

bundled_plugins += executable(
  'guard',
  'main.c',
  'meter.c',
  'options.c',
  'watch.c',
  link_with: guard_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
