wakeword_rules = static_library('wakeword-rules', 'follow.c', 'wake.c', dependencies: words)
rule_libraries += wakeword_rules

bundled_plugins += executable(
  'wakeword',
  'main.c',
  link_with: wakeword_rules,
  dependencies: [kit, words],
  install: true,
  install_dir: plugin_dir,
)
