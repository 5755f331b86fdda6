reminders_needs = [words, dependency('libmd')]

reminders_rules = static_library(
  'reminders-rules',
  'asker.c',
  'book.c',
  'when.c',
  dependencies: reminders_needs,
)
rule_libraries += reminders_rules

bundled_plugins += executable(
  'reminders',
  'main.c',
  link_with: reminders_rules,
  dependencies: [kit, reminders_needs],
  install: true,
  install_dir: plugin_dir,
)
