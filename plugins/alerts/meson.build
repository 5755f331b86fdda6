alerts_rules = static_library('alerts-rules', 'ledger.c', 'wording.c', dependencies: words)
rule_libraries += alerts_rules

bundled_plugins += executable(
  'alerts',
  'main.c',
  'rounds.c',
  link_with: alerts_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
