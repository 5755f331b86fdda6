bypass_rules = static_library('bypass-rules', 'odds.c', dependencies: words)
rule_libraries += bypass_rules

bundled_plugins += executable(
  'bypass',
  'main.c',
  link_with: bypass_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
